"""Where the values of one file go, in a form that Python and scripts share."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from schemalint.lint.fixes.order.nesting import QUOTE
from schemalint.schema import Location

_SCALAR_TYPES = frozenset(
    {"bool", "boolean", "float", "int", "list", "none", "null", "number", "optional", "promise", "str", "string"}
    | {"tuple", "undefined", "union", "void"}
)
_DOCUMENT_NAME = re.compile(r"[\w.-]*\w\.(?:jsonc?|ya?ml)$")


class Shared(NamedTuple):
    """A place that other files know by `name`. `slot` is a parameter's position or keyword, or a module."""

    kind: Literal["export", "member", "parameter", "instance", "document"]
    name: str
    slot: int | str = ""


@dataclass(frozen=True, order=True)
class Sight:
    """Code that takes the fields of a value in order."""

    path: str
    line: int
    what: str
    # It is as likely to be over a list or a tuple, once the value has gone through several helpers.
    is_doubtful: bool = False


class Source(NamedTuple):
    place: Hashable
    steps: tuple[str, ...] = ()


class Edge(NamedTuple):
    """A value that has gone `in` to a function does not come `out`: the call's own result stands for that."""

    target: Hashable
    steps: tuple[str, ...]
    crossing: Literal["in", "out", ""]


@dataclass(frozen=True)
class Move:
    """A field, and those that it would go ahead of, each by its name in the code."""

    location: Location
    name: str
    passed: tuple[str, ...]


@dataclass(eq=False)
class Flows:
    path: str
    edges: dict[Hashable, list[Edge]] = field(default_factory=dict)
    # Each name that the file imports, with what it is called at home.
    imports: dict[str, str] = field(default_factory=dict)
    # The names that other files can import, and that of the module itself.
    exports: set[str] = field(default_factory=set)

    def knows(self, other: "Flows") -> bool:
        return other is self or (type(other) is type(self) and not other.exports.isdisjoint(self.imports.values()))

    def add(self, sources: Iterable[Source], target: Hashable, crossing: Literal["in", "out", ""] = "") -> None:
        for place, steps in sources:
            self.edges.setdefault(place, []).append(Edge(target, steps, crossing))


def then(sources: Iterable[Source], step: str) -> list[Source]:
    return [Source(place, (*steps, step)) for place, steps in sources]


def as_declared(sources: list[Source], annotation: str) -> list[Source]:
    """What is declared to be text or numbers holds the object as JSON at most."""
    words = {word.lower() for word in re.findall(r"\w+", annotation)}
    return then(sources, QUOTE) if words - {"list", "tuple"} and words <= _SCALAR_TYPES else sources


def document_named(text: str) -> list[Source]:
    """A string that ends in the name of a JSON or YAML file stands for the schema in it."""
    found = text.endswith(("json", "jsonc", "yaml", "yml")) and _DOCUMENT_NAME.search(text[-255:])
    return [Source(Shared("document", found[0]))] if found else []
