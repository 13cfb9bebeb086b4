"""The traced readers that still assume the old schema."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from msgspec import Struct

from schemalint.consumers.model import FieldUsage, Read, State, Usage
from schemalint.diff.changes.arrays import elements
from schemalint.diff.changes.values import Value
from schemalint.diff.kinds import GONE_FIELD, GONE_MEMBER, RETYPED, Kind
from schemalint.diff.model import Change, LeftBehind
from schemalint.languages.comments import LEFT_BEHIND, ignore_comments
from schemalint.project import Project
from schemalint.records import replace
from schemalint.schema import Location, Schema
from schemalint.schema.values import value_key
from schemalint.wording import listing, shown

_NEW_MEMBER = (Kind.ENUM_VALUE_ADDED, Kind.VARIANT_ADDED, Kind.TYPE_WIDENED)
_MAY_BE_MISSING = (Kind.BECAME_NULLABLE, Kind.BECAME_OPTIONAL)


def unsuppressed(places: list[LeftBehind], project: Project) -> Iterator[LeftBehind]:
    for path, in_file in groupby(places, key=lambda place: place.location.path):
        comments = [one for one in ignore_comments(project.tree.read_text(path), path) if LEFT_BEHIND in one.rules]
        for place in in_file:
            line = place.location.line
            about = [one for one in comments if one.subject in (None, line) or one.location.line == line]
            if not about:
                yield place
            elif not any(comment.reason for comment in about):
                yield replace(place, message=f"{place.message}, and its suppression gives no reason")


def _types(schema: Schema, pointer: str, depth: int) -> set[str]:
    """Of a field or, some lists down, of its elements. Null is a change of its own."""
    nodes = tuple(filter(None, [schema.outline.at(pointer)]))
    for _ in range(depth):
        nodes = next((elements(variant)[1] for variant in Value(nodes).of("array")), ())
    return set() if (value := Value(nodes)).is_anything else set(value.families)


class Readers(Struct, dict=True):
    project: Project
    old: Schema
    new: Schema

    @cached_property
    def usage(self) -> Usage:
        """By the old version's pointers, which every field that code could have known has."""
        return self.project.usage(self.new, shape=self.old)

    def annotate(self, change: Change) -> Change:
        if not change.is_break or change.kind not in GONE_FIELD + GONE_MEMBER + RETYPED + _NEW_MEMBER + _MAY_BE_MISSING:
            return change
        found = sorted(place for carrier in change.carriers for place in self._places(change, *carrier))
        states = [self.usage.of(pointer).state for pointer, _ in change.carriers]
        return replace(change, left_behind=tuple(found), untraced=not states or State.UNKNOWN in states)

    def _places(self, change: Change, old_pointer: str, new_pointer: str) -> Iterator[LeftBehind]:
        usage, name = self.usage.of(old_pointer), self.old.field_name(old_pointer)
        if change.kind in GONE_FIELD:
            # A new alias changes the key in the output and leaves the name in code.
            if not new_pointer or self.new.field_name(new_pointer) != name:
                reads = (read for read in usage.reads if self._takes_field(read, name or ""))
                yield from (LeftBehind(read.location, f"still reads `{name}`") for read in reads)
        elif change.kind in GONE_MEMBER:
            tests = (test for branch in usage.branches for test in branch.values)
            places = (place for value, place in tests if value_key(value) == value_key(change.old))
            yield from (LeftBehind(place, f"still compares `{name}` with {shown(change.old)}") for place in places)
        elif change.kind in RETYPED:
            yield from self.misuses(change, [read.location for read in usage.reads], old_pointer, new_pointer)
            yield from self._incomplete_branches(change, usage, old_pointer) if change.kind in _NEW_MEMBER else ()
        elif change.kind in _NEW_MEMBER:
            yield from self._incomplete_branches(change, usage, old_pointer)
        elif self._reaches_code_as_nothing(change):
            reads = (read for read in usage.reads if read.fails_on_null)
            yield from (LeftBehind(read.location, f"uses `{name}` with no test for null") for read in reads)

    def _takes_field(self, read: Read, name: str) -> bool:
        """A later use of a variable that holds the value needs no edit of its own."""
        if not read.fails_on_null:
            return True
        line = self.project.tree.read_text(read.location.path).split("\n")[read.location.line - 1]
        return any(f"{before}{name}" in line for before in ".'\"")

    def misuses(
        self, change: Change, reads: list[Location], old_pointer: str, new_pointer: str
    ) -> Iterator[LeftBehind]:
        """Uses that made sense for the old type, and do not for the new."""
        name = change.field.rpartition(".")[2]
        depth = name.count("[]")
        was, now = _types(self.old, old_pointer, depth), _types(self.new, new_pointer, depth)
        what = f"{'the items of ' if depth else ''}`{name.replace('[]', '')}`"
        for read in reads if was and now else ():
            for use in self.project.assumptions(read, depth):
                if was <= use.types and not now <= use.types:
                    yield LeftBehind(use.location, f"still treats {what} as {change.old}")

    def _incomplete_branches(self, change: Change, usage: FieldUsage, pointer: str) -> Iterator[LeftBehind]:
        node = self.old.outline.at(pointer)
        if node is None or (members := (node.items or node).members) is None:
            return
        is_opened = change.kind is Kind.TYPE_WIDENED
        for branch in usage.branches:
            tested = {value_key(value): value for value, _ in branch.values if value is not None}
            # Code that let members by before means to let others by. A chain may have left out one that needs no work.
            is_whole = sum(one is not None and value_key(one) not in tested for one in members) <= (not branch.is_lone)
            if (
                len(tested) > 1
                and is_whole
                and not branch.has_default
                and (is_opened or value_key(change.new) not in tested)
            ):
                cases = listing([shown(value) for value in tested.values()])
                missing = "any other value" if is_opened else shown(change.new)
                yield LeftBehind(branch.location, f"has cases for {cases}, and none for {missing}")

    def _reaches_code_as_nothing(self, change: Change) -> bool:
        """Reads are of the field and not of its elements, and a class fills in a field that is left out."""
        if change.kind is Kind.BECAME_OPTIONAL:
            return self.new.language != "python" or self.new.is_literal
        return not change.field.endswith(("]", "*"))
