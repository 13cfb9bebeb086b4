"""A diff as a person wants to read it: each edit once, and the verdict in words."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change, DiffResult, SchemaDiff
from schemalint.records import replace
from schemalint.schema import Location
from schemalint.tree import Tree
from schemalint.wording import count, listing, shown

MEND_READERS = "mend each line that is left behind, or give it the comment `schemalint: ignore[left-behind] REASON`"


@dataclass(frozen=True)
class Edit:
    """One edit, with the code that it leaves behind in every schema that it reaches."""

    change: Change
    schemas: tuple[SchemaDiff, ...]
    fails: bool


def edits(result: DiffResult) -> list[Edit]:
    """An edit to a class that many schemas share comes once. Each schema's breaks come before its other changes."""
    groups: dict[Hashable, list[tuple[SchemaDiff, Change]]] = defaultdict(list)
    for schema in result.schemas:
        for change in sorted(schema.changes, key=lambda change: not change.is_break):
            edit = change.cause or change.location
            key = change.kind, change.side, edit, repr((change.old, change.new)), change.audiences
            groups[key, schema.old_version, bool(schema.released_as)].append((schema, change))
    return _members_together([_edit(group, result) for group in groups.values()])


def _members_together(found: list[Edit]) -> list[Edit]:
    """The members that one enum gained, or lost, are one edit."""
    groups: dict[Hashable, list[Edit]] = defaultdict(list)
    for index, edit in enumerate(found):
        change = edit.change
        place = change.kind, change.location, change.field, id(edit.schemas[0]), edit.fails
        groups[place if change.kind in (Kind.ENUM_VALUE_ADDED, Kind.ENUM_VALUE_REMOVED) else index].append(edit)
    return [group[0] if len(group) == 1 else _as_one(group) for group in groups.values()]


def _as_one(group: list[Edit]) -> Edit:
    changes = [edit.change for edit in group]
    members = [shown(one.new if one.kind is Kind.ENUM_VALUE_ADDED else one.old) for one in changes]
    message = f"{changes[0].message.removesuffix(members[0])}any of {count(len(members), 'member')}: {listing(members)}"
    change = _merged(changes)
    lines = {one.location: one for one in reversed(change.left_behind)}
    return replace(group[0], change=replace(change, message=message, left_behind=tuple(sorted(lines.values()))))


def _merged(changes: list[Change]) -> Change:
    left_behind = tuple(sorted({one for change in changes for one in change.left_behind}))
    harms = tuple(dict.fromkeys(one for change in changes for one in change.harms))
    return replace(
        changes[0],
        left_behind=left_behind,
        untraced=any(change.untraced for change in changes),
        feeds=tuple({call.id: call for change in changes for call in change.feeds}.values()),
        harms=harms,
        harmless="" if harms or left_behind else changes[0].harmless,
    )


def _edit(group: list[tuple[SchemaDiff, Change]], result: DiffResult) -> Edit:
    return Edit(
        _merged([change for _, change in group]),
        tuple({schema.id: schema for schema, _ in group}.values()),
        any(result.fails(schema, change) for schema, change in group),
    )


def diff_tally(result: DiffResult, found: list[Edit]) -> str:
    changed = {schema.id for schema in result.schemas if schema.status != "unchanged"}
    if result.errors and not changed:
        return "The comparison could not be completed."
    if result.found_nothing:
        return f"No schema found in what changed against {result.base}. To add one, name its file or pass --all."
    if not changed:
        return f"No schema changed against {result.base}."
    undecided = sum(edit.change.kind is Kind.UNDECIDED for edit in found)
    breaks = sum(edit.change.is_break for edit in found) - undecided
    released = sum(edit.change.is_break and bool(edit.schemas[0].released_as) for edit in found)
    left_behind = len({one.location for edit in found for one in edit.change.left_behind})
    harmless = sum(bool(edit.change.harmless) for edit in found)
    tallies = [
        count(breaks, "break") if breaks else "" if undecided else "no breaks",
        f"{undecided:,} undecided" if undecided else "",
        f"{harmless:,} with no harm found" if harmless else "",
        f"{released:,} covered by a release" if released else "",
        f"{count(left_behind, 'line')} of code left behind" if left_behind else "",
    ]
    outcome = ", ".join(filter(None, tallies))
    return f"{count(len(changed), 'schema')} changed against {result.base}: {outcome}. Bump: {result.bump}."


def not_compared(result: DiffResult) -> str:
    return f"{count(len(result.unresolved), 'model call')} whose schema could not be traced; see `schemalint list`"


def outcome_of(schema: SchemaDiff, fails: bool) -> str:
    if schema.released_as:
        return f"released as {schema.released_as}" + (", but code is left behind" if fails else "")
    return "fails" if fails else "passes"


def evidence(change: Change, tree: Tree) -> Iterator[tuple[str, str]]:
    """Labelled remarks on whom a break reaches, or on why it passes. Lines that are left behind are told apart."""

    def at(location: Location) -> str:
        return tree.place(location.path, location.line)

    for harm in change.harms:
        yield "harm", f"{at(harm.location)}: {harm.message}" if harm.location else harm.message
    if change.feeds:
        steps = [f"`{call.id.partition('::')[2]}` ({at(call.location)})" for call in change.feeds]
        yield "feeds", f"the prompt of {listing(steps, 3)}"
    if change.harmless:
        yield "passes", change.harmless
    if change.searched:
        yield "searched", change.searched


def has_broken_readers(found: list[Edit]) -> bool:
    return any(edit.fails and edit.change.left_behind for edit in found)
