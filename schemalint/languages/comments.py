"""Read `schemalint: ignore[rule] reason` comments from Python, TypeScript, YAML and JSON."""

import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from schemalint.schema import Location
from schemalint.tree.base import PYTHON_SUFFIXES, YAML_SUFFIXES

# The one name in a comment that is not a rule of `check`: `diff` reports it.
LEFT_BEHIND = "left-behind"

_DIRECTIVE = re.compile(r"schemalint:\s*ignore(-file)?\b(?:\s*\[([^\]]*)\])?[\s:–—-]*(.*)")
_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_YAML_COMMENT = re.compile(rf"(?<![^\s\[{{,])(?:{_QUOTED})|((?<!\S)#.*)")
_SLASH_COMMENT = re.compile(rf"{_QUOTED}|`(?:[^`\\]|\\[\s\S])*+`|(//.*|/\*.*?\*/)")
_NOT_A_DECLARATION = ("#", "//", "/*", "*", "@")


class IgnoreComment(Struct, frozen=True):
    location: Location
    rules: tuple[str, ...]
    reason: str
    # The line of the declaration that it is about; None for the whole file.
    subject: int | None


def ignore_comments(text: str, path: str) -> Iterator[IgnoreComment]:
    found = list(directives(text, path))
    lines = text.split("\n") if found else []
    for number, column, comment in found:
        if directive := _DIRECTIVE.search(comment):
            whole_file, rules, reason = directive.groups()
            yield IgnoreComment(
                Location(path, number, column + 1, len(comment)),
                tuple(name.strip() for name in (rules or "").split(",") if name.strip()),
                reason.removesuffix("*/").strip(),
                None if whole_file else _subject(lines, number, column),
            )


def directives(text: str, path: str) -> Iterator[tuple[int, int, str]]:
    """The line, column and text of each comment that is addressed to schemalint."""
    if "schemalint:" not in text:
        return
    if path.lower().endswith(PYTHON_SUFFIXES):
        with suppress(tokenize.TokenError, SyntaxError):
            for token in tokenize.generate_tokens(io.StringIO(text).readline):
                if token.type == tokenize.COMMENT and "schemalint:" in token.string:
                    yield *token.start, token.string
        return
    for match in (_YAML_COMMENT if path.lower().endswith(YAML_SUFFIXES) else _SLASH_COMMENT).finditer(text):
        if match[1] and "schemalint:" in match[1]:
            start = match.start()
            yield text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start) - 1, match[1]


def _subject(lines: list[str], number: int, column: int) -> int:
    code = lines[number - 1][:column]
    if not code.strip():
        later = range(number + 1, len(lines) + 1)
        return next((n for n in later if (line := lines[n - 1].strip()) and not line.startswith(_NOT_A_DECLARATION)), 0)
    if code.lstrip()[0] not in ")]}.":
        return number
    # A formatter leaves the comment at the end of a declaration that it has spread over several lines.
    depth = _indent(code) - code.lstrip().startswith(".")
    earlier = range(number - 1, 0, -1)
    return next((n for n in earlier if lines[n - 1].strip() and _indent(lines[n - 1]) <= depth), number)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
