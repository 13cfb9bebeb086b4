"""Find the constants that code compares a value with, grouped by the chain, `match` or table that does it."""

import ast
from dataclasses import dataclass, field

from schemalint.consumers.model import Branch
from schemalint.consumers.python.held import Held
from schemalint.consumers.shape import Shape
from schemalint.consumers.trace import Route
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import is_sequence, last_name
from schemalint.languages.python.scopes import ancestors, block_of, enclosing, locate, parent_of
from schemalint.languages.python.values import Fragment
from schemalint.schema import Location
from schemalint.schema.pointer import Json


@dataclass
class _Choice:
    """`head` is the first test of a chain, a `match`, or a look-up."""

    head: ast.AST
    values: list[tuple[Json, Location]] = field(default_factory=list)
    has_default: bool = False


class Branches:
    def __init__(self, evaluator: Evaluator, shape: Shape) -> None:
        self._evaluator = evaluator
        self._program = evaluator.program
        self._shape = shape
        self._choices: dict[tuple[Route, ast.AST], _Choice] = {}
        # The `if` statements that test each value, with the constants that they test for.
        self._tests: dict[Route, dict[ast.If, list[ast.expr]]] = {}

    def note(self, node: ast.AST, held: Held) -> None:
        match parent := parent_of(node):
            case ast.Compare(left, [ast.Eq() | ast.Is() | ast.NotEq() | ast.IsNot()], [right]):
                self._compared(parent, [right if left is node else left], held.route)
            case ast.Compare(left, [ast.In() | ast.NotIn()], [table]) if left is node:
                self._compared(parent, self._keys(table), held.route)
            case ast.Match(cases=cases):
                for case in cases:
                    self.note_pattern(case.pattern, held)
            case ast.Subscript(table, key) if key is node:
                self._add(parent, self._keys(table), held.route, has_default=False)
            case ast.Call(ast.Attribute(table, "get"), [key, *_]) if key is node:
                self._add(parent, self._keys(table), held.route, has_default=True)

    def note_pattern(self, pattern: ast.pattern, held: Held) -> None:
        statement = enclosing(pattern, ast.Match)
        if statement and held.certain and not held.layers:
            alternatives = pattern.patterns if isinstance(pattern, ast.MatchOr) else [pattern]
            values = [one.value for one in alternatives if isinstance(one, ast.MatchValue)]
            last = statement.cases[-1]
            takes_all = isinstance(last.pattern, ast.MatchAs) and not last.pattern.pattern and not last.guard
            self._add(statement, values, held.route, takes_all and not _refuses(last.body))

    def found(self) -> list[tuple[Route, Branch]]:
        for route, tests in self._tests.items():
            for statement, values in tests.items():
                arms = self._chain(statement, tests)
                self._add(arms[0], values, route, self._has_last_arm(arms))
        return [
            (route, Branch(locate(choice.head), _in_order(choice.values), choice.has_default))
            for (route, _), choice in self._choices.items()
        ]

    def _compared(self, comparison: ast.Compare, values: list[ast.expr], route: Route) -> None:
        statement = next(ancestor for ancestor in ancestors(comparison) if not isinstance(ancestor, ast.BoolOp))
        if isinstance(statement, ast.If) and isinstance(comparison.ops[0], ast.Eq | ast.Is | ast.In):
            self._tests.setdefault(route, {}).setdefault(statement, []).extend(values)
        else:
            is_refused = isinstance(statement, ast.Assert) or (
                isinstance(statement, ast.If) and _refuses(statement.body)
            )
            self._add(comparison, values, route, has_default=not is_refused)

    def _add(self, head: ast.AST, nodes: list[ast.expr], route: Route, has_default: bool) -> None:
        values = [(value, locate(node)) for node in nodes for value in self._constants(node, route)]
        if values:
            choice = self._choices.setdefault((route, head), _Choice(head, has_default=has_default))
            choice.values += values

    def _constants(self, node: ast.expr, route: Route) -> list[Json]:
        if isinstance(node, ast.Attribute) and node.attr == "value":
            node = node.value
        if (constants := self._evaluator.constants(node)) is not None:
            return [constant for constant in constants if isinstance(constant, str | int | float)]
        # An enum member that is `auto()`, or that is gone, is known by its name.
        name = node.attr.lower() if isinstance(node, ast.Attribute) else None
        return [member for member in self._shape.members(route) if str(member).lower().replace("-", "_") == name][:1]

    def _keys(self, table: ast.expr) -> list[ast.expr]:
        if isinstance(table, ast.Call) and last_name(table) in ("set", "frozenset") and table.args:
            table = table.args[0]
        literals = [value.node for value in self._evaluator.sources(table) if isinstance(value, Fragment)]
        keys = [key for literal in literals if isinstance(literal, ast.Dict) for key in literal.keys if key]
        return keys + [item for literal in literals if is_sequence(literal) for item in getattr(literal, "elts", ())]

    def _chain(self, statement: ast.If, tests: dict[ast.If, list[ast.expr]]) -> list[ast.If]:
        """The tests of one value that belong together: arms of one `elif` chain, and such chains side by side."""
        heads = (line for line in block_of(self._first_arm(statement)) if isinstance(line, ast.If))
        return [arm for head in heads for arm in _arms(head) if arm in tests]

    def _has_last_arm(self, arms: list[ast.If]) -> bool:
        last = _arms(arms[-1])[-1]
        if last.orelse:
            return not _refuses(last.orelse)
        head = self._first_arm(arms[-1])
        block = block_of(head)
        rest = block[block.index(head) + 1 :]
        all_leave = all(isinstance(arm.body[-1], ast.Return | ast.Continue | ast.Raise) for arm in arms)
        return all_leave and bool(rest) and not _refuses(rest)

    def _first_arm(self, arm: ast.If) -> ast.If:
        while isinstance(outer := parent_of(arm), ast.If) and outer.orelse == [arm]:
            arm = outer
        return arm


def _arms(statement: ast.If) -> list[ast.If]:
    arms = [statement]
    while len(rest := arms[-1].orelse) == 1 and isinstance(rest[0], ast.If):
        arms.append(rest[0])
    return arms


def _refuses(block: list[ast.stmt]) -> bool:
    """An arm that only raises does not handle a new value."""
    last = block[-1]
    return isinstance(last, ast.Raise) or last_name(getattr(last, "value", None)) == "assert_never"


def _in_order(values: list[tuple[Json, Location]]) -> tuple[tuple[Json, Location], ...]:
    return tuple(sorted(set(values), key=lambda pair: (pair[1], repr(pair[0]))))
