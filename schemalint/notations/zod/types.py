"""A Zod schema as a value: what its builders and methods have said so far."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from msgspec import Struct

from schemalint.languages.typescript.syntax import Call, Syntax
from schemalint.languages.typescript.unread import UnreadPart, sites_of
from schemalint.languages.typescript.values import Array, Choice, Function, Lazy, Opaque, Record, SchemaValue, Value
from schemalint.records import replace
from schemalint.schema.pointer import Json

# These describe the same JSON value as the one schema that they hold.
WRAPPERS = frozenset({"optional", "nonoptional", "default", "catch", "readonly", "lazy", "transform", "preprocess"})
_MAKE_OPTIONAL = frozenset({"optional", "nullish", "default"})
_MAX_PARTS = 5_000


class Edition(Struct, frozen=True):
    """The Zod that a file imports."""

    major: int
    is_mini: bool
    # Gives a property or method of a schema. It is passed in because methods build schemas in turn.
    member_of: Callable[[Zod, str, Syntax], Value]


@dataclass(eq=False)
class Zod(SchemaValue):
    kind: str
    site: Syntax
    edition: Edition
    # The wrapped schema, the element, the options, the items, or a record's key and value.
    inner: tuple[Zod, ...] = ()
    # The keys that an object does not list, or the items after a tuple's own.
    rest: Zod | None = None
    shape: Record | None = None
    members: Array | None = None
    getter: Function | None = None
    keywords: Mapping[str, Json] = field(default_factory=dict)
    patterns: tuple[str, ...] = ()
    meta: Mapping[str, Json] = field(default_factory=dict)
    gaps: tuple[UnreadPart, ...] = ()
    # The schema that this one adds a check or a description to.
    parent: Zod | None = None
    # A refinement sees the whole value, so it may read any field.
    is_refined: bool = False

    def member(self, name: str, site: Syntax) -> Value:
        return self.edition.member_of(self, name, site)

    def returned_to(self, site: Syntax, function: Syntax) -> None:
        # A factory makes a different schema for each call, so the call is where it is declared.
        if function.contains(self.site):
            self.site = site

    @property
    def parameter_of(self) -> Syntax | None:
        pending, seen = [self], set[Zod]()
        while pending and len(seen) < _MAX_PARTS:
            if (schema := pending.pop()) not in seen:
                seen.add(schema)
                if function := next((gap.parameter_of for gap in schema.all_gaps if gap.parameter_of), None):
                    return function
                pending += schema.parts
        return None

    @property
    def is_blank(self) -> bool:
        return self.core.kind == "any"

    def object_of(self, fields: Record) -> Value:
        if fields.site is None:
            return fields
        owner = Call.taking(fields.site)
        site = owner.syntax if owner and owner.name in ("object", "strictObject", "looseObject") else fields.site
        return Zod("object", site, self.edition, shape=fields)

    def narrowed(self, site: Syntax, **changes: Any) -> Zod:
        """A copy that keeps the description, though not the `id` that names a definition."""
        meta = {key: value for key, value in self.meta.items() if key != "id"}
        return replace(self, **{"site": site, "parent": self, "meta": meta, **changes})

    def reshaped(self, site: Syntax, **changes: Any) -> Zod:
        """A new object made from this one. Zod 4 leaves the description behind."""
        if self.edition.major < 4:
            return replace(self, site=site, parent=None, **changes)
        gaps = tuple(gap for gap in self.gaps if gap.affects == "shape")
        return replace(self, **{"site": site, "parent": None, "meta": {}, "gaps": gaps, **changes})

    def wrapped(self, kind: str, site: Syntax, **settings: Any) -> Zod:
        return Zod(kind, site, self.edition, (self,), **settings)

    def with_gap(self, site: Syntax, gap: UnreadPart) -> Zod:
        return self.narrowed(site, gaps=(*self.gaps, gap))

    @cached_property
    def fields(self) -> dict[str, Zod]:
        entries = self.shape.entries if self.shape else {}
        return {name: as_schema(entry, self.edition) for name, entry in entries.items()}

    @cached_property
    def held(self) -> tuple[Zod, ...]:
        """`inner`, with the schema behind `z.lazy` worked out."""
        return (as_schema(Lazy.of(self.site, self.getter.result), self.edition),) if self.getter else self.inner

    @property
    def parts(self) -> list[Zod]:
        return [*self.fields.values(), *self.held, *filter(None, [self.rest])]

    @property
    def all_gaps(self) -> list[UnreadPart]:
        spreads = self.shape.gaps if self.shape else ()
        reason = "some fields are computed at run time"
        return [*self.gaps, *(UnreadPart(reason, (gap.site,), "shape", gap.parameter_of) for gap in spreads)]

    @property
    def core(self) -> Zod:
        """The schema under any wrappers."""
        schema = self
        seen: set[Zod] = set()
        while (schema.kind in WRAPPERS or schema.kind == "nullable") and schema not in seen and len(seen) < 50:
            seen.add(schema)
            schema = schema.held[0]
        return schema

    def is_optional(self, depth: int = 0) -> bool:
        if self.kind in ("optional", "default", "undefined"):
            return True
        passes_through = self.kind in WRAPPERS - {"nonoptional"} or self.kind in ("nullable", "anyOf", "oneOf")
        return passes_through and depth < 12 and any(each.is_optional(depth + 1) for each in self.held)


def as_schema(given: Lazy, edition: Edition) -> Zod:
    """The schema that an argument or a field holds, or one that stands in for it."""
    value = given.value
    if isinstance(value, Zod):
        return value
    sites = sites_of(given)
    reason = "is chosen at run time" if isinstance(value, Choice) else "cannot be traced to a Zod builder"
    gap = UnreadPart(f"the schema {reason}", sites, "shape", value.parameter_of if isinstance(value, Opaque) else None)
    site = sites[-1]
    stand_in = Zod("any", site, edition, gaps=(gap,))
    call = Call.at(site)
    while call and call.receiver:
        if call.name in _MAKE_OPTIONAL:
            return stand_in.wrapped("optional", site)
        call = Call.at(call.receiver.inner)
    return stand_in


class Use(Struct, frozen=True):
    """One call of a builder or a method."""

    name: str
    arguments: Sequence[Lazy]
    site: Syntax
    edition: Edition

    def __getitem__(self, index: int) -> Lazy:
        return self.arguments[index] if index < len(self.arguments) else Lazy.of(self.site, Opaque(self.site))

    def schema(self, index: int) -> Zod:
        return as_schema(self[index], self.edition)

    def make(self, kind: str, *inner: Zod, **settings: Any) -> Zod:
        return Zod(kind, self.site, self.edition, inner, **settings)

    def unknown(self, reason: str) -> Zod:
        return self.make("any", gaps=(UnreadPart(reason, (self.site,)),))
