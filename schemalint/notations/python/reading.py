"""One schema as read from Python source, in a form that can be stored."""

from functools import cached_property
from typing import Any

from msgspec import Struct, field

from schemalint.errors import Failure
from schemalint.schema import Location, Outline, Part, Schema, Send, Unknown
from schemalint.schema.demand import Demand
from schemalint.schema.location import TableMap
from schemalint.schema.pointer import Json


class Reading(Struct, dict=True):
    document: Json = None
    locations: dict[str, Location] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)
    unknowns: list[Unknown] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    inherited: dict[str, str] = field(default_factory=dict)
    is_literal: bool = False
    demands: dict[str, tuple[Demand, ...]] = field(default_factory=dict)
    library: str | None = None
    # The files that declare some part of it.
    paths: set[str] = field(default_factory=set)
    # The files that it depends on, and that cannot be read.
    broken: set[Failure] = field(default_factory=set)
    # What stands behind each node, for editing. It is not stored.
    subjects: dict[str, list[Any]] = field(default_factory=dict)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.document)

    def schema(self, path: str, name: str, sends: tuple[Send, ...] = ()) -> Schema:
        return Schema(
            path,
            name,
            self.document,
            "python",
            TableMap(self.locations),
            sends,
            tuple(self.parts),
            tuple(self.unknowns),
            self.attributes,
            self.inherited,
            self.is_literal,
            self.library,
            demands=self.demands,
        )
