"""A call's messages, as far as the source gives them away."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from schemalint.records import replace
from schemalint.schema import Location
from schemalint.store.moving import Moves


class Branch(NamedTuple):
    """One arm of a choice that is made at run time. The arms of one `choice` exclude each other."""

    choice: Location
    arm: int = 0
    # The body of a loop, which is there any number of times.
    repeats: bool = False


class Mark(NamedTuple):
    """From `offset` in a piece's text up to the next mark, each character stands in the next column of one line."""

    offset: int
    line: int
    column: int


class Template(Struct, frozen=True):
    """A Jinja template with logic, which its pieces only outline. `known` holds the variables that the code sets."""

    source: str
    location: Location
    # The settings of its environment that are on, such as `trim_blocks`.
    options: tuple[str, ...] = ()
    known: tuple[tuple[str, tuple["Piece", ...]], ...] = ()


# Made by the hundred thousand, so not frozen, which takes four times as long. Nothing changes one.
@dataclass(unsafe_hash=True)
class Piece:
    """A run of known text, or a hole, whose `text` is then its name. `location` is where either is written."""

    text: str
    location: Location
    is_hole: bool = False
    # It is there only when all of these are taken. Outermost first.
    branches: tuple[Branch, ...] = ()
    marks: tuple[Mark, ...] = field(default=(), repr=False)
    # Each expression that a hole's value passes through, from the prompt back towards where the value is made.
    expressions: tuple[Location, ...] = field(default=(), compare=False, repr=False)
    # Holes with the same origin have the same value.
    origin: str = field(default="", repr=False)
    template: Template | None = field(default=None, repr=False)

    @property
    def is_certain(self) -> bool:
        return not self.branches

    def through(self, at: Location, name: str) -> "Piece":
        """A hole, after one more expression."""
        passed = (at, *[one for one in self.expressions if one is not at])
        return Piece(name, at, True, self.branches, self.marks, passed, self.origin, self.template)

    def moved(self, moves: Moves) -> "Piece":
        if self.location.path in moves or self.origin.startswith(tuple(moves)):
            raise LookupError("its marks and its origin hold lines too")
        return self

    def locate(self, offset: int, length: int = 1) -> Location:
        """Where the text from an offset is written."""
        if not self.marks:
            return self.location
        mark = self.marks[bisect_right(self.marks, offset, key=lambda mark: mark.offset) - 1]
        return Location(self.location.path, mark.line, mark.column + offset - mark.offset, length)


class Message(Struct, frozen=True):
    role: str
    pieces: tuple[Piece, ...]
    # What the message as a whole depends on. Each of its pieces has these too.
    branches: tuple[Branch, ...] = ()

    @property
    def text(self) -> str:
        return "".join(f"{{{piece.text}}}" if piece.is_hole else piece.text for piece in self.pieces)


class Prompt(Struct, frozen=True):
    messages: tuple[Message, ...]

    @property
    def pieces(self) -> list[Piece]:
        return [piece for message in self.messages for piece in message.pieces]

    @property
    def holes(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.is_hole]

    @property
    def has_text(self) -> bool:
        """False for a prompt that is all holes."""
        return any(piece.text.strip() for piece in self.pieces if not piece.is_hole)

    def taking(self, arms: Mapping[Location, int] | None = None) -> "Prompt":
        """One run's prompt: the given arm of each choice, or else the first that has words of its own."""
        taken = dict(arms or {})

        def is_taken(branches: Iterable[Branch]) -> bool:
            return all(taken.setdefault(branch.choice, branch.arm) == branch.arm for branch in branches)

        for piece in self.pieces:
            if not piece.is_hole and piece.text.strip():
                is_taken(piece.branches)
        kept = (
            replace(message, pieces=tuple(piece for piece in message.pieces if is_taken(piece.branches)))
            for message in self.messages
        )
        return Prompt(tuple(message for message in kept if message.pieces))
