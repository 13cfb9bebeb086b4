"""JSON values as the solver sorts them, and the outcome of looking for one."""

from collections.abc import Iterable
from enum import IntEnum
from fractions import Fraction

from msgspec import Struct

from schemalint.limits import MAX_NESTING
from schemalint.schema.pointer import Json

# In values, with twenty characters counted as one. Nobody could read a larger witness, or check it quickly.
MAX_WEIGHT = 100_000
CHARACTERS_PER_VALUE = 20


class Kind(IntEnum):
    """Every value has exactly one kind. Witnesses are looked for in this order."""

    STRING = 0
    INTEGER = 1
    FRACTION = 2
    BOOLEAN = 3
    NULL = 4
    OBJECT = 5
    ARRAY = 6


# A string, number, boolean or null. The kind keeps `1` apart from `true`.
Scalar = tuple[Kind, Json]

_KINDS = (
    (str, Kind.STRING),
    (bool, Kind.BOOLEAN),
    (int, Kind.INTEGER),
    (dict, Kind.OBJECT),
    (list, Kind.ARRAY),
)


def kind_of(value: Json) -> Kind:
    for python_type, kind in _KINDS:
        if isinstance(value, python_type):
            return kind
    if isinstance(value, float):
        return Kind.INTEGER if value.is_integer() else Kind.FRACTION
    return Kind.NULL


def scalar(value: Json) -> Scalar:
    kind = kind_of(value)
    return kind, int(value) if kind is Kind.INTEGER else value


def exact(number: float) -> Fraction:
    """The decimal that was written, so that 0.1 is one tenth."""
    return Fraction(int(number)) if number == int(number) else Fraction(repr(number))


class Undecidable(Exception):
    """The answer rests on something that cannot be judged. The message says what."""


class Outcome(Struct, frozen=True):
    """`found` is True with a value, False when it is proved that there is none, and None with a reason."""

    found: bool | None
    value: Json = None
    weight: int = 1
    depth: int = 0
    reason: str = ""


EMPTY = Outcome(False)
TOO_LARGE = Outcome(None, reason="a witness would be too large to write")


def unknown(reason: str) -> Outcome:
    return Outcome(None, reason=reason)


def best(outcomes: Iterable[Outcome]) -> Outcome:
    """The first value among alternatives. Empty only if all of them are."""
    result = EMPTY
    for outcome in outcomes:
        if outcome.found:
            return outcome
        if result is EMPTY:
            result = outcome
    return result


def composed(value: Json, parts: list[Outcome]) -> Outcome:
    """An array or object, which exists only if all of its parts do."""
    if missing := [part for part in parts if not part.found]:
        return EMPTY if EMPTY in missing else missing[0]
    weight = 1 + sum(part.weight for part in parts)
    depth = 1 + max((part.depth for part in parts), default=0)
    return Outcome(True, value, weight, depth) if weight <= MAX_WEIGHT and depth <= MAX_NESTING else TOO_LARGE
