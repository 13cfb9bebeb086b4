"""Hold the recorded versions to their rules, and accept the changes that a release covers."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from schemalint.config.diff import DiffSettings
from schemalint.contracts.snapshot import Snapshot
from schemalint.contracts.store import Contract
from schemalint.contracts.versions import Bump, largest
from schemalint.diff.compare import Comparer, fingerprint
from schemalint.diff.model import SchemaDiff, Violation
from schemalint.diff.releases.ledger import Ledger
from schemalint.diff.sides import is_same_file
from schemalint.errors import Failure, SchemalintError
from schemalint.languages.documents.json_text import parse_json
from schemalint.schema import Location, Schema
from schemalint.tree import Tree

_RELEASE_AGAIN = "run `schemalint release` again: it rewrites a version that this branch recorded"
_RESTORE = "restore the file from the base, and record the change as a new version with `schemalint release`"


def bump_between(old: Schema | None, new: Schema | None, comparer: Comparer) -> Bump:
    """None stands for a recorded removal, and a schema that comes back after one could be anything."""
    if old is None:
        return "none" if new is None else "major"
    return comparer.compare(old, new).bump


def tampering(ledger: Ledger, name: str) -> Iterator[Violation]:
    """A version that is on the base never changes."""
    settled, current = ledger.settled.named(name), ledger.current.named(name)
    for version in settled.versions:
        path, what = settled.path(version), f"`{name}` {version} is on the base"
        if version not in current.versions:
            yield Violation("snapshot-deleted", name, f"{what}, and was deleted", _RESTORE, Location(path), "old")
        elif _was_edited(path, settled.tree, current.tree):
            yield Violation("snapshot-edited", name, f"{what}, and was edited", _RESTORE, Location(path))


def _was_edited(path: str, settled: Tree, current: Tree) -> bool:
    """Layout does not count, so that a formatter may pass over a snapshot."""
    if is_same_file(path, settled, current):
        return False
    before, after = (json.dumps(parse_json(tree.read_text(path), path)) for tree in (settled, current))
    return before != after


@dataclass
class Gates:
    ledger: Ledger
    comparer: Comparer
    settings: DiffSettings
    violations: list[Violation] = field(default_factory=list)
    errors: list[Failure] = field(default_factory=list)

    def check_versions(self, name: str) -> None:
        try:
            self.violations.extend(tampering(self.ledger, name))
            self.violations.extend(self._small_bumps(self.ledger.current.named(name)))
        except SchemalintError as error:
            self.errors.append(error.failure)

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

    def judge(self, diff: SchemaDiff) -> SchemaDiff:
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
            is_covered = diff.new is not None and fingerprint(diff.new) == newest.imported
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
