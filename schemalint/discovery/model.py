"""What a source is given and what it returns."""

from collections.abc import Mapping
from enum import Enum
from typing import Protocol

from msgspec import Struct, field

from schemalint.calls.model import ModelCall, UnresolvedCall
from schemalint.errors import Failure
from schemalint.languages.editing.patch import Patch
from schemalint.schema import Schema
from schemalint.schema.repair import Repair


class Scope(Enum):
    """Which of a file's schemas count."""

    # Those that evidently are model outputs: how files in a folder, and files from a hook, are read.
    OUTPUTS = "outputs"
    EVERYTHING = "everything"


class Discovery(Struct):
    schemas: list[Schema] = field(default_factory=list)
    calls: list[ModelCall] = field(default_factory=list)
    unresolved: list[UnresolvedCall] = field(default_factory=list)
    errors: list[Failure] = field(default_factory=list)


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
