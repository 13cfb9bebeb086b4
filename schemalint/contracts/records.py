"""Files that hold many JSON values, such as cases and recorded outputs: JSON Lines, or one array."""

import json
import math
import re
from collections.abc import Iterator

from schemalint.errors import SchemalintError
from schemalint.limits import MAX_NESTING
from schemalint.schema.pointer import Json
from schemalint.tree import Tree

# Joining files that each begin with a byte order mark leaves marks between the lines.
_GAP = re.compile(r"[\s\ufeff]*")
_GAP_OR_COMMA = re.compile(r"[\s\ufeff]*,?[\s\ufeff]*")


def _unique_keys(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    found: dict[str, Json] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"duplicate key `{key}`")
        found[key] = value
    return found


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"`{text}` is not a number that JSON can hold")
    return number


_DECODER = json.JSONDecoder(object_pairs_hook=_unique_keys, parse_float=_finite, parse_constant=_finite)


def _is_too_deep(value: Json) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        containers = (
            held.values() if isinstance(held, dict) else held for held in level if isinstance(held, dict | list)
        )
        if not (level := [child for children in containers for child in children]):
            return False
    return True


def decode_value(text: str, start: int = 0) -> tuple[Json, int]:
    """The strict JSON value at an offset, and the offset after it. Raises `ValueError`."""
    try:
        value, end = _DECODER.raw_decode(text, start)
        if end - start < MAX_NESTING or not _is_too_deep(value):
            return value, end
    except RecursionError:
        pass
    raise ValueError(f"the value is nested more than {MAX_NESTING} deep")


def read_records(tree: Tree, path: str) -> Iterator[tuple[int, Json]]:
    """Each value of a file with the line on which it starts. A file that is one array yields its elements."""
    text = tree.read_text(path)
    start = _skip(_GAP, text, 0)
    if text.startswith("[", start) and not _has_second_value(text, start):
        end = len(text.rstrip())
        if not text.endswith("]", 0, end):
            raise SchemalintError("invalid JSON: the array is not closed", path, text.count("\n", 0, end) + 1)
        return _values(text[: end - 1], start + 1, path)
    return _values(text, start, path)


def _skip(gap: re.Pattern[str], text: str, offset: int) -> int:
    return match.end() if (match := gap.match(text, offset)) else offset


def _has_second_value(text: str, start: int) -> bool:
    try:
        return _skip(_GAP, text, decode_value(text, start)[1]) < len(text)
    except ValueError:
        return False


def _values(text: str, offset: int, path: str) -> Iterator[tuple[int, Json]]:
    line, counted, offset = 1, 0, _skip(_GAP, text, offset)
    while offset < len(text):
        line, counted = line + text.count("\n", counted, offset), offset
        try:
            value, end = decode_value(text, offset)
        except ValueError as error:
            raise SchemalintError(_explain(error, line), path, line) from None
        yield line, value
        offset = _skip(_GAP_OR_COMMA, text, end)


def _explain(error: ValueError, line: int) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    place = f"column {error.colno}" if error.lineno == line else f"line {error.lineno}, column {error.colno}"
    return f"invalid JSON: {error.msg[0].lower()}{error.msg[1:].removesuffix(' at')} at {place}"
