"""Find the constants that code compares a value with, grouped by the chain, `match` or table that does it."""

import ast
from itertools import takewhile

from schemalint.consumers.model import Keys
from schemalint.consumers.python.held import Held
from schemalint.consumers.python.worklist import Worklist
from schemalint.languages.python.guards import Guards
from schemalint.languages.python.nodes import is_sequence, last_name
from schemalint.languages.python.scopes import ancestors, block_of, enclosing, locate, parent_of
from schemalint.languages.python.values import Fragment
from schemalint.schema.pointer import Json


class Branches:
    def __init__(self, work: Worklist) -> None:
        self._work = work
        # The `if` statements that test each value, with the constants that they test for.
        self._tests: dict[Keys, dict[ast.If, list[ast.expr]]] = {}

    def note(self, node: ast.AST, held: Held) -> None:
        self._note_guard(node, held.keys)
        match parent := parent_of(node):
            case ast.Compare(left, [ast.Eq() | ast.Is() | ast.NotEq() | ast.IsNot()], [right]):
                self._compared(parent, [right if left is node else left], held.keys)
            case ast.Compare(left, [ast.In() | ast.NotIn()], [table]) if left is node:
                self._compared(parent, self._entries(table), held.keys)
            case ast.Match(cases=cases):
                for case in cases:
                    self.note_pattern(case.pattern, held)
            case ast.Subscript(table, key) if key is node:
                self._add(parent, self._entries(table), held.keys, has_default=False)
            case ast.Call(ast.Attribute(table, "get"), [key, *_]) if key is node:
                self._add(parent, self._entries(table), held.keys, has_default=True)

    def note_pattern(self, pattern: ast.pattern, held: Held) -> None:
        statement = enclosing(pattern, ast.Match)
        if statement and held.certain and not held.layers:
            alternatives = pattern.patterns if isinstance(pattern, ast.MatchOr) else [pattern]
            values = [one.value for one in alternatives if isinstance(one, ast.MatchValue)]
            last = statement.cases[-1]
            takes_all = isinstance(last.pattern, ast.MatchAs) and not last.pattern.pattern and not last.guard
            self._add(statement, values, held.keys, takes_all and not _refuses(last.body))

    def close_chains(self) -> None:
        for keys, tests in self._tests.items():
            for statement, values in tests.items():
                arms = self._chain(statement, tests)
                self._add(arms[0], values, keys, self._has_last_arm(arms), is_lone=len(arms) == 1)

    def _note_guard(self, node: ast.AST, keys: Keys) -> None:
        statement = next((one for one in ancestors(node) if isinstance(one, ast.stmt)), None)
        if (
            isinstance(statement, ast.If)
            and isinstance(statement.body[-1], ast.Raise)
            and _meets_every_value(statement)
        ):
            guards = Guards(ast.unparse(node), self._literal)
            self._work.trace.demands[keys, locate(statement)] = list(guards.of([statement]))

    def _literal(self, node: ast.expr) -> object:
        """The one constant that an expression is, or the list of those that it holds."""
        entries = self._entries(node)
        each = [self._work.evaluator.constants(one) or [] for one in entries or [node]]
        if any(len(values) != 1 for values in each):
            return None
        return [values[0] for values in each] if entries else each[0][0]

    def _compared(self, comparison: ast.Compare, values: list[ast.expr], keys: Keys) -> None:
        statement = next(ancestor for ancestor in ancestors(comparison) if not isinstance(ancestor, ast.BoolOp))
        if isinstance(statement, ast.If) and isinstance(comparison.ops[0], ast.Eq | ast.Is | ast.In):
            self._tests.setdefault(keys, {}).setdefault(statement, []).extend(values)
        else:
            is_refused = isinstance(statement, ast.If) and _refuses(statement.body)
            self._add(comparison, values, keys, not (is_refused or isinstance(statement, ast.Assert)), is_lone=True)

    def _add(self, head: ast.AST, nodes: list[ast.expr], keys: Keys, has_default: bool, is_lone: bool = False) -> None:
        values = [(value, locate(node)) for node in nodes for value in self._constants(node, keys)]
        self._work.trace.branch(keys, locate(head), values, has_default, is_lone)

    def _constants(self, node: ast.expr, keys: Keys) -> list[Json]:
        if isinstance(node, ast.Attribute) and node.attr == "value":
            node = node.value
        if (constants := self._work.evaluator.constants(node)) is not None:
            return [constant for constant in constants if isinstance(constant, str | int | float)]
        # An enum member that is `auto()`, or that is gone, is known by its name.
        name = node.attr.lower() if isinstance(node, ast.Attribute) else None
        members = self._work.keymap.members(keys)
        return [member for member in members if str(member).lower().replace("-", "_") == name][:1]

    def _entries(self, table: ast.expr) -> list[ast.expr]:
        if isinstance(table, ast.Call) and last_name(table) in ("set", "frozenset") and table.args:
            table = table.args[0]
        literals = [value.node for value in self._work.evaluator.sources(table) if isinstance(value, Fragment)]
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


def _meets_every_value(guard: ast.If) -> bool:
    """Whether it is under no condition, and after no test of a field that leaves the block."""
    outer = takewhile(lambda node: not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef), ancestors(guard))
    if any(isinstance(node, ast.If | ast.Match) for node in outer):
        return False
    block = block_of(guard)
    return not any(
        isinstance(one, ast.If)
        and isinstance(one.body[-1], ast.Return | ast.Continue)
        and any(isinstance(part, ast.Attribute | ast.Subscript) for part in ast.walk(one.test))
        for one in block[: block.index(guard)]
    )


def _refuses(block: list[ast.stmt]) -> bool:
    """An arm that only raises does not handle a new value."""
    last = block[-1]
    return isinstance(last, ast.Raise) or last_name(getattr(last, "value", None)) == "assert_never"
