"""Collect reads, null tests and branches, and settle them into a `Trace`."""

import re

from schemalint.consumers.model import EACH, Keys, Tested, Trace
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.guards import Guards
from schemalint.languages.typescript.syntax import FUNCTIONS, Call, Syntax
from schemalint.languages.typescript.values import Array, Record, constant

EQUALITY = frozenset({"===", "==", "!==", "!="})
CONDITIONS = frozenset({"if_statement", "while_statement", "do_statement", "ternary_expression"})
_ARITHMETIC = frozenset({"-", "*", "/", "%", "**"})
_GUARD_OR_BLOCK = frozenset({"if_statement", "statement_block"})
_REFUSAL = re.compile(r"\bthrow\b|[nN]ever\b|[uU]nreachable")


def _fails_on_null(use: Syntax, parent: Syntax) -> bool:
    if parent.kind in ("member_expression", "subscript_expression"):
        return parent.field("object") is use and not parent.has_token("optional_chain")
    if parent.kind == "variable_declarator":
        return parent.children[0].kind != "identifier"
    if parent.kind == "spread_element":
        return not parent.under("object")
    is_looped_over = parent.kind == "for_in_statement" and parent.has_token("of")
    return is_looped_over or parent.field_text("operator") in _ARITHMETIC


def _is_null_test(use: Syntax, parent: Syntax) -> bool:
    if parent.kind == "member_expression" and parent.has_token("optional_chain") and parent.outer.parent:
        return _is_null_test(parent.outer, parent.outer.parent)
    if parent.kind in CONDITIONS:
        return parent.field("condition") is use
    call = Call.taking(use)
    is_guard_call = call is not None and re.match(r"is[A-Z]|assert|invariant", call.name) is not None
    return is_guard_call or parent.field_text("operator") in {"!", "typeof", "&&", *EQUALITY}


def _chain_around(comparison: Syntax) -> tuple[Syntax, bool, bool]:
    """The first `if` or `?:` of a comparison's chain, whether a last arm takes the rest, and whether it is lone."""
    test = comparison.outer
    while test.parent and test.parent.field_text("operator") in ("||", "&&"):
        test = test.parent.outer
    own = test.under("if_statement", "condition") or test.under("ternary_expression", "condition")
    if own is None:
        return test, False, True
    head = own
    while earlier := _earlier_arm(head):
        head = earlier
    last: Syntax | None = own
    tests = 0
    while last and last.kind == "if_statement":
        last, tests = _otherwise(last), tests + 1
    has_default = last is not None and (last.kind == "ternary_expression" or not _REFUSAL.search(last.text))
    return head, has_default, head is own and tests == 1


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


def _meets_every_value(guard: Syntax) -> bool:
    """Whether it is under no condition, and after no test of a field that leaves the block."""
    outer = guard.enclosing(FUNCTIONS | {"if_statement", "switch_statement"})
    if outer and outer.kind not in FUNCTIONS:
        return False
    before = [each for each in guard.parent.children if each.start < guard.start] if guard.parent else []
    return not any("." in each.field_text("condition") and _otherwise(each) for each in before)


class Recorder:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self.trace = Trace()
        self._unsafe: list[tuple[Keys, Syntax]] = []
        self._null_tests: dict[Keys, list[Syntax]] = {}

    def unsafe(self, keys: Keys, use: Syntax) -> None:
        if keys[-1] != EACH:
            self._unsafe.append((keys, use))

    def observe(self, keys: Keys, expression: Syntax, is_present: bool) -> None:
        """Note what the code around an expression does with a field's value."""
        use = expression.outer
        if (parent := use.parent) is None:
            return
        if _fails_on_null(use, parent) and not is_present:
            self.unsafe(keys, expression.field("property") or expression.field("index") or expression)
        if _is_null_test(use, parent):
            self._null_tests.setdefault(keys, []).append(use)
        guard = use.enclosing(_GUARD_OR_BLOCK)
        if guard and guard.kind == "if_statement" and "throw" in guard.text and _meets_every_value(guard):
            self.trace.demands[keys, guard.location] = list(Guards(expression.text, self._evaluator.value).of(guard))
        if (operator := parent.field_text("operator")) in EQUALITY:
            head, has_default, is_lone = _chain_around(parent)
            others = [side for side in parent.children if side is not use]
            self.trace.branch(keys, head.location, self._constants(others), has_default or "!" in operator, is_lone)
        elif parent.kind == "switch_statement":
            self._switch(keys, parent)
        elif parent.field("index") is use:
            self._look_up(keys, parent)
        elif (call := Call.taking(use)) and call.name == "includes" and call.receiver:
            listed = self._evaluator.value(call.receiver)
            sites = [item.site for item in listed.items] if isinstance(listed, Array) else []
            head, has_default, is_lone = _chain_around(call.syntax)
            self.trace.branch(keys, head.location, self._constants(sites), has_default, is_lone)

    def _constants(self, expressions: list[Syntax]) -> list[Tested]:
        values = [(constant(self._evaluator.value(each)), each.location) for each in expressions]
        return [(value, place) for value, place in values if value is not None]

    def _switch(self, keys: Keys, switch: Syntax) -> None:
        arms = switch.children[-1].children
        has_default = any(arm.kind == "switch_default" and not _REFUSAL.search(arm.text) for arm in arms)
        tested = self._constants([value for arm in arms if (value := arm.field("value"))])
        self.trace.branch(keys, switch.location, tested, has_default)

    def _look_up(self, keys: Keys, subscript: Syntax) -> None:
        table = self._evaluator.value(subscript.children[0])
        if isinstance(table, Record) and not table.gaps:
            has_default = (subscript.outer.parent or subscript).field_text("operator") in ("??", "||")
            tested = [(key, entry.site.location) for key, entry in table.entries.items()]
            self.trace.branch(keys, subscript.location, tested, has_default)

    def _is_guarded(self, keys: Keys, use: Syntax) -> bool:
        """Whether a test comes first in the same function, or anywhere in another that may have called it."""
        home, tests = use.enclosing(FUNCTIONS), self._null_tests.get(keys, ())
        return any(test.start <= use.start or test.enclosing(FUNCTIONS) is not home for test in tests)

    def finish(self) -> Trace:
        self.trace.reads |= {
            (keys, use.location): True for keys, use in self._unsafe if not self._is_guarded(keys, use)
        }
        return self.trace
