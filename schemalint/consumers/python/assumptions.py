"""What type the code around a read takes a value, or its elements, to have."""

import ast
from collections.abc import Iterator

from schemalint.consumers.model import Assumption
from schemalint.consumers.vocabulary import NAMES
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.nodes import Function, end_position, last_name, positional, text_of
from schemalint.languages.python.scopes import class_of, locate, parent_of
from schemalint.languages.python.variables import holder_uses, uses
from schemalint.schema import Location

_MAX_STEPS = 200
_SCALARS = frozenset({"string", "number", "boolean"})


def assumptions(callers: Callers, read: Location, depth: int) -> Iterator[Assumption]:
    """`depth` is how many lists deep the values of interest lie. A use behind a test of the type assumes nothing."""
    module = callers.evaluator.program.module(read.path)
    name = module.lines[read.line - 1][read.column - 1 :][: read.length].strip("'\"").rpartition(".")[2]
    mentions = (one for one in module.mentions(name) if end_position(one)[0] == read.line)
    pending = [(parent_of(one) if text_of(one) else one, depth) for one in mentions if isinstance(one, ast.expr)]
    found = []
    for node, level in pending:
        if last_name(parent_of(node)) == "isinstance":
            return
        if types := _needed(node, level):
            found.append(Assumption(locate(node), types))
        pending += [one for one in _onward(callers, node, level) if one not in pending and len(pending) < _MAX_STEPS]
    yield from found


def _needed(node: ast.AST, level: int) -> frozenset[str] | None:
    """The types for which a use makes sense."""
    parent = parent_of(node)
    called = last_name(parent) if isinstance(parent, ast.Call) and node in parent.args else ""
    if level == 1 and _takes_items_as_text(node):
        return frozenset({"string"})
    if level:
        return {"join": frozenset({"string"}), "set": _SCALARS, "sum": frozenset({"number"})}.get(
            called if level == 1 else ""
        )
    match parent:
        case ast.Attribute(attr=name) if name in NAMES["string_methods"]:
            return frozenset({"string"})
        case ast.BinOp(left, ast.Add(), right) if text_of(left) is not None or text_of(right) is not None:
            return frozenset({"string"})
        case ast.BinOp(op=ast.Sub() | ast.Div() | ast.Mult()):
            return frozenset({"number"})
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            other = right if left is node else left
            value = other.value if isinstance(other, ast.Constant) else None
            return {str: frozenset({"string"}), int: frozenset({"number"}), float: frozenset({"number"})}.get(
                type(value)
            )
        case ast.Subscript(value, index) if value is node and text_of(index) is not None:
            return frozenset({"object"})
        case ast.Subscript(slice=index) | ast.DictComp(key=index) if index is node:
            return _SCALARS
        case ast.Attribute(attr=name) if name in ("get", "items", "keys", "values"):
            return frozenset({"object"})
        case ast.FormattedValue(conversion=-1) if not _is_logged(parent):
            return _SCALARS | {"array"}
        case ast.For(iter=source) | ast.comprehension(iter=source) if source is node:
            return frozenset({"array"})
    return frozenset({"array"}) if called == "join" else None


def _takes_items_as_text(items: ast.AST) -> bool:
    match parent_of(items):
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
            return right is items and text_of(left) is not None
        case ast.Call(ast.Name("map"), [ast.Attribute(ast.Name("str")), given]):
            return given is items
    return False


def _is_logged(part: ast.AST) -> bool:
    return last_name(parent_of(parent_of(part))) in ("debug", "info", "warning", "error")


def _onward(callers: Callers, node: ast.AST, level: int) -> Iterator[tuple[ast.AST, int]]:
    yield from ((use, level) for use in holder_uses(node))
    match parent := parent_of(node):
        case ast.For(ast.Name() as target, source) | ast.comprehension(ast.Name() as target, source) if level:
            yield from ((use, level - 1) for use in uses(target) if source is node)
        case ast.For(ast.Tuple([_, target])) | ast.comprehension(ast.Tuple([_, target])) if level:
            yield from ((use, level - 1) for use in uses(target) if last_name(node) == "enumerate")
        case ast.Subscript(value, index) if value is node and level:
            yield parent, level - (not isinstance(index, ast.Slice))
        case ast.ListComp(element) | ast.GeneratorExp(element) if element is node:
            yield parent, level + 1
        case ast.BoolOp():
            yield parent, level
        case ast.Call(args=[first, *_]) if first is node and last_name(parent) in ("list", "sorted", "enumerate"):
            yield parent, level
        case ast.Call(callee, given) if node in given:
            for function in (one.node for one in callers.callees(callee, None) or () if isinstance(one.node, Function)):
                taken = positional(function)[bool(class_of(function)) :][given.index(node) :][:1]
                yield from ((use, level) for parameter in taken for use in uses(parameter))
