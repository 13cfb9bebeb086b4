"""How far a field's values lie from their labels, and from each other."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import ceil, comb
from statistics import median

from schemalint.verify.matching import as_number, sort_key
from schemalint.verify.model import Latency, Mark, NumericError, Output, Rate
from schemalint.verify.pairing import NO_VALUE, Key
from schemalint.verify.slots import Slot

# JSON can hold an integer that no float can.
_LARGEST = Fraction(10**300)


def numeric_error(marks: Sequence[Mark], slot: Slot) -> NumericError | None:
    if not any(node.types & {"integer", "number"} for node in slot.nodes):
        return None
    pairs = ((as_number(mark.expected), as_number(mark.actual)) for mark in marks if not mark.abstained)
    errors = [
        max(-_LARGEST, min(got - wanted, _LARGEST)) for wanted, got in pairs if wanted is not None and got is not None
    ]
    if not errors:
        return None
    return NumericError(float(sum(map(abs, errors)) / len(errors)), float(sum(errors) / len(errors)), len(errors))


def agreement(outputs: Sequence[Output], slot: Slot) -> Rate:
    """Of the pairs of repeats of one case, those with the same value. More repeats do not lower it."""
    if slot.is_working or "[]" in slot.path:
        return Rate()
    values = defaultdict[str, Counter[Key]](Counter)
    for output in outputs:
        for entry in output.written.get(slot.path, ()):
            values[output.case.id][NO_VALUE if entry.abstained else sort_key(entry.value, slot.settings)] += 1
    repeated = [times for times in values.values() if times.total() > 1]
    alike = sum(comb(number, 2) for times in repeated for number in times.values())
    return Rate(alike, sum(comb(times.total(), 2) for times in repeated), len(repeated))


def latency(outputs: Sequence[Output]) -> Latency | None:
    seconds = sorted(output.completion.seconds for output in outputs if output.completion.seconds is not None)
    return Latency(median(seconds), seconds[ceil(0.95 * len(seconds)) - 1]) if seconds else None
