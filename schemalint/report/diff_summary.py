"""A diff as a person wants to read it: each edit once, and the verdict in words."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace

from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change, DiffResult, SchemaDiff
from schemalint.wording import count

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
    return [_edit(group, result) for group in groups.values()]


def _edit(group: list[tuple[SchemaDiff, Change]], result: DiffResult) -> Edit:
    left_behind = tuple(sorted({one for _, change in group for one in change.left_behind}))
    untraced = any(change.untraced for _, change in group)
    return Edit(
        replace(group[0][1], left_behind=left_behind, untraced=untraced),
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
    tallies = [
        count(breaks, "break") if breaks else "" if undecided else "no breaks",
        f"{undecided:,} undecided" if undecided else "",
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


def has_broken_readers(found: list[Edit]) -> bool:
    return any(edit.fails and edit.change.left_behind for edit in found)
