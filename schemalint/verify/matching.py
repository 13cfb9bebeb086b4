"""Whether a value is the expected one, and whether it can be found in the input."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from schemalint.config.verify import FieldSettings
from schemalint.schema.pointer import Json
from schemalint.verify.pairing import NO_VALUE, Key, Keys, Pairing

_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")
_NUMBER_IN_TEXT = re.compile(r"\d{1,3}(?:,\d{3}){1,9}(?:\.\d{1,30})?|\d{1,30}(?:\.\d{1,30})?")


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def as_number(value: Json) -> Fraction | None:
    """Exact, so that 1.1 is within 0.1 of 1."""
    if isinstance(value, str):
        return Fraction(value) if _NUMBER.fullmatch(value := value.strip()) else None
    return Fraction(repr(value)) if type(value) in (int, float) else None


def same(expected: Json, actual: Json, settings: FieldSettings) -> bool:
    if isinstance(expected, dict) and isinstance(actual, dict):
        return expected.keys() == actual.keys() and all(same(expected[key], actual[key], settings) for key in expected)
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and _same_items(expected, actual, settings)
    exact, texts = settings.match == "exact", (isinstance(expected, str), isinstance(actual, str))
    tolerant = settings.tolerance or settings.relative_tolerance
    if all(texts) and (expected == actual or (not exact and folded(expected) == folded(actual))):
        return True
    # As texts "007" and "7" differ, but a version that holds a number as text is not wrong for that.
    numeric = tolerant or not any(texts) or not (all(texts) or exact)
    if numeric and (wanted := as_number(expected)) is not None and (got := as_number(actual)) is not None:
        relative = Fraction(repr(settings.relative_tolerance or 0)) * abs(wanted)
        return abs(wanted - got) <= max(Fraction(repr(settings.tolerance or 0)), relative)
    return expected is actual


def _same_items(expected: list[Json], actual: list[Json], settings: FieldSettings) -> bool:
    if not settings.unordered:
        return all(same(wanted, got, settings) for wanted, got in zip(expected, actual, strict=True))
    wanted, got = ([_keys(item, settings) for item in items] for items in (expected, actual))
    pairing = Pairing(wanted, got, lambda one, other: (same(expected[one], actual[other], settings), 1))
    return pairing.exact(pairing.best()) is not None


def _keys(item: Json, settings: FieldSettings) -> Keys:
    values = item if isinstance(item, dict) else {"": item}
    return {name: sort_key(value, settings) for name, value in values.items()}


def sort_key(value: Json, settings: FieldSettings) -> Key:
    """Values that are the same have equal keys, or with a tolerance near ones."""
    if value is None:
        return NO_VALUE
    if (number := as_number(value)) is not None:
        return number, ""
    if isinstance(value, dict):
        return Fraction(0), repr(sorted(_keys(value, settings).items()))
    if isinstance(value, list):
        keys = [sort_key(item, settings) for item in value]
        return Fraction(0), repr(sorted(keys) if settings.unordered else keys)
    return Fraction(0), str(value) if settings.match == "exact" else folded(str(value))


def appears_in(value: str | float, text: str) -> bool:
    words, numbers = _contents(text)
    return folded(value) in words if isinstance(value, str) else as_number(abs(value)) in numbers


@lru_cache(maxsize=1)
def _contents(text: str) -> tuple[str, set[Fraction | None]]:
    """Each value of an output is looked for in the same input."""
    return folded(text), {as_number(found.replace(",", "")) for found in _NUMBER_IN_TEXT.findall(text)}
