"""Whether a validator takes the old values that a change refuses, or keeps new ones from readers."""

import re

from schemalint.consumers.model import Converter
from schemalint.diff.kinds import GONE_FIELD, GONE_MEMBER, NEEDED_FIELD, Kind
from schemalint.diff.model import Change

_REFUSES = re.compile(r"\b(raise|throw|assert)\b")
_FALLS_BACK = r"\bnot in\b|\bif\b.+\bin\b|\.get\([^)]+,|\bexcept\b|\.includes\(|\.has\(|\]\s*(\?\?|\|\|)"
_CONVERTS = r"\b(isinstance|typeof|isArray|int|float|str|bool|Number|String|parseInt|parseFloat)\b"
# What code must hold to deal with each kind of change. Tidying a value, as `strip` does, deals with none.
_SIGNS = {
    Kind.ENUM_VALUE_REMOVED: _FALLS_BACK,
    Kind.ENUM_VALUE_RENAMED: rf"{_FALLS_BACK}|\.(replace|replaceAll)\(",
    Kind.BECAME_NON_NULLABLE: r"\b(None|null|or|not)\b|\?\?|\|\|",
    Kind.TYPE_NARROWED: rf"{_FALLS_BACK}|{_CONVERTS}|\bround\b",
    Kind.TYPE_CHANGED: _CONVERTS,
    Kind.CONSTRAINT_TIGHTENED: r"\b(min|max|clamp|slice|substring|shorten)\(|\[:",
    Kind.CONSTRAINT_CHANGED: r"\b(min|max|clamp)\(",
}
_REPLACES_NULL = re.compile(
    r"(?:return|lambda \w+:) \w+ or (?!None)|if (?:not (\w+)|(\w+) is None):\s*return (?!None\b|\1\b|\2\b)"
    r"|(?:return|:) (?!None\b)\S+ if \w+ is None else|if \w+(?: is not None)? else (?!None\b)"
)


def takes_old_values(converter: Converter, change: Change, name: str) -> bool:
    """`name` is the field's, now."""
    if converter.takes_all or not converter.runs_first:
        return converter.takes_all
    if change.kind in GONE_FIELD:
        return converter.is_whole and _names(converter, change.old)
    if change.kind in NEEDED_FIELD:
        return converter.is_whole and _names(converter, name) and not converter.is_alias
    if converter.is_whole and not _names(converter, name):
        return False
    if change.kind in GONE_MEMBER and _names(converter, change.old):
        return True
    sign = _SIGNS.get(change.kind)
    return bool(sign and re.search(sign, converter.text)) and not _REFUSES.search(converter.text)


def replaces_null(converter: Converter) -> bool:
    return not converter.is_whole and _REPLACES_NULL.search(converter.text) is not None


def _names(converter: Converter, word: object) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(str(word))}(?![\w-])", converter.text) is not None
