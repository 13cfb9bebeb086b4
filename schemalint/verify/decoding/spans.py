"""Which field each byte of an output belongs to, even while the output is unfinished."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

_LEXEME = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[\]{}:,]', re.DOTALL)


@dataclass
class Member:
    """One key and its value. `value_start` follows the colon, and `end` is None while the value may go on."""

    path: str
    start: int
    value_start: int
    end: int | None = None


@dataclass
class _Container:
    path: str
    is_object: bool
    member: Member | None = None

    @property
    def inner_path(self) -> str:
        return self.member.path if self.member else f"{self.path or '$'}[]"


def members(text: bytes) -> list[Member]:
    """The members of every object in the text, outer before inner."""
    found: list[Member] = []
    stack: list[_Container] = []
    previous = None
    for lexeme in _LEXEME.finditer(text):
        mark, inside = lexeme[0], stack[-1] if stack else None
        if mark in (b"{", b"["):
            stack.append(_Container(inside.inner_path if inside else "", mark == b"{"))
        elif inside and inside.is_object and previous and mark == b":":
            key = _key(previous[0])
            inside.member = Member(f"{inside.path}.{key}" if inside.path else key, previous.start(), lexeme.end())
            found.append(inside.member)
        elif inside and mark in (b",", b"}", b"]"):
            if inside.member:
                inside.member.end, inside.member = lexeme.start(), None
            if mark != b",":
                stack.pop()
        previous = lexeme
    return found


def _key(literal: bytes) -> str:
    try:
        return str(json.loads(literal))
    except ValueError:
        return literal.decode(errors="replace")


def member_at(found: Sequence[Member], offset: int) -> Member | None:
    """The innermost member that holds an offset, or that ends there."""
    return next((m for m in reversed(found) if m.start <= offset and (m.end is None or offset <= m.end)), None)


def token_fields(pieces: Sequence[bytes]) -> list[str | None]:
    """For each token, the innermost field whose key or value it is part of."""
    found, offset, paths = members(b"".join(pieces)), 0, []
    for piece in pieces:
        member = member_at(found, offset) or member_at(found, offset + len(piece) - 1)
        paths.append(member.path if member else None)
        offset += len(piece)
    return paths


def tokens_by_field(pieces: Sequence[bytes]) -> dict[str, int]:
    return dict(Counter(path for path in token_fields(pieces) if path is not None))
