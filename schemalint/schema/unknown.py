"""The parts of a schema that only running the code would tell."""

from typing import Literal

from msgspec import Struct

# `shape`: nothing is known of the node. `text`: only a description, example or default is not known. `variant`: the
# node is as read under one definition of a name that has several.
Affects = Literal["shape", "text", "variant"]


class Fingerprint(Struct, frozen=True):
    """Digests of some code and of all that it leads to: definitions, data files and the targets of path aliases."""

    # Leaves out descriptions, titles, examples and docstrings.
    shape: str
    # Covers those too.
    text: str
    # One for each argument that a caller gives to a parameter on the way, sorted. A new caller edits nothing.
    arguments: tuple[str, ...] = ()


class Unknown(Struct, frozen=True):
    """`source` is the code at the node, free of layout. With `behind`, it tells a differ whether that was edited."""

    pointer: str
    reason: str
    source: str = ""
    affects: Affects = "shape"
    behind: Fingerprint | None = None
