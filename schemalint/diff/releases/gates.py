"""Hold the recorded versions to their rules, and accept the changes that a release covers."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from msgspec import Struct, field

from schemalint.config.diff import DiffSettings
from schemalint.contracts.snapshot import FINGERPRINTED, Snapshot, is_same_record
from schemalint.contracts.store import Contract
from schemalint.contracts.versions import Bump, Version, largest
from schemalint.diff.compare import Comparer, fingerprint
from schemalint.diff.model import SchemaDiff, Violation
from schemalint.diff.releases.ledger import Ledger
from schemalint.diff.releases.merges import overlooked
from schemalint.diff.releases.rereading import Rereader
from schemalint.diff.sides import is_same_file
from schemalint.errors import Failure, SchemalintError
from schemalint.project import Project
from schemalint.records import replace
from schemalint.schema import Location, Schema
from schemalint.tree.conflicts import conflict_sides

_RELEASE_AGAIN = "run `schemalint release` again: it rewrites a version that only this branch holds, or adds one"
_RESTORE = "restore the file from the base, and record the change as a new version with `schemalint release`"


def bump_between(old: Schema | None, new: Schema | None, comparer: Comparer) -> Bump:
    """None stands for a recorded removal, and a schema that comes back after one could be anything."""
    if old is None:
        return "none" if new is None else "major"
    return comparer.compare(old, new).bump


def reads_as_imported(schema: Schema, snapshot: Snapshot, project: Project) -> bool:
    """Whether the source says what it did when `--import` recorded a version."""
    now = fingerprint(schema)
    if now.startswith(FINGERPRINTED) and not (snapshot.imported or "").startswith(FINGERPRINTED):
        # Format 1 digested unread code in another way, so the source of that time is read again.
        then = Rereader(project).source_of(snapshot.path)
        return then is not None and now == fingerprint(then)
    return now == snapshot.imported


def tampering(ledger: Ledger, name: str) -> Iterator[Violation]:
    """A version that is on the base never changes."""
    settled, current = ledger.settled.named(name), ledger.current.named(name)
    for version in settled.versions:
        path, what = settled.path(version), f"`{name}` {version} is on the base"
        if version not in current.versions:
            yield Violation("snapshot-deleted", name, f"{what}, and was deleted", _RESTORE, Location(path), "old")
        elif _was_edited(version, settled, current):
            yield Violation("snapshot-edited", name, f"{what}, and was edited", _RESTORE, Location(path))


def _was_edited(version: Version, settled: Contract, current: Contract) -> bool:
    """Where a merge conflict was committed to the base, either side may stand."""
    if is_same_file(settled.path(version), settled.tree, current.tree):
        return False
    # Raises for a damaged or conflicted file, whose cause is more use than "edited".
    current.snapshot(version)
    before = settled.text(version)
    return not any(is_same_record(side, current.text(version)) for side in conflict_sides(before) or (before,))


class Gates(Struct):
    ledger: Ledger
    comparer: Comparer
    settings: DiffSettings
    violations: list[Violation] = field(default_factory=list)
    errors: list[Failure] = field(default_factory=list)

    def run(self, names: Sequence[str], diffs: Sequence[SchemaDiff], project: Project) -> list[SchemaDiff]:
        """Check the named contracts, and mark the changes that a release covers. `project` holds the new side."""
        for name in names:
            self._check_versions(name)
        judged = [self._judge(diff, project) for diff in diffs]
        schemas = {diff.contract: diff.new for diff in diffs}
        for name in names:
            self._check_merge(name, schemas.get(name), project)
        return judged

    def _check_versions(self, name: str) -> None:
        contract = self.ledger.current.named(name)
        try:
            self.violations.extend(tampering(self.ledger, name))
            self.violations.extend(self._small_bumps(contract))
            if contract.versions:
                # A conflict in the newest version stays an error after it is committed to the base.
                contract.snapshot(contract.versions[-1])
        except SchemalintError as error:
            self.errors.append(error.failure)

    def _check_merge(self, name: str, schema: Schema | None, project: Project) -> None:
        """`schema` is the contract's, if the comparison read it."""
        contract = self.ledger.current.named(name)
        # A fork takes a version to start from, and one on each side.
        if len(contract.versions) < 3 or any(violation.contract == name for violation in self.violations):
            return
        with suppress(SchemalintError):
            newest = contract.snapshot(contract.versions[-1])
            if newest.schema is None or newest.imported is not None:
                return
            schema = schema or project.find(newest.source)
            if found := overlooked(contract, schema, self.ledger, self.comparer):
                version, change = found
                message = f"`{name}` {newest.version} leaves out {version}, so the schema differs: {change.message}"
                cure = f"record the merge with `schemalint release {shlex.quote(project.tree.display(schema.id))}`"
                self.violations.append(Violation("merge-unrecorded", name, message, cure, Location(newest.path)))

    def _small_bumps(self, contract: Contract) -> Iterator[Violation]:
        drafts = self.ledger.drafts(contract)
        for earlier, version in pairwise(contract.versions):
            if version in drafts:
                needed = bump_between(
                    contract.snapshot(earlier).schema, contract.snapshot(version).schema, self.comparer
                )
                if largest(needed, made := version.bump_since(earlier)) != made:
                    message = (
                        f"`{contract.name}` {version} is a {made} bump from {earlier}, "
                        f"but the change is {needed}: it must be {earlier.bumped(needed)}"
                    )
                    place = Location(contract.path(version))
                    yield Violation("bump-too-small", contract.name, message, _RELEASE_AGAIN, place)

    def _judge(self, diff: SchemaDiff, project: Project) -> SchemaDiff:
        """Mark the changes as released if the newest version was recorded on this branch and covers them."""
        contract = self.ledger.current.recorded.get(diff.contract or "")
        if contract is None or contract.versions[-1] not in self.ledger.drafts(contract):
            return diff
        try:
            newest = contract.snapshot(contract.versions[-1])
        except SchemalintError as error:
            self.errors.append(error.failure)
            return diff
        if newest.imported is not None and not diff.old_version:
            # The record says more than this reading of the source can, so the two are not comparable.
            is_covered = diff.new is not None and reads_as_imported(diff.new, newest, project)
        else:
            made = newest.version.bump_since(self.ledger.anchor(contract))
            is_covered = self._still_holds(contract, newest, diff) and largest(made, diff.bump) == made
        return replace(diff, released_as=newest.version) if is_covered else diff

    def _still_holds(self, contract: Contract, newest: Snapshot, diff: SchemaDiff) -> bool:
        if newest.schema is None:
            breaks = ["it was recorded as removed, and is back"] if diff.new else []
        else:
            since = self.comparer.compare(newest.schema, diff.new).changes
            breaks = [one.message for one in since if not set(one.audiences).isdisjoint(self.settings.audiences)]
        if breaks:
            message = f"`{contract.name}` broke again after its release as {newest.version}: {breaks[0]}"
            place = diff.new.locate("") if diff.new else Location(newest.path)
            self.violations.append(Violation("broken-since-release", contract.name, message, _RELEASE_AGAIN, place))
        return not breaks
