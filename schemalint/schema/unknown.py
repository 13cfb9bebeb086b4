"""The parts of a schema that only running the code would tell."""

from dataclasses import dataclass
from typing import Literal

# `shape`: nothing is known of the node. `text`: only a description, example or default is not known. `variant`: the
# node is as read under one definition of a name that has several.
Affects = Literal["shape", "text", "variant"]


@dataclass(frozen=True)
class Fingerprint:
    """Digests of some code and of all that it leads to: definitions, data files and the targets of path aliases."""

    # Leaves out descriptions, titles, examples and docstrings.
    shape: str
    # Covers those too.
    text: str
    # One for each argument that a caller gives to a parameter on the way, sorted. A new caller edits nothing.
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Unknown:
    """`source` is the code at the node, free of layout. With `behind`, it tells a differ whether that was edited."""

    pointer: str
    reason: str
    source: str = ""
    affects: Affects = "shape"
    behind: Fingerprint | None = None
