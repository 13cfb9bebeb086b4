"""Read what a `.refine()` or `.superRefine()` refuses."""

from schemalint.languages.typescript.guards import Evaluate, Guards
from schemalint.languages.typescript.scopes import parameters
from schemalint.languages.typescript.syntax import Call, Syntax
from schemalint.languages.typescript.values import Function
from schemalint.schema.demand import Demand


def demands_of(site: Syntax, evaluate: Evaluate, key: str | None = None) -> list[Demand]:
    """On a value, or on its field `key`. `site` is where a schema was narrowed, which need not be a refinement."""
    call = Call.at(site)
    if not call or call.name not in ("refine", "superRefine") or not call.arguments:
        return []
    function = evaluate(call.arguments[0])
    if not isinstance(function, Function):
        return []
    body, given = function.syntax.field("body"), parameters(function.syntax)
    if not body or not given:
        return []
    value = (given[0].field("pattern") or given[0]).text
    guards = Guards(f"{value}.{key}" if key else value, evaluate)
    if call.name == "superRefine":
        return list(guards.of(body))
    if body.kind != "statement_block":
        return guards.holding(body, True)
    only = body.children[0] if len(body.children) == 1 else None
    return guards.holding(only.children[0], True) if only and only.kind == "return_statement" and only.children else []
