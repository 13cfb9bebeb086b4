"""The parts of a schema that the syntax does not settle."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from schemalint.languages.typescript.modules import Lookup
from schemalint.languages.typescript.syntax import Extent, Syntax
from schemalint.languages.typescript.values import Choice, Lazy, Opaque
from schemalint.schema.unknown import Affects, Unknown


class UnreadPart(Struct, frozen=True):
    """Something about a schema that only running the code would tell."""

    reason: str
    # The code that decides it, so that a differ can tell whether it was edited.
    sites: tuple[Syntax, ...]
    affects: Affects = "shape"
    # The function whose callers supply the missing schema.
    parameter_of: Syntax | None = None


class UnreadCode(Struct, frozen=True):
    """An `Unknown` with the places from which its fingerprint can be taken, should a comparison come to need it."""

    unknown: Unknown
    # Each with the members of it that matter.
    sites: tuple[tuple[Extent, tuple[str, ...]], ...]
    # The code that declares or sends the schema. The calls in it say what a parameter is given.
    context: tuple[Extent, ...] = ()
    # The calls of a wrapper whose schemas were read, so that edits to those are told elsewhere.
    compared: tuple[Extent, ...] = ()


def extents_of(nodes: Iterable[Syntax]) -> tuple[Extent, ...]:
    return tuple(sorted({node.extent for node in nodes}))


def unread_code(
    reason: str, sites: Sequence[Lookup], context: Iterable[Syntax] = (), compared: tuple[Extent, ...] = ()
) -> UnreadCode:
    """What a call sends that cannot be read at all."""
    unknown = Unknown("", reason, "" if sites[0].keys else sites[0].node.canonical)
    return UnreadCode(unknown, tuple((site.node.extent, site.keys) for site in sites), extents_of(context), compared)


def unread_parts(gaps: Sequence[tuple[str, UnreadPart]], context: Iterable[Syntax]) -> tuple[UnreadCode, ...]:
    around = extents_of(context) if gaps else ()
    return tuple(
        UnreadCode(
            Unknown(pointer, gap.reason, gap.sites[0].canonical, gap.affects),
            tuple((site.extent, ()) for site in gap.sites),
            around,
        )
        for pointer, gap in gaps
    )


def sites_of(given: Lazy) -> tuple[Syntax, ...]:
    """The expression as it is written, and the one at which its value was lost."""
    pair, value = given.site.under("pair", "key"), given.value
    written = (pair.field("value") if pair else None) or given.site
    return (written, value.site) if isinstance(value, Opaque | Choice) else (written,)


def computed(what: str, argument: Lazy, affects: Affects = "shape") -> UnreadPart:
    return UnreadPart(f"{what} computed at run time", sites_of(argument), affects)
