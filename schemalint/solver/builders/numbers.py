"""Find the plainest number that meets the facts, in exact arithmetic."""

import math
import sys
from collections.abc import Iterator
from fractions import Fraction
from itertools import count, islice

from schemalint.solver.budget import Budget
from schemalint.solver.facts import Facts
from schemalint.solver.terms import Op
from schemalint.solver.values import EMPTY, Kind, Outcome, exact, unknown

# A bound, and whether it is exclusive.
_Bound = tuple[Fraction, bool]
_TRIES = 100
# From here on, every floating-point number is whole.
_LAST_FRACTION = 2**52
_DECIMAL_PLACES = (*range(1, 20), *range(20, 330, 5))
_UNWRITABLE = unknown("the only numbers that would tell cannot be written as floating point")


def find_number(facts: Facts, budget: Budget) -> Outcome:
    low, high = _bounds(facts)
    steps = [term.data for term, _ in facts.holding(Op.MULTIPLE)]
    avoided = [term.data for term in facts.failing(Op.MULTIPLE)]
    (steps if facts.kind is Kind.INTEGER else avoided).append(Fraction(1))
    listed = (value for term in facts.failing(Op.ENUM) for kind, value in term.data if kind is facts.kind)
    excluded = {exact(value) for value in listed if isinstance(value, int) or math.isfinite(value)}

    def allowed_multiples(step: Fraction) -> Iterator[Fraction]:
        if all(step % divisor for divisor in avoided):
            for number in _multiples(step, low, high):
                budget.spend(1 + len(avoided))
                if number not in excluded and all(number % divisor for divisor in avoided):
                    yield number

    if steps:
        return _plainest(allowed_multiples(_common_multiple(steps)), steps + avoided)
    if low and high and low[0] >= high[0]:
        return _plainest(allowed_multiples(abs(low[0])), avoided)
    # An interval always holds a number that avoids finitely many values and divisors.
    grids = (Fraction(digit, 10**places) for places in _DECIMAL_PLACES for digit in (5, 1))
    outcomes = (_plainest(allowed_multiples(grid), avoided) for grid in grids)
    return next((outcome for outcome in outcomes if outcome.found), _UNWRITABLE)


def _plainest(numbers: Iterator[Fraction], divisors: list[Fraction]) -> Outcome:
    outcome = EMPTY
    for number in islice(numbers, _TRIES):
        value = _written(number)
        if value is not None and _floats_agree(number, divisors):
            return Outcome(True, value)
        if not outcome.found:
            outcome = _UNWRITABLE if value is None else Outcome(True, value)
        if value is None and abs(number) > _LAST_FRACTION:
            break
    return outcome


def _bounds(facts: Facts) -> tuple[_Bound | None, _Bound | None]:
    def gathered(op: Op, opposite: Op) -> list[_Bound]:
        flipped = [(term.data[0], not term.data[1]) for term in facts.failing(opposite)]
        return [term.data for term, _ in facts.holding(op)] + flipped

    low = max(gathered(Op.MINIMUM, Op.MAXIMUM), default=None)
    high = min(gathered(Op.MAXIMUM, Op.MINIMUM), default=None, key=lambda bound: (bound[0], not bound[1]))
    return low, high


def _common_multiple(steps: list[Fraction]) -> Fraction:
    return Fraction(math.lcm(*(step.numerator for step in steps)), math.gcd(*(step.denominator for step in steps)))


def _multiples(step: Fraction, low: _Bound | None, high: _Bound | None) -> Iterator[Fraction]:
    """The multiples within the bounds, nearest to zero first."""
    first = -math.inf if low is None else low[0] // step + 1 if low[1] else math.ceil(low[0] / step)
    last = math.inf if high is None else math.ceil(high[0] / step) - 1 if high[1] else high[0] // step
    nearest = int(max(first, min(0, last)))
    for distance in count():
        within = [n for n in dict.fromkeys((nearest + distance, nearest - distance)) if first <= n <= last]
        if not within:
            return
        yield from (n * step for n in within)


def _written(number: Fraction) -> float | None:
    if number.denominator == 1:
        return number.numerator
    return float(number) if abs(number) < sys.float_info.max and exact(float(number)) == number else None


def _floats_agree(number: Fraction, divisors: list[Fraction]) -> bool:
    """jsonschema divides in floating point, where 0.3 is no multiple of 0.1. Such a witness would not be confirmed."""
    return abs(number) > sys.float_info.max or all(
        (float(number) / float(divisor)).is_integer() == (number % divisor == 0)
        for divisor in divisors
        if divisor.denominator > 1
    )
