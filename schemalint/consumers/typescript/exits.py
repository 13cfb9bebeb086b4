"""Tell how a value that escapes leaves the code, or follow the text that is made of it."""

from schemalint.consumers.model import Departure, ExitKind
from schemalint.consumers.typescript.carried import Carried
from schemalint.consumers.vocabulary import NAMES, exit_kind, is_serving, is_spelt
from schemalint.languages.typescript.references import returning
from schemalint.languages.typescript.syntax import Call, Syntax

_INTO_TEXT = ("template_substitution", "template_string", "binary_expression", "unary_expression")
_HOLDING = ("pair", "object", "array", "template_substitution", "template_string")


def departure(use: Syntax, held: Carried) -> Departure | Syntax | None:
    """The exit, or the expression that carries the value on as text. None where it has been followed already."""
    parent, kind = use.parent or use, exit_kind("")
    call = Call.taking(use) or (Call.of(parent) if parent.field("object") is use else Call.at(parent))
    if parent.kind in _INTO_TEXT:
        return parent
    if (parent.kind == "spread_element" and not parent.under("arguments")) or parent.field("index") is use:
        return None
    if function := returning(use):
        kind = _returned_kind(function)
    elif call:
        kind = exit_kind(name := _dotted(call.callee) if parent.kind == "arguments" else call.name)
        is_pushed = call.name == "push" and call.receiver and call.receiver.kind == "identifier"
        if is_pushed or (call.name in NAMES["searching"] and use in call.arguments[:1]):
            return None
        if kind == "unknown" and is_spelt("carrying", name):
            return call.syntax
    calls = (*filter(None, [call]), *(each for _, each in held.chain))
    extents = tuple(each.syntax.extent for each in calls if NAMES["settings"].isdisjoint(held.wrap[:1]))
    return Departure(held.keys, kind, use.location, extents)


def is_only_traced(use: Syntax) -> bool:
    """Whether a value goes whole, or as JSON, into a statement that logs or traces what the program does."""
    node = use
    while node.parent and node.parent.kind in _HOLDING:
        node = node.parent.outer
    call = Call.taking(node)
    if call and call.callee.text == "JSON.stringify":
        return is_only_traced(call.syntax.outer)
    if call is None or not call.syntax.outer.under("expression_statement"):
        return False
    return any(is_spelt(group, _dotted(call.callee)) for group in ("logged", "tracing"))


def _returned_kind(function: Syntax) -> ExitKind:
    call, holder = Call.taking(function), function.outer.parent or function
    name = function.field_text("name") or holder.field_text("key") or holder.field_text("name")
    spellings = [_dotted(call.callee)] if call else [f"{name}:", f"{name}()"]
    return "served" if any(is_serving(each, function.script.text) for each in spellings) else "unknown"


def _dotted(callee: Syntax) -> str:
    """`db.insert.values` for `db.insert(table).values`."""
    names = []
    while inner := callee.field("object") or callee.field("function"):
        names.append(callee.field_text("property"))
        callee = inner.inner
    return ".".join(filter(None, [callee.text, *reversed(names)]))
