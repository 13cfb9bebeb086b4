"""List each edit of a call under the schema that it concerns."""

from collections.abc import Collection, Sequence

from schemalint.contracts.store import Contracts
from schemalint.diff.calls.changes import CallEdit
from schemalint.diff.model import SchemaDiff
from schemalint.records import replace


def with_call_edits(
    diffs: Sequence[SchemaDiff],
    edits: Sequence[CallEdit],
    was_output: Collection[str],
    is_output: Collection[str],
    contracts: Contracts,
) -> list[SchemaDiff]:
    """`was_output` and `is_output` hold the ids of the schemas that count in their own right on each side."""
    current = {diff.new.id: diff for diff in diffs if diff.new}
    removed = {diff.id: diff for diff in diffs if not diff.new}
    renamed = {diff.old: diff.new for diff in diffs if diff.old and diff.new}
    succeeded: set[str] = set()
    for edit in edits:
        calls = tuple(dict.fromkeys(edit.calls))
        diff = replace(edit.diff, changes=tuple(replace(change, calls=calls) for change in edit.diff.changes))
        old, new = diff.old, diff.schema
        assert old is not None
        if old is new:
            # For a call that sends nothing any more, this is the old version.
            if new.id not in removed:
                own = current.get(renamed.get(new, new).id)
                current[own.id if own else new.id] = _joined(own, diff) if own and own.old else diff
            continue
        own, later = current.get(new.id), renamed.get(old)
        if own and own.old and (own.old.id in was_output or any(change.calls for change in own.changes)):
            current[new.id] = _joined(own, diff)
            # Its removal is this very edit, unless a contract has to record it.
            if not contracts.recording(old):
                removed.pop(old.id, None)
            continue
        # A schema that nothing sends any more has become the one that is sent in its place.
        is_successor = old.id not in succeeded and (later is None or later.id not in is_output)
        if is_successor:
            succeeded.add(old.id)
            removed.pop(old.id, None)
            current.pop(later.id if later else "", None)
        current[new.id] = replace(diff, is_successor=is_successor)
    return [*current.values(), *removed.values()]


def _joined(own: SchemaDiff, extra: SchemaDiff) -> SchemaDiff:
    def both(one: bool | None, other: bool | None, audience: str) -> bool | None:
        if not any(audience in change.audiences for change in extra.changes):
            return one
        return False if False in (one, other) else None

    sides = {witness.side for witness in own.witnesses}
    return replace(
        own,
        old_in_new=both(own.old_in_new, extra.old_in_new, "stored"),
        new_in_old=both(own.new_in_old, extra.new_in_old, "readers"),
        witnesses=(*own.witnesses, *(witness for witness in extra.witnesses if witness.side not in sides)),
        changes=(*own.changes, *extra.changes),
    )
