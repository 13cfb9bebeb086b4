"""Read what a `.refine()` refuses, where it is a plain test against constants."""

from collections.abc import Callable

from schemalint.languages.typescript.syntax import Call, Syntax
from schemalint.languages.typescript.values import Array, Value, constant
from schemalint.schema.demand import MIRRORED, Demand, comparison, membership

Evaluate = Callable[[Syntax], Value]


def demands_of(site: Syntax, evaluate: Evaluate) -> list[Demand]:
    """`site` is where a schema was narrowed, which need not be a refinement."""
    call = Call.at(site)
    if not call or call.name != "refine" or not call.arguments:
        return []
    function = call.arguments[0].inner
    body, parameters = function.field("body"), function.field("parameter") or function.field("parameters")
    if body and body.kind == "statement_block":
        only = body.children[0] if len(body.children) == 1 else None
        body = only.children[0] if only and only.kind == "return_statement" and only.children else None
    if not body or not parameters:
        return []
    return _holding(body, parameters.text.strip("()").partition(":")[0].strip(), evaluate)


def _holding(test: Syntax, subject: str, evaluate: Evaluate) -> list[Demand]:
    test = test.inner
    if call := Call.at(test):
        is_about_it = call.name == "includes" and [one.inner.text for one in call.arguments] == [subject]
        listed = evaluate(call.receiver) if is_about_it and call.receiver else None
        values = [constant(item.value) for item in listed.items] if isinstance(listed, Array) else [None]
        return [] if None in values else membership(values, test.location)
    left, sign, right = test.field("left"), test.field_text("operator").replace("===", "=="), test.field("right")
    if test.kind != "binary_expression" or not left or not right:
        return []
    if sign == "&&":
        return [*_holding(left, subject, evaluate), *_holding(right, subject, evaluate)]
    if sign == "||":
        is_about_absence = left.canonical.replace(" ", "") in (f"!{subject}", f"{subject}==null", f"{subject}===null")
        return _holding(right, subject, evaluate) if is_about_absence else []
    for value, limit, way in ((left, right, sign), (right, left, MIRRORED.get(sign, ""))):
        if value.text in (subject, f"{subject}.length"):
            return comparison(way, constant(evaluate(limit)), test.location, of_length=value.text != subject)
    return []
