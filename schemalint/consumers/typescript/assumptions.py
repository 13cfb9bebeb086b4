"""What type the code around a read takes a value, or its elements, to have, and what a transform gives it."""

import re
from collections.abc import Iterator

from schemalint.consumers.model import Assumption
from schemalint.consumers.vocabulary import NAMES
from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import FUNCTIONS, Call, Script, Syntax
from schemalint.languages.typescript.values import Function
from schemalint.notations.zod.types import Zod
from schemalint.schema import Location

_MAX_STEPS = 200
_SCALARS = frozenset({"string", "number", "boolean"})
_ATTRIBUTE = frozenset({"jsx_attribute"})
_TESTS = frozenset({"===", "==", "!==", "!=", "<", "<=", ">", ">=", "!", "in", "instanceof"})
_RESULTS = {
    **dict.fromkeys(("true", "false", "Boolean", "includes", "test", "startsWith", "endsWith"), "boolean"),
    **dict.fromkeys(("number", "Number", "parseInt", "parseFloat", "round", "floor", "ceil", "min", "max"), "number"),
    **dict.fromkeys(("string", "template_string", "String", "toString", "join", "trim", "toLowerCase"), "string"),
    **dict.fromkeys(("array", "split", "map", "filter"), "array"),
    **{kind: kind for kind in ("object", "null", "undefined")},
}


def assumptions(evaluator: Evaluator, read: Location, depth: int) -> Iterator[Assumption]:
    """`depth` is how many lists deep the values of interest lie. A use behind a test of the type assumes nothing."""
    script = evaluator.files.parsed(read.path)
    if not isinstance(script, Script):
        return
    name = evaluator.files.store.rough_text(read.path).split("\n")[read.line - 1][read.column - 1 :][: read.length]
    pending: list[tuple[Syntax, int]] = []
    for mention in (one for one in script.root.occurrences(name) if one.location == read):
        member = mention.under("member_expression", "property")
        pending += [(one, depth) for one in ([member] if member else scopes.uses(mention))]
    found = []
    for node, level in pending:
        use = node.outer
        if use.parent and use.parent.field_text("operator") == "typeof":
            return
        if types := _needed(use, level):
            found.append(Assumption(node.location, types))
        pending += [one for one in _onward(evaluator, use, level) if one not in pending and len(pending) < _MAX_STEPS]
    yield from found


def _method(use: Syntax) -> Call | None:
    member = use.under("member_expression", "object")
    return Call.of(member) if member else None


def _needed(use: Syntax, level: int) -> frozenset[str] | None:
    name = call.name if (call := _method(use)) else ""
    if level:
        return _SCALARS if level == 1 and name in ("join", "includes") else None
    if name in NAMES["string_methods"]:
        return frozenset({"string"})
    if name in ("join", *NAMES["visiting"]):
        return frozenset({"array"})
    if use.under("template_substitution") or (use.under("jsx_expression") and not use.enclosing(_ATTRIBUTE)):
        return _SCALARS | {"array"}
    if use.parent and use.parent.field_text("operator") in ("===", "!=="):
        return frozenset(one.kind for one in use.parent.children if one.kind in ("string", "number")) or None
    return frozenset({"number"}) if name == "toFixed" else None


def _onward(evaluator: Evaluator, use: Syntax, level: int) -> Iterator[tuple[Syntax, int]]:
    def bound(name: Syntax | None, depth: int) -> list[tuple[Syntax, int]]:
        return [(one, depth) for one in scopes.uses(name)] if name and name.kind == "identifier" else []

    if holder := use.under("variable_declarator", "value"):
        yield from bound(holder.field("name"), level)
    elif use.parent and use.parent.field_text("operator") in ("??", "||"):
        yield use.parent, level
    elif level and (loop := use.under("for_in_statement", "right")):
        yield from bound(loop.field("left"), level - 1)
    elif level and (item := use.under("subscript_expression", "object")):
        yield item, level - 1
    elif level and (call := _method(use)):
        yield from [(call.syntax, level)] if call.name in NAMES["giving_the_list"] else ()
        for callback in call.arguments[:1] if call.name in NAMES["visiting"] - {"reduce"} else ():
            for parameter in scopes.parameters(callback)[:1] if callback.kind in FUNCTIONS else ():
                yield from bound(parameter.field("pattern") or parameter, level - 1)


def received(schema: Zod, evaluator: Evaluator, depth: int = 0) -> frozenset[str] | None:
    """The types that code gets from a schema, after its transforms and defaults. None if they cannot be told."""
    parts = [received(one, evaluator, depth + 1) for one in schema.held] if depth < 12 else [None]
    held = None if None in parts else frozenset(name for part in parts for name in part or ())
    if schema.kind == "transform":
        call = Call.at(schema.site)
        function = evaluator.value(call.arguments[0]) if call and call.arguments else None
        if isinstance(function, Zod):
            return received(function, evaluator, depth + 1)
        if isinstance(function, Function):
            return _union([_type_of(one, function.syntax, held) for one in scopes.returns(function.syntax)])
        return (
            frozenset({_RESULTS[name]})
            if call and call.arguments and (name := call.arguments[0].text) in _RESULTS
            else None
        )
    if schema.kind in ("string", "number", "boolean", "null", "array", "object"):
        return frozenset({schema.kind})
    if held is None or not parts:
        return None
    added = {"optional": {"undefined"}, "nullable": {"null"}}.get(schema.kind, set())
    return held - {"undefined"} if schema.kind == "default" else held | added


def _union(parts: list[frozenset[str] | None]) -> frozenset[str] | None:
    return None if not parts or None in parts else frozenset(name for part in parts for name in part or ())


def _type_of(code: Syntax, function: Syntax, given: frozenset[str] | None) -> frozenset[str] | None:
    code = code.inner
    operator, call = code.field_text("operator"), Call.at(code)
    if operator in _TESTS:
        return frozenset({"boolean"})
    if operator in ("??", "||", "&&"):
        left, right = (_type_of(one, function, given) for one in code.children[:2])
        return _union([left - {"null", "undefined"} if left and operator != "&&" else left, right])
    if code.kind == "ternary_expression":
        test = re.match(r"""\(?typeof \w+ ===? ["'](\w+)|Array\.is(A)rray""", code.children[0].text)
        tested = frozenset({test[1] or "array"} if test else ())
        sides = (given & tested, given - tested) if given and tested else (given, given)
        return _union([_type_of(one, function, side) for one, side in zip(code.children[1:], sides, strict=False)])
    if any(code.text == (one.field("pattern") or one).text for one in scopes.parameters(function)[:1]):
        return given
    return frozenset({_RESULTS[key]}) if (key := call.name if call else code.kind) in _RESULTS else None
