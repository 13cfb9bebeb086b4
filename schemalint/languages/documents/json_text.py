"""Read JSON strictly where a slip would change the meaning, and leniently where editors allow it."""

import json
import math
import re
from collections.abc import Iterator
from functools import partial

from schemalint.errors import SchemalintError
from schemalint.languages.documents.document import Document, Span
from schemalint.limits import MAX_NESTING, MAX_VALUES
from schemalint.schema.pointer import Json
from schemalint.tree.conflicts import refuse_conflict

# Unclosed strings and comments match to the end, so that no text is scanned twice.
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*+|/\*[\s\S]*?\*/)|/\*[\s\S]*+")
_TRAILING_COMMA = re.compile(rf"[\[{{]\s*+,|{_STRING}|(,)(?=\s*+[\]}}])")
_STRUCTURE = re.compile(rf"({_STRING})(\s*+:)?|[\[\]{{}}]")
# A key, with its value where that is a string or holds no object, which spares most values the decoder.
_MEMBER = re.compile(rf'[\s,]*+({_STRING})[\s:]*+({_STRING}|\{{(?:[^{{}}"]++|{_STRING})*+\}}|)')
_BEFORE_ELEMENT = re.compile(r"[\s,]*+(?!\])")
_skip_value = json.JSONDecoder().raw_decode


class _DuplicateKey(Exception):
    pass


def _unique(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    built = dict(pairs)
    if len(built) != len(pairs):
        raise _DuplicateKey
    return built


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"`{text[:30]}` is not a number that JSON can hold")
    return number


_decode = json.JSONDecoder(object_pairs_hook=_unique, parse_constant=_finite, parse_float=_finite).decode


def parse_json(text: str, path: str, first_line: int = 1) -> Json:
    """Comments and trailing commas are allowed. Duplicate keys, NaN and excessive nesting are errors."""
    return _parse(text, path, first_line)[0]


def read_json(text: str, path: str) -> Document:
    value, plain = _parse(text, path, 1)
    root = Span(len(plain) - len(plain.lstrip()), len(plain.rstrip()))
    return Document(path, text, "json", value, root, partial(_scan_children, plain))


def _parse(text: str, path: str, first_line: int) -> tuple[Json, str]:
    if not text or text.isspace():
        raise SchemalintError("the file is empty", path)
    _check_bounds(text, path, first_line)
    try:
        try:
            return _decode(text), text
        except json.JSONDecodeError:
            text = _blank(_TRAILING_COMMA, _blank(_COMMENT, text))
            return _decode(text), text
    except json.JSONDecodeError as error:
        refuse_conflict(text, path)
        cause = f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')} at column {error.colno}"
        raise SchemalintError(f"invalid JSON: {cause}", path, first_line + error.lineno - 1) from None
    except _DuplicateKey:
        key, offset = _first_duplicate(text)
        line = first_line + text.count("\n", 0, offset)
        raise SchemalintError(f"duplicate key `{key}`: one of its values would be lost", path, line) from None
    except (ValueError, RecursionError) as error:
        raise SchemalintError(f"invalid JSON: {str(error).partition(';')[0]}", path, first_line) from None


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Overwrite what the pattern captures with spaces, so that every offset stays as it was."""
    return pattern.sub(lambda match: re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0], text)


def _tokens(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Brackets and strings, each with the depth after it. Works on text that does not parse."""
    depth = 0
    for token in _STRUCTURE.finditer(text):
        if not token[1]:
            depth += 1 if token[0] in "[{" else -1
        yield token, depth


def _check_bounds(text: str, path: str, first_line: int) -> None:
    containers = text.count("{") + text.count("[")
    if len(text) > MAX_VALUES and containers + text.count(",") > MAX_VALUES:
        raise SchemalintError(f"the document holds more than the limit of {MAX_VALUES:,} values", path)
    if containers > MAX_NESTING:
        for token, depth in _tokens(_blank(_COMMENT, text) if "/*" in text or " //" in text else text):
            if depth > MAX_NESTING:
                line = first_line + text.count("\n", 0, token.start())
                raise SchemalintError(f"values nest deeper than the limit of {MAX_NESTING}", path, line)


def _first_duplicate(text: str) -> tuple[str, int]:
    seen: dict[int, set[str]] = {}
    for token, depth in _tokens(text):
        if token[0] == "{":
            seen[depth] = set()
        elif token[2]:
            if (key := json.loads(token[1])) in seen[depth]:
                return key, token.start()
            seen[depth].add(key)
    raise AssertionError("the decoder saw a duplicate key")


def outer_keys(text: str) -> set[str]:
    """The keys of the root object, or of the objects in a root list, even if the text does not parse."""
    head = _blank(_COMMENT, text[:200_000])
    level = 2 if head.lstrip().startswith("[") else 1
    return {token[1].strip('"') for token, depth in _tokens(head) if token[2] and depth == level}


def _scan_children(text: str, span: Span) -> dict[str, Span]:
    children: dict[str, Span] = {}
    position = span.start + 1
    if text[span.start] == "{":
        while member := _MEMBER.match(text, position):
            key, (start, position) = member[1], member.span(2)
            position = position if position > start else _skip_value(text, start)[1]
            children[json.loads(key) if "\\" in key else key[1:-1]] = Span(start, position, member.span(1))
    elif text[span.start] == "[":
        while element := _BEFORE_ELEMENT.match(text, position):
            position = _skip_value(text, element.end())[1]
            children[str(len(children))] = Span(element.end(), position)
    return children
