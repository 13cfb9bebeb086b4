"""What a source is given and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Protocol

from schemalint.errors import Failure
from schemalint.schema import Location, Schema
from schemalint.schema.repair import Repair


class Scope(Enum):
    """Which of a file's schemas count."""

    # Those that evidently are model outputs: how files in a folder, and files from a hook, are read.
    OUTPUTS = "outputs"
    EVERYTHING = "everything"


@dataclass(frozen=True, order=True)
class UnresolvedCall:
    """A model call whose schema could not be traced."""

    location: Location
    reason: str


@dataclass
class Discovery:
    schemas: list[Schema] = field(default_factory=list)
    unresolved: list[UnresolvedCall] = field(default_factory=list)
    errors: list[Failure] = field(default_factory=list)


@dataclass(frozen=True, order=True)
class TextEdit:
    """Replace `tree.read_text(path)[start:end]` with `text`."""

    path: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Patch:
    edits: tuple[TextEdit, ...]
    # What the edit could break besides the schema, such as positional construction of a dataclass.
    hazard: str | None = None


class Declined(Exception):
    """A repair cannot be made in this source. The message says why."""


class Source(Protocol):
    """One language's reader, built from a tree, a config and a cache."""

    def read(self, files: Mapping[str, Scope]) -> Discovery:
        """The schemas declared in these files, wholly or in part (a nested class, a base class).

        The rest of the tree is consulted for imports and callers. A file that cannot be read goes into `errors`.
        """
        ...

    def patch(self, schema: Schema, repair: Repair) -> Patch:
        """The edits that make a repair, keeping comments and layout. Raises `Declined`."""
        ...
