"""Tell how a value that escapes leaves the code, or follow the text that is made of it."""

import ast

from schemalint.consumers.model import Departure, ExitKind
from schemalint.consumers.python.held import Held
from schemalint.consumers.python.worklist import Worklist
from schemalint.consumers.vocabulary import NAMES, exit_kind, is_serving, is_spelt
from schemalint.languages.python.nodes import dotted, is_class_name, keyword_of, last_name
from schemalint.languages.python.program import anchor
from schemalint.languages.python.scopes import locate, module_of, parent_of, scope_around


def call_around(node: ast.AST) -> ast.Call | None:
    """The call whose argument, receiver or callee an expression is."""
    call = parent_of(parent) if isinstance(parent := parent_of(node), ast.keyword | ast.Attribute) else parent
    return call if isinstance(call, ast.Call) else None


def leave(work: Worklist, node: ast.AST, held: Held) -> None:
    parent, text = parent_of(node), Held(held.keys, "text", frame=held.frame)
    calls = [call, *held.calls] if (call := call_around(node)) else held.calls
    kind: ExitKind = "unknown"
    match parent:
        case ast.FormattedValue() | ast.JoinedStr() | ast.BinOp() | ast.UnaryOp():
            return work.follow(parent, text)
        case ast.Compare() | ast.Subscript() | ast.Slice() | ast.AugAssign(ast.Name()) if work.is_scalar(held):
            return None
        case ast.Return() | ast.Yield():
            decorators = getattr(scope_around(node).home.node, "decorator_list", ())
            kind = "served" if any(is_serving(dotted(one), module_of(node).text) for one in decorators) else kind
        case ast.Assign([ast.Subscript(container)]):
            kind = exit_kind(f"{dotted(container)}.[]")
        case ast.keyword(name) if name in NAMES["settings"]:
            calls = []
        case ast.Call(ast.Attribute(attr=name), [sought, *_]) if sought is node and name in NAMES["searching"]:
            return None
        # With no file to write to, YAML's `dump` gives text.
        case ast.Call(ast.Attribute(ast.Name("yaml")), [_]) if not keyword_of(parent, "stream"):
            return work.follow(parent, text)
        case _ if call and (kind := exit_kind(spelling := getattr(parent, "attr", dotted(call.func)))) == "unknown":
            if is_spelt("carrying", spelling):
                return work.follow(call, text)
            # An object of a library, such as a row, most likely holds what it is made of.
            if is_class_name(last_name(call.func)):
                work.follow(call, text)
    return work.trace.departures.add(Departure(held.keys, kind, locate(node), tuple(map(anchor, calls))))
