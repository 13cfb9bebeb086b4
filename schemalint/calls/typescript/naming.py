"""Names for schemas that survive edits elsewhere: they come from declarations, never from lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import product
from pathlib import PurePosixPath

from msgspec import Struct

from schemalint.calls.typescript.arguments import held_under
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import CLASSES, FUNCTIONS, Call, Extent, Syntax, keys_of, taken_key
from schemalint.languages.typescript.values import constant
from schemalint.records import replace
from schemalint.schema import Location

_DECLARATORS = frozenset({"variable_declarator", "public_field_definition"})
_NAMED_BY_FIRST_ARGUMENT = ("tool", "registerTool")


def _holder_name(expression: Syntax) -> str | None:
    """The variable, field, export or constant table entry that an expression is the value of."""
    outer, keys = expression.outer, held_under(expression)
    for _ in keys:
        outer = ((outer.parent and outer.parent.parent) or outer).outer
    holder = outer.parent
    if holder and holder.kind in _DECLARATORS and (name := holder.field("name")) and not name.children:
        return ".".join((name.text, *keys))
    if holder and holder.kind == "assignment_expression":
        target = re.sub(r"^(?:(?:module\.)?exports|this)\b\.?", "", holder.field_text("left"))
        return ".".join(filter(None, (target, *keys))) or "default"
    return ".".join(keys) or "default" if holder and holder.kind == "export_statement" else None


def _scope_name(scope: Syntax) -> str | None:
    if name := scope.field("name"):
        return name.key
    pair = scope.outer.under("pair", "value")
    if own := _holder_name(scope) or (pair and taken_key(pair)):
        return own
    # `const handler = withAuth(async () => ...)`, but not the variable that takes the result of `items.map(...)`.
    call = Call.taking(scope)
    while call and not call.syntax.enclosing(FUNCTIONS) and (outer := Call.taking(call.syntax)):
        call = outer
    if call is None or call.syntax.enclosing(FUNCTIONS):
        return None
    return _holder_name(call.syntax) or next((each.key for each in call.arguments[:1] if each.kind == "string"), None)


def _qualified(expression: Syntax, own: str | None) -> list[str]:
    scopes = [node for node in expression.ancestors() if node.kind in FUNCTIONS | CLASSES]
    return [name for name in (*map(_scope_name, reversed(scopes)), own) if name]


def scope_name(expression: Syntax) -> str:
    """The qualified name of the function around an expression."""
    return ".".join(_qualified(expression, None))


def declared_name(expression: Syntax) -> str | None:
    """The qualified name of the constant that holds a schema; None for one written inline."""
    own = _holder_name(expression)
    if own == "default":
        own = PurePosixPath(expression.script.path).stem
    return ".".join(_qualified(expression, own)) if own else None


def heading(expression: Syntax) -> Location:
    """The name of the constant that holds a schema, or else its start."""
    holder = expression.outer.under("variable_declarator", "value") or expression.outer.under("pair", "value")
    return (holder.children[0] if holder else expression).location


def declaring_name(node: Syntax) -> str | None:
    """The constant in whose value a node is written."""
    declarator = node.enclosing(_DECLARATORS)
    value = declarator and declarator.field("value")
    return declared_name(value) if value else None


def _tool_name(expression: Syntax) -> str | None:
    """The name that a tool is registered under, or kept under."""
    pair = expression.outer.under("pair", "value")
    literal = pair.parent if pair and pair.parent else expression
    call = Call.taking(literal)
    if call and call.name in _NAMED_BY_FIRST_ARGUMENT and call.arguments[0].kind == "string":
        return call.arguments[0].key
    siblings = keys_of(literal) if pair else {}
    if not pair or (taken_key(pair) == "schema" and "description" not in siblings and "name" not in siblings):
        return None
    if (named := siblings.get("name")) and (value := named.field("value")) and value.kind == "string":
        return value.key
    whole = call.syntax if call else literal
    return next(reversed(held_under(whole)), None) if "tools" in held_under(whole) else _holder_name(whole)


def _label(expression: Syntax) -> str | None:
    """What tells apart the inline schemas of one function: a name given in the call, or the result's variable."""
    call = Call.taking(expression)
    if call and (given := next((each for each in call.arguments[1:2] if each.kind == "string"), None)):
        return given.key
    for node in expression.ancestors():
        if node.kind in FUNCTIONS:
            break
        if (named := keys_of(node).get("schemaName")) and (value := named.field("value")) and value.kind == "string":
            return value.key
        if node.kind == "variable_declarator":
            pattern = node.children[0]
            return (pattern.children[0].field("value") or pattern.children[0] if pattern.children else pattern).text
    return None


def _inline_name(expression: Syntax) -> str:
    names = _qualified(expression, _tool_name(expression))
    return ".".join(names) or _label(expression) or PurePosixPath(expression.script.path).stem


class Naming(Struct, frozen=True):
    """`label` is added only where several schemas of a file have one `base`."""

    base: str
    label: str | None
    # It leaves the base to the others, and changes none of their names.
    is_secondary: bool = False


def naming_of(home: Syntax) -> Naming:
    declared = declared_name(home)
    return Naming(declared, None) if declared else Naming(_inline_name(home), _label(home))


def naming_of_literal(home: Syntax, evaluator: Evaluator) -> Naming:
    """A JSON Schema that is written inside a tool's definition has the tool's name."""
    pair = home.outer.under("pair", "value")
    named = keys_of(pair.parent).get("name") if pair and pair.parent else None
    name = constant(evaluator.value(named.field("value") or named)) if named else None
    naming = Naming(".".join(_qualified(home, name)), None) if isinstance(name, str) else naming_of(home)
    return replace(naming, is_secondary=True)


def names_for(homes: Mapping[Extent, Naming]) -> dict[Extent, str]:
    """A different name for each schema of a file."""
    groups: dict[tuple[str, str], list[Extent]] = defaultdict(list)
    for home in sorted(homes):
        groups[home.path, homes[home].base].append(home)
    names = {}
    taken: Counter[tuple[str, str]] = Counter()
    for is_secondary, ((path, base), group) in product((False, True), groups.items()):
        own = [home for home in group if homes[home].is_secondary == is_secondary]
        for home in own:
            label = homes[home].label if len(group if is_secondary else own) > 1 else None
            name = re.sub(r"[^\w$.-]+", "_", f"{base}.{label}" if label and label != base else base).strip("_.") or "_"
            taken[path, name] += 1
            names[home] = name if taken[path, name] == 1 else f"{name}#{taken[path, name]}"
    return names
