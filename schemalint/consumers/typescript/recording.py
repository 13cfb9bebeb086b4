"""Collect reads, null tests and branches, and settle them into a `Trace`."""

import re
from dataclasses import dataclass, field

from schemalint.consumers.model import Branch, Read
from schemalint.consumers.trace import EACH, Route, Trace
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import FUNCTIONS, Call, Syntax
from schemalint.languages.typescript.values import Array, Constant, Record
from schemalint.schema import Location
from schemalint.schema.pointer import Json

EQUALITY = frozenset({"===", "==", "!==", "!="})
CONDITIONS = frozenset({"if_statement", "while_statement", "do_statement", "ternary_expression"})
_ARITHMETIC = frozenset({"-", "*", "/", "%", "**"})
_REFUSAL = re.compile(r"\bthrow\b|[nN]ever\b|[uU]nreachable")

Tested = list[tuple[Json, Location]]


@dataclass
class _Branching:
    has_default: bool
    values: Tested = field(default_factory=list)


def _operator(node: Syntax) -> str:
    return node.field_text("operator")


def _fails_on_null(use: Syntax, parent: Syntax) -> bool:
    if parent.kind in ("member_expression", "subscript_expression"):
        return parent.field("object") is use and not parent.has_token("optional_chain")
    if parent.kind == "variable_declarator":
        return parent.children[0].kind != "identifier"
    if parent.kind == "spread_element":
        return not parent.under("object")
    return (parent.kind == "for_in_statement" and parent.has_token("of")) or _operator(parent) in _ARITHMETIC


def _is_null_test(use: Syntax, parent: Syntax) -> bool:
    if parent.kind == "member_expression" and parent.has_token("optional_chain") and parent.outer.parent:
        return _is_null_test(parent.outer, parent.outer.parent)
    if parent.kind in CONDITIONS:
        return parent.field("condition") is use
    call = Call.taking(use)
    is_guard_call = call is not None and re.match(r"is[A-Z]|assert|invariant", call.name) is not None
    return is_guard_call or _operator(parent) in {"!", "typeof", "&&", *EQUALITY}


def _chain_around(comparison: Syntax) -> tuple[Syntax, bool]:
    """The first `if` or `?:` of the chain that a comparison decides, and whether a last arm takes the rest."""
    test = comparison.outer
    while test.parent and _operator(test.parent) in ("||", "&&"):
        test = test.parent.outer
    head = test.under("if_statement", "condition") or test.under("ternary_expression", "condition")
    if head is None:
        return test, False
    last: Syntax | None = head
    while last and last.kind == "if_statement":
        last = _otherwise(last)
    while earlier := _earlier_arm(head):
        head = earlier
    return head, last is not None and (last.kind == "ternary_expression" or not _REFUSAL.search(last.text))


def _otherwise(statement: Syntax) -> Syntax | None:
    """What runs when an `if` does not: its `else` or, if it leaves the block, the next statement."""
    if clause := statement.field("alternative"):
        return clause.children[0]
    body = statement.children[-1]
    ending = body.children[-1] if body.kind == "statement_block" and body.children else body
    later = [each for each in statement.parent.children if each.start > statement.start] if statement.parent else []
    return later[0] if later and ending.kind in ("return_statement", "continue_statement") else None


def _earlier_arm(arm: Syntax) -> Syntax | None:
    if clause := arm.under("else_clause"):
        return clause.parent
    before = [each for each in arm.parent.children if each.start < arm.start] if arm.parent else []
    if before and before[-1].kind == "if_statement" and _otherwise(before[-1]) is arm:
        return before[-1]
    return arm.outer.under("ternary_expression", "alternative")


class Recorder:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self.escapes: set[Route] = set()
        self._reads: dict[tuple[Route, Location], None] = {}
        self._unsafe: list[tuple[Route, Syntax]] = []
        self._null_tests: dict[Route, list[Syntax]] = {}
        self._branches: dict[tuple[Route, Syntax], _Branching] = {}

    def read(self, route: Route, key: Syntax) -> None:
        self._reads[route, key.location] = None

    def unsafe(self, route: Route, use: Syntax) -> None:
        if route[-1] != EACH:
            self._unsafe.append((route, use))

    def observe(self, route: Route, expression: Syntax, is_present: bool) -> None:
        """Note what the code around an expression does with a field's value."""
        use = expression.outer
        if (parent := use.parent) is None:
            return
        if _fails_on_null(use, parent) and not is_present:
            self.unsafe(route, expression.field("property") or expression.field("index") or expression)
        if _is_null_test(use, parent):
            self._null_tests.setdefault(route, []).append(use)
        if _operator(parent) in EQUALITY:
            head, has_default = _chain_around(parent)
            others = [side for side in parent.children if side is not use]
            self._branch(route, head, self._constants(others), has_default or "!" in _operator(parent))
        elif parent.kind == "switch_statement":
            self._switch(route, parent)
        elif parent.field("index") is use:
            self._look_up(route, parent)
        elif (call := Call.taking(use)) and call.name == "includes" and call.receiver:
            listed = self._evaluator.value(call.receiver)
            sites = [item.site for item in listed.items] if isinstance(listed, Array) else []
            head, has_default = _chain_around(call.syntax)
            self._branch(route, head, self._constants(sites), has_default)

    def _constants(self, expressions: list[Syntax]) -> Tested:
        values = [(self._evaluator.value(each), each.location) for each in expressions]
        return [
            (value.value, place) for value, place in values if isinstance(value, Constant) and value.value is not None
        ]

    def _branch(self, route: Route, head: Syntax, values: Tested, has_default: bool) -> None:
        if values:
            branching = self._branches.setdefault((route, head), _Branching(has_default))
            branching.has_default |= has_default
            branching.values += [value for value in values if value not in branching.values]

    def _switch(self, route: Route, switch: Syntax) -> None:
        arms = switch.children[-1].children
        has_default = any(arm.kind == "switch_default" and not _REFUSAL.search(arm.text) for arm in arms)
        self._branch(
            route, switch, self._constants([value for arm in arms if (value := arm.field("value"))]), has_default
        )

    def _look_up(self, route: Route, subscript: Syntax) -> None:
        table = self._evaluator.value(subscript.children[0])
        if isinstance(table, Record) and not table.gaps:
            around = subscript.outer.parent
            keys: Tested = [(key, entry.site.location) for key, entry in table.entries.items()]
            self._branch(route, subscript, keys, around is not None and _operator(around) in ("??", "||"))

    def _is_guarded(self, route: Route, use: Syntax) -> bool:
        """Whether a test comes first in the same function, or anywhere in another that may have called it."""
        home = use.enclosing(FUNCTIONS)
        return any(
            test.start <= use.start or test.enclosing(FUNCTIONS) is not home for test in self._null_tests.get(route, ())
        )

    def trace(self) -> Trace:
        failing = {(route, use.location) for route, use in self._unsafe if not self._is_guarded(route, use)}
        reads = [(route, Read(place, (route, place) in failing)) for route, place in sorted({*self._reads, *failing})]
        branches = [
            (route, Branch(head.location, tuple(sorted(found.values, key=lambda pair: pair[1])), found.has_default))
            for (route, head), found in self._branches.items()
        ]
        return Trace(reads, sorted(branches, key=lambda pair: (pair[1].location, pair[0])), self.escapes)
