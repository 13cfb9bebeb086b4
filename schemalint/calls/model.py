"""A model call, and what it sends."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Literal, TypeVar

from msgspec import Struct

from schemalint.schema import Location, Route, Unknown

Site = TypeVar("Site", bound=Hashable)
# What a call puts round a schema. `union` marks one of several schemas between which the model chooses, `or ...` a
# plain value that it may write instead, and `partial` that every field may be left out.
Wrapper = Literal["list", "map", "partial", "union", "or null", "or string", "or number", "or integer", "or boolean"]

_SHAPES = {"list": "list[{}]", "map": "map[{}]", "partial": "partial {}", "union": "{} or another"}


class UnresolvedCall(Struct, frozen=True, order=True):
    """A model call whose schema could not be read."""

    location: Location
    reason: str


class Payload(Struct, frozen=True):
    """One output or tool that a call sends. Several outputs that are no `union` are alternatives picked at run time."""

    # None when it could not be read, and `unread` then says why.
    schema: str | None
    location: Location
    routes: tuple[Route, ...]
    # Outermost first.
    wrappers: tuple[Wrapper, ...] = ()
    # Beside a schema: code that edits, converts or picks it on the way, to an effect that cannot be told.
    unread: Unknown | None = None

    def shape(self, name: str) -> str:
        """The whole of what is sent, as in `list[Item] or null`."""
        for wrapper in reversed(self.wrappers):
            name = _SHAPES.get(wrapper, "{} " + wrapper).format(name)
        return name


class ModelCall(Struct, frozen=True):
    """The place where schemas are chosen. With a wrapper that is its caller, and the routes are the SDK calls behind.

    Its prompt and its consumers cost more to find, so a `Project` gives them on demand.
    """

    id: str
    location: Location
    payloads: tuple[Payload, ...]

    @property
    def schemas(self) -> list[str]:
        return list(dict.fromkeys(payload.schema for payload in self.payloads if payload.schema))

    @property
    def routes(self) -> list[Route]:
        return list(dict.fromkeys(route for payload in self.payloads for route in payload.routes))

    @property
    def unresolved(self) -> UnresolvedCall | None:
        unread = (
            UnresolvedCall(one.location, one.unread.reason) for one in self.payloads if one.unread and not one.schema
        )
        return next(unread, None)


def call_ids(sites: Iterable[tuple[Location, str, Site]]) -> Iterator[tuple[str, Site]]:
    """Name each call by its file and the qualified name around it. Later calls of one function are numbered."""
    taken: Counter[str] = Counter()
    for location, scope, site in sorted(sites, key=lambda named: named[0]):
        name = f"{location.path}::{scope or '<module>'}"
        taken[name] += 1
        yield name if taken[name] == 1 else f"{name}#{taken[name]}", site
