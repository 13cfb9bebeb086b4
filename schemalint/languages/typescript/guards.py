"""Read what a test or a function refuses of a value, where it is a plain test against constants."""

import re
from collections.abc import Callable, Iterator

from schemalint.languages.typescript.syntax import Call, Syntax
from schemalint.languages.typescript.values import Array, Value, constant
from schemalint.schema.demand import MIRRORED, OPPOSITE, Demand, comparison, membership

Evaluate = Callable[[Syntax], Value]

_REFUSAL = re.compile(r"throw\b|(?:return )?\w+\.(?:addIssue|issues\.push)\(")


def _statements(block: Syntax) -> list[Syntax]:
    return block.children if block.kind == "statement_block" else [block]


class Guards:
    """`subject` is the value as the code spells it."""

    def __init__(self, subject: str, evaluate: Evaluate) -> None:
        self._subject = subject
        self._evaluate = evaluate

    def of(self, block: Syntax) -> Iterator[Demand]:
        """The tests that every value meets, up to where it may be let through."""
        for statement in _statements(block):
            test, arm = statement.field("condition"), statement.field("consequence")
            if test and arm and any(_REFUSAL.match(one.text) for one in _statements(arm)):
                yield from self.holding(test, False)
            elif re.search(r"\breturn\b", statement.text) and not (test and self._is_about_presence(test)):
                return

    def holding(self, test: Syntax, outcome: bool) -> list[Demand]:
        """What must be true of the value for a test to come out so."""
        test = test.inner
        sign = test.field_text("operator").replace("===", "==").replace("!==", "!=")
        if sign == "!":
            return self.holding(test.children[-1], not outcome)
        if call := Call.at(test):
            return self._listed(call) if outcome else []
        left, right = test.field("left"), test.field("right")
        if test.kind != "binary_expression" or not left or not right:
            return []
        if sign in ("&&", "||"):
            parts = [part for part in (left, right) if not self._is_about_presence(part)]
            is_each = (sign == "&&") == outcome or len(parts) == 1
            return [demand for part in parts for demand in self.holding(part, outcome)] if is_each else []
        sign = sign if outcome else OPPOSITE.get(sign, "")
        for value, limit, way in ((left, right, sign), (right, left, MIRRORED.get(sign, ""))):
            if value.text in (self._subject, f"{self._subject}.length"):
                bound = constant(self._evaluate(limit))
                return comparison(way, bound, test.location, of_length=value.text != self._subject)
        return []

    def _listed(self, call: Call) -> list[Demand]:
        is_about_it = call.name == "includes" and [one.inner.text for one in call.arguments] == [self._subject]
        listed = self._evaluate(call.receiver) if is_about_it and call.receiver else None
        values = [constant(item.value) for item in listed.items] if isinstance(listed, Array) else [None]
        return [] if None in values else membership(values, call.syntax.location)

    def _is_about_presence(self, test: Syntax) -> bool:
        presence = rf"!?{re.escape(self._subject)}(?:\s*[!=]==?\s*(?:null|undefined))?"
        return re.fullmatch(presence, test.inner.text) is not None
