"""What `diff` returns."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from msgspec import Struct

from schemalint.calls.model import ModelCall, UnresolvedCall
from schemalint.config.diff import Audience, DiffSettings
from schemalint.contracts.versions import Bump, Version, largest
from schemalint.diff.kinds import ADVICE, STEERING, Kind
from schemalint.result import Result
from schemalint.schema import Location, Schema
from schemalint.schema.pointer import Json
from schemalint.tree import Tree

Side = Literal["old", "new"]
Status = Literal["added", "removed", "changed", "unchanged"]


class Witness(Struct, frozen=True):
    """A value that the version on one `side` accepts and the other refuses."""

    side: Side
    value: Json


class LeftBehind(Struct, frozen=True, order=True):
    """A place in the new code that still assumes the old schema."""

    location: Location
    message: str


class Harm(Struct, frozen=True):
    """Whom a break hurts, other than code that is left behind. `location` is in the new code."""

    kind: Literal["loaded", "outside"]
    message: str
    location: Location | None = None


class Change(Struct, frozen=True):
    """`field` is a path in the output, such as `lines[].total`; it is empty for the root, and old for a rename.

    `pointer` and `location` are in the version on `side`, which is the old one only for what was removed.
    """

    kind: Kind
    field: str
    message: str
    audiences: tuple[Audience, ...]
    side: Side
    pointer: str
    location: Location
    # The field's name, the enum member or the text, before and after, where the kind has such a thing.
    old: Json = None
    new: Json = None
    # Values of this field, not whole outputs.
    witnesses: tuple[Witness, ...] = ()
    # The pointers, in the old and the new version, of the fields that hold the value: several, if it is shared.
    carriers: tuple[tuple[str, str], ...] = ()
    left_behind: tuple[LeftBehind, ...] = ()
    # The readers of the field could not be traced, so an empty `left_behind` says nothing.
    untraced: bool = False
    # The calls into whose prompts the field is written.
    feeds: tuple[ModelCall, ...] = ()
    # These three are looked for only under the gate `harm`. `harmless` says why a break does none, and `searched`
    # what was searched for its old name.
    harms: tuple[Harm, ...] = ()
    harmless: str = ""
    searched: str = ""
    # For a change that was made at a call and not to the schema: the calls, as they are now.
    calls: tuple[ModelCall, ...] = ()
    # What those calls sent and send, where that is not the two versions of the schema. `carriers` point into these.
    versions: tuple[Schema, Schema] | None = None
    # Changes of one kind that share this are one edit, wherever each is shown.
    cause: str = ""

    @property
    def help(self) -> str:
        return ADVICE[self.kind]

    @property
    def is_break(self) -> bool:
        """An undecided change counts, since it may be one."""
        return "readers" in self.audiences or "stored" in self.audiences

    @property
    def bump(self) -> Bump:
        if self.is_break:
            return "major"
        return "patch" if self.kind in STEERING else "minor"


class Refusal(Struct, frozen=True):
    """One reason for which the new version refuses stored outputs, with the first line on which it applies."""

    field: str
    reason: str
    count: int
    line: int


class Replay(Struct, frozen=True):
    """Stored outputs tried on a schema. `refused` includes `already_refused`, which the old version refused too."""

    path: str
    total: int
    refused: int
    already_refused: int
    reasons: tuple[Refusal, ...]


@dataclass(frozen=True)
class SchemaDiff:
    """Two versions of one schema. An inclusion is None when it is undecided, or when a side is missing."""

    old: Schema | None = field(repr=False)
    new: Schema | None = field(repr=False)
    old_in_new: bool | None = None
    new_in_old: bool | None = None
    # Whole outputs: one for each inclusion that is False.
    witnesses: tuple[Witness, ...] = ()
    changes: tuple[Change, ...] = ()
    # The name of its contract, if it has one, and the recorded version that each side is, if it is one.
    contract: str | None = None
    old_version: Version | None = None
    new_version: Version | None = None
    # The version, recorded since the base, that covers these changes.
    released_as: Version | None = None
    replay: Replay | None = None
    # False where a call sends `new` in place of `old`, which lives on as a schema of its own and keeps its contract.
    is_successor: bool = True

    @property
    def schema(self) -> Schema:
        """The newest version that there is."""
        newest = self.new or self.old
        assert newest is not None
        return newest

    @property
    def id(self) -> str:
        return self.schema.id

    @property
    def status(self) -> Status:
        if self.old is None or self.new is None:
            return "added" if self.old is None else "removed"
        return "changed" if self.changes else "unchanged"

    @property
    def moved(self) -> bool:
        """Whether the schema was followed to another file or name."""
        is_followed = self.is_successor and not self.old_version
        return bool(self.old and self.new and self.old.id != self.new.id and is_followed)

    @property
    def own_versions(self) -> list[Schema]:
        """The versions that are this schema's, the newest first."""
        return [one for one in (self.new, self.old if self.is_successor else None) if one]

    @property
    def bump(self) -> Bump:
        return "minor" if self.old is None else largest(*(change.bump for change in self.changes))


class Violation(Struct, frozen=True):
    """A fault in the recorded versions themselves. `location` is in the tree on `side`."""

    kind: Literal["snapshot-edited", "snapshot-deleted", "bump-too-small", "broken-since-release", "merge-unrecorded"]
    contract: str
    message: str
    help: str
    location: Location
    side: Side = "new"


@dataclass(frozen=True, kw_only=True)
class DiffResult(Result):
    """`tree` holds the new side. `base` says in words what it was compared with."""

    command: ClassVar[str] = "diff"

    old_tree: Tree | None = field(default=None, repr=False, compare=False)
    base: str = ""
    base_commit: str | None = None
    schemas: tuple[SchemaDiff, ...] = ()
    violations: tuple[Violation, ...] = ()
    # Model calls whose schema could not be traced, so that only an edit to the code that they send can be seen.
    unresolved: tuple[UnresolvedCall, ...] = ()
    # Files changed and were read, and no schema was found: less assuring than that none changed.
    found_nothing: bool = False
    settings: DiffSettings = field(default_factory=DiffSettings)
    # The command that accepts the breaks; None where there is no such thing, as between two files.
    accept_command: str | None = None
    # Run as a hook, which says nothing when it has nothing to say.
    quiet: bool = False

    @property
    def schema_ids(self) -> list[str]:
        return list(dict.fromkeys(schema.id for schema in self.schemas))

    def tree_of(self, side: Side) -> Tree:
        return self.old_tree if side == "old" and self.old_tree else self.tree

    def display_id(self, schema: SchemaDiff) -> str:
        return self.tree_of("new" if schema.new else "old").display(schema.id)

    def fails(self, schema: SchemaDiff, change: Change) -> bool:
        """Whether this change is one that stops the merge. A release accepts a change, but not a broken reader."""
        if (schema.released_as and not change.left_behind) or self.settings.fail_on == "never":
            return False
        if self.settings.fail_on == "left-behind":
            return bool(change.left_behind)
        if self.settings.fail_on == "harm" and not (change.left_behind or change.harms):
            return False
        # Code that compares with a member, or builds an instance, is a reader whomever else the change breaks.
        if self.settings.fail_on == "harm" and change.left_behind and "readers" in self.settings.audiences:
            return True
        return self.settings.fail_on == "change" or not set(change.audiences).isdisjoint(self.settings.audiences)

    @property
    def needs_release(self) -> bool:
        """Whether some change fails that `accept_command` has yet to record."""
        unreleased = (schema for schema in self.schemas if not schema.released_as)
        return bool(self.accept_command) and any(
            self.fails(one, change) for one in unreleased for change in one.changes
        )

    def replay_fails(self, schema: SchemaDiff) -> bool:
        newly_refused = schema.replay is not None and schema.replay.refused > schema.replay.already_refused
        return newly_refused and not schema.released_as and self.settings.fail_on != "never"

    @property
    def bump(self) -> Bump:
        return largest(*(schema.bump for schema in self.schemas))

    @property
    def failed(self) -> bool:
        return (bool(self.violations) and self.settings.fail_on != "never") or any(
            self.replay_fails(schema) or any(self.fails(schema, change) for change in schema.changes)
            for schema in self.schemas
        )
