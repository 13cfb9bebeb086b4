"""Find the uses of a value that would fail on null and that no test protects."""

import ast
from collections import defaultdict

from schemalint.consumers.model import EACH, Keys
from schemalint.consumers.python.held import Held
from schemalint.consumers.vocabulary import NAMES
from schemalint.languages.python.nodes import end_position, last_name, position
from schemalint.languages.python.scopes import ancestors, locate, parent_of
from schemalint.schema import Location

_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_PASSING_ON = (ast.Compare, ast.UnaryOp, ast.NamedExpr)
_LEAVING = (ast.Return, ast.Raise, ast.Continue, ast.Break, ast.Assign)


class Nulls:
    def __init__(self) -> None:
        self._risks: list[tuple[ast.AST, Held]] = []
        self._tests: dict[Keys, list[tuple[ast.AST, ast.AST]]] = defaultdict(list)

    def note(self, node: ast.AST, held: Held) -> None:
        if self._fails(node):
            if not held.guarded and held.keys[-1] != EACH:
                self._risks.append((node, held))
        elif test := self._test_of(node):
            self._tests[held.keys].append((test, node))

    def unguarded(self) -> dict[tuple[Keys, Location], bool]:
        return {(held.keys, locate(node)): True for node, held in self._risks if not self._is_guarded(node, held)}

    def _fails(self, node: ast.AST) -> bool:
        match parent := parent_of(node):
            case ast.Attribute() | ast.Starred() | ast.AugAssign() | ast.UnaryOp(op=ast.USub()):
                return True
            case ast.BinOp(op, right=right):
                return not (isinstance(op, ast.Mod) and right is node)
            case ast.Subscript(value=used) | ast.For(iter=used) | ast.comprehension(iter=used):
                return used is node
            case ast.FormattedValue(format_spec=spec):
                return spec is not None
            case ast.Compare(left, [op, *_]):
                return isinstance(op, _ORDERINGS) or (isinstance(op, ast.In | ast.NotIn) and left is not node)
            case ast.Call():
                return last_name(parent.func) in NAMES["failing_on_null"]
        return False

    def _test_of(self, node: ast.AST) -> ast.AST | None:
        """The statement or expression that a value helps to decide."""
        found = None
        for parent in ancestors(node):
            if getattr(parent, "test", None) is node or isinstance(parent, ast.Match):
                return parent
            if isinstance(parent, ast.comprehension):
                return parent_of(parent)
            if isinstance(parent, ast.BoolOp):
                found = parent
            elif not isinstance(parent, _PASSING_ON) and last_name(parent) != "isinstance":
                break
            node = parent
        return found

    def _is_guarded(self, node: ast.AST, held: Held) -> bool:
        places = [node, *held.calls]
        is_caught = any(_catches_null(ancestor) for ancestor in ancestors(node))
        return is_caught or any(self._governs(*test, place) for test in self._tests[held.keys] for place in places)

    def _governs(self, test: ast.AST, tested: ast.AST, node: ast.AST) -> bool:
        around = set(ancestors(node))
        if test in around:
            # Within one condition, only what is evaluated first protects.
            shares_condition = isinstance(test, ast.BoolOp) or getattr(test, "test", None) in around
            return not shares_condition or position(node) >= end_position(tested)
        stops = isinstance(test, ast.Assert) or (isinstance(test, ast.If) and isinstance(test.body[-1], _LEAVING))
        return stops and parent_of(test) in around and position(test) < position(node)


def _catches_null(node: ast.AST) -> bool:
    caught = (part for handler in getattr(node, "handlers", ()) if handler.type for part in ast.walk(handler.type))
    return any(last_name(part) in ("TypeError", "AttributeError") for part in caught)
