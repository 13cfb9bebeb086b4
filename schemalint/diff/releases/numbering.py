"""Which versions a branch should add to one contract."""

from contextlib import suppress

from msgspec import Struct

from schemalint.contracts.snapshot import FINGERPRINTED, Snapshot
from schemalint.contracts.store import Contract
from schemalint.contracts.versions import FIRST_VERSION, Bump, Version, largest
from schemalint.diff.compare import Comparer
from schemalint.diff.model import SchemaDiff
from schemalint.diff.releases.gates import bump_between
from schemalint.diff.releases.ledger import Ledger
from schemalint.errors import SchemalintError
from schemalint.records import replace


class Numbering(Struct):
    """`drafts` are the versions that only this branch holds. They are replaced, and not built upon."""

    contract: Contract
    drafts: list[Version]
    ledger: Ledger
    comparer: Comparer

    def snapshots(self, diff: SchemaDiff, at_least: Bump, note: str | None, imported: str | None) -> list[Snapshot]:
        """With no `note`, a rewritten version keeps the one it had, and with no `at_least`, a bump it was given."""
        note = self._draft_note() if note is None else note
        at_least = self._given_bump() if at_least == "none" else at_least
        current = Snapshot(FIRST_VERSION, self.contract.path(FIRST_VERSION), diff.new, diff.id, note, imported)
        if settled := [version for version in self.contract.versions if version not in self.drafts]:
            last = self.contract.snapshot(settled[-1])
            version = self._next(last, self.ledger.anchor(self.contract), current, diff, at_least)
            return [self._numbered(current, version)] if version > last.version else []
        if diff.old is None or (bump := largest(diff.bump, at_least)) == "none":
            return [replace(current, note=note or self._note_of(FIRST_VERSION))]
        if diff.old_version:
            first = self.contract.snapshot(diff.old_version)
        else:
            first = Snapshot(FIRST_VERSION, current.path, diff.old, diff.old.id, self._note_of(FIRST_VERSION))
        return [first, self._numbered(current, first.version.bumped(bump))]

    def _next(self, last: Snapshot, anchor: Version, current: Snapshot, diff: SchemaDiff, at_least: Bump) -> Version:
        """The base may have drifted from the last record, so the bump must do for both."""
        bump = largest(self._needed(last, current), at_least)
        return max(last.version.bumped(bump), anchor.bumped(diff.bump if diff.old else "none"))

    def _needed(self, last: Snapshot, current: Snapshot) -> Bump:
        # A digest of format 1 cannot be held against one that covers fingerprints.
        marks = {one.imported and one.imported.startswith(FINGERPRINTED) for one in (last, current)}
        has_moved = last.source != current.source or (last.imported != current.imported and marks != {True, False})
        return largest(bump_between(last.schema, current.schema, self.comparer), "patch" if has_moved else "none")

    def _given_bump(self) -> Bump:
        """The bump of the newest draft, if that is more than its change needs."""
        earlier = [version for version in self.contract.versions if self.drafts and version < self.drafts[-1]]
        with suppress(SchemalintError):
            if earlier:
                made = self.drafts[-1].bump_since(earlier[-1])
                needed = self._needed(self.contract.snapshot(earlier[-1]), self.contract.snapshot(self.drafts[-1]))
                return "none" if largest(made, needed) == needed else made
        return "none"

    def _numbered(self, snapshot: Snapshot, version: Version) -> Snapshot:
        return replace(snapshot, version=version, path=self.contract.path(version))

    def _draft_note(self) -> str:
        """An interrupted run can leave two drafts, and the note of a first version is not about the change."""
        later = [version for version in self.drafts if version != FIRST_VERSION]
        return next(filter(None, map(self._note_of, reversed(later))), "")

    def _note_of(self, version: Version) -> str:
        with suppress(SchemalintError):
            return self.contract.snapshot(version).note
        return ""
