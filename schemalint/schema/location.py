"""Places in source files, and the map from a schema's nodes to them."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from msgspec import Struct

from schemalint.schema.pointer import lineage
from schemalint.store.moving import Moves


class Location(NamedTuple):
    """Lines and columns count from 1, columns in characters. `length` is how much of the line to underline."""

    path: str
    line: int = 1
    column: int = 1
    length: int = 1

    def moved(self, moves: Moves) -> "Location":
        if self.path not in moves:
            return self
        if self == Location(self.path):
            raise LookupError("this may stand for the whole file")
        return self._replace(line=moves[self.path][self.line])


def line_and_column(text: str, offset: int) -> tuple[int, int]:
    """Both count from 1."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


class SourceMap(Protocol):
    def locate(self, pointer: str) -> Location:
        """Where a node is declared (for a field, its name), or else its nearest ancestor that is."""
        ...


class TableMap(Struct, frozen=True):
    """A source map from a table, which must hold the root."""

    locations: Mapping[str, Location]

    def locate(self, pointer: str) -> Location:
        return next(self.locations[known] for known in lineage(pointer) if known in self.locations)
