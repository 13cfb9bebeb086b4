"""Text with holes, and the operations on strings that keep every character's place in the source."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, takewhile

from schemalint.prompts.model import Branch, Mark, Piece
from schemalint.records import replace
from schemalint.schema import Location

# Stands for a hole in `Text.flat`.
HOLE = "\ufffc"
# The name of a hole that no variable has held yet.
UNNAMED = "value"
_MAX_PIECES = 2_000
_MAX_CHARACTERS = 1_000_000
_MAX_VERSIONS = 16


@dataclass(unsafe_hash=True)
class Text:
    pieces: tuple[Piece, ...] = ()

    @cached_property
    def flat(self) -> str:
        return "".join(HOLE if piece.is_hole else piece.text for piece in self.pieces)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(1 if piece.is_hole else len(piece.text) for piece in self.pieces)]

    @property
    def lone_hole(self) -> Piece | None:
        return self.pieces[0] if len(self.pieces) == 1 and self.pieces[0].is_hole else None

    @property
    def constant(self) -> str | None:
        return None if any(piece.is_hole or piece.branches for piece in self.pieces) else self.flat

    def cut(self, start: int, end: int) -> "Text":
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)
        spanned = zip(self.pieces[first:last], self._starts[first:last], strict=False) if start < end else ()
        return Text(tuple(_cut(piece, max(start - at, 0), end - at) for piece, at in spanned))

    def under(self, *branches: Branch) -> "Text":
        if not branches:
            return self
        pieces = (replace(piece, branches=tuple(dict.fromkeys((*branches, *piece.branches)))) for piece in self.pieces)
        return replace(self, pieces=tuple(piece for piece in pieces if _is_possible(piece.branches)))

    def substitute(self, pattern: str, new: Callable[[re.Match[str], "Text"], "Text"]) -> "Text":
        """Like `re.sub`, for a pattern that matches no empty string. `new` also gets the text that matched."""
        parts, done = [], 0
        for match in re.finditer(pattern, self.flat):
            old = self.cut(*match.span())
            parts += [self.cut(done, match.start()), new(match, old).under(*old.pieces[0].branches)]
            done = match.end()
        return joined([*parts, self.cut(done, len(self.flat))])

    def without(self, pattern: str) -> "Text":
        return self.substitute(pattern, lambda *_: Text())

    def strip(self, characters: str | None = None, *, left: bool = True, right: bool = True) -> "Text":
        """Each arm of a choice may be the first or the last text, so each is stripped."""
        pieces = _stripped(self.pieces, lambda text: (len(text) - len(text.lstrip(characters)), len(text)))
        pieces = pieces if left else list(self.pieces)
        if right:
            pieces = _stripped(pieces[::-1], lambda text: (0, len(text.rstrip(characters))))[::-1]
        return Text(tuple(pieces))

    def dedent(self, *, skips_first_line: bool = False) -> "Text":
        """As `textwrap.dedent`, taking each hole for a word."""
        start = r"(?<=\n)" if skips_first_line else "(?m:^)"
        indents = re.findall(rf"{start}[ \t]*(?=[^ \t\n])", self.flat)
        margin = "".join(
            column[0] for column in takewhile(lambda column: len(set(column)) == 1, zip(*indents, strict=False))
        )
        blank = rf"{start}[ \t]+(?m:$)"
        return self.without(f"{blank}|{start}{margin}" if margin else blank)

    def cleandoc(self) -> "Text":
        return self.strip(" \t", right=False).dedent(skips_first_line=True).strip("\n")

    def versions(self) -> list["Text"]:
        """Each way in which its choices can fall, if they are few."""
        found: list[Text] = []
        pending = [self]
        while pending and len(found) + len(pending) <= _MAX_VERSIONS:
            text = pending.pop(0)
            if choice := next((piece.branches[0].choice for piece in text.pieces if piece.branches), None):
                arms = sorted({one.arm for piece in text.pieces for one in piece.branches if one.choice == choice})
                pending += [Text(tuple(_taking(text.pieces, choice, arm))) for arm in arms]
            else:
                found.append(text)
        return [] if pending else found


def _taking(pieces: Iterable[Piece], choice: Location, arm: int) -> Iterator[Piece]:
    for piece in pieces:
        if all(one.arm == arm for one in piece.branches if one.choice == choice):
            yield replace(piece, branches=tuple(one for one in piece.branches if one.choice != choice))


def _is_possible(branches: tuple[Branch, ...]) -> bool:
    return len({branch.choice for branch in branches}) == len({branch[:2] for branch in branches})


def _stripped(pieces: Iterable[Piece], kept: Callable[[str], tuple[int, int]]) -> list[Piece]:
    found: list[Piece] = []
    for piece in pieces:
        if piece.is_hole or any(_is_possible(one.branches + piece.branches) for one in found):
            found.append(piece)
        elif (span := kept(piece.text))[0] < span[1]:
            found.append(_cut(piece, *span))
    return found


def _cut(piece: Piece, start: int, end: int) -> Piece:
    if piece.is_hole or (start == 0 and end >= len(piece.text)):
        return piece
    text = piece.text[start:end]
    at = piece.locate(start, max(len(text.partition("\n")[0]), 1))
    first, last = (bisect_right(piece.marks, offset, key=lambda mark: mark.offset) for offset in (start, end - 1))
    later = (mark._replace(offset=mark.offset - start) for mark in piece.marks[first:last])
    return replace(piece, text=text, location=at, marks=(Mark(0, at.line, at.column), *later) if piece.marks else ())


def hole(name: str, at: Location, origin: str = "") -> Text:
    origin = origin or f"{at.path}:{at.line}:{at.column}:{at.length}"
    return Text((Piece(name or UNNAMED, at, True, expressions=(at,), origin=origin),))


def written(text: str, at: Location, marks: Iterable[Mark] = ()) -> Text:
    return Text((Piece(text, at, marks=tuple(marks)),) if text else ())


def joined(parts: Iterable[Text]) -> Text:
    """What is too long to keep ends in a hole."""
    pieces: list[Piece] = []
    size = 0
    for piece in (piece for part in parts for piece in part.pieces):
        size += len(piece.text)
        if len(pieces) >= _MAX_PIECES or size > _MAX_CHARACTERS:
            return Text((*pieces, *hole("rest", piece.location).pieces))
        pieces.append(piece)
    return Text(tuple(pieces))


class Transcript:
    """Puts a text together from the runs of a file that spell it."""

    def __init__(self, path: str, source: str, line: int = 1, column: int = 1) -> None:
        self._path, self._source = path, source
        self._read, self._line, self._column = 0, line, column
        self._runs: list[str] = []
        self._marks: list[Mark] = []
        self._size = 0

    def copy(self, start: int, end: int) -> None:
        for line in re.compile(r"[^\n]*\n|[^\n]+").finditer(self._source, start, end):
            self.add(line[0].replace("\r\n", "\n"), line.start())

    def add(self, text: str, at: int) -> None:
        """`at` is the offset in the source of what spells the text, and never goes back."""
        passed = self._source[self._read : at]
        self._line += passed.count("\n")
        self._column = len(passed) - passed.rfind("\n") if "\n" in passed else self._column + len(passed)
        self._read = at
        if text:
            last = self._marks[-1] if self._marks else Mark(0, 0, 0)
            if (last.line, last.column + self._size - last.offset) != (self._line, self._column):
                self._marks.append(Mark(self._size, self._line, self._column))
            self._runs.append(text)
            self._size += len(text)

    def take(self) -> Text:
        """What was added since the last time."""
        runs, marks = self._runs, self._marks
        self._runs, self._marks, self._size = [], [], 0
        if not runs:
            return Text()
        text = "".join(runs)
        return written(text, Location(self._path, *marks[0][1:], max(len(text.partition("\n")[0]), 1)), marks)
