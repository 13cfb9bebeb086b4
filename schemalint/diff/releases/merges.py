"""What a merge does to a contract when both branches recorded a version."""

from collections.abc import Hashable, Iterator
from itertools import pairwise

from msgspec import Struct

from schemalint.contracts.snapshot import is_same_record, parse_snapshot
from schemalint.contracts.store import Contract
from schemalint.contracts.versions import Version
from schemalint.diff.compare import Comparer
from schemalint.diff.model import Change
from schemalint.diff.releases.ledger import Ledger
from schemalint.schema import Schema
from schemalint.tree.conflicts import conflict_sides

# How far back to look for a change that the newest version lacks. Each step is a comparison on every run.
_RECENT_VERSIONS = 10


class Resolution(Struct, frozen=True):
    """Two branches recorded one number. `text` keeps it, and `note` is that of the side which needs another."""

    contract: str
    version: Version
    text: str
    note: str


def resolve_conflicts(ledger: Ledger) -> Iterator[Resolution]:
    """From here on, the ledger reads each conflicted version as resolved. Nothing is written."""
    for contract in ledger.current.recorded.values():
        for version in contract.versions:
            path = contract.path(version)
            if contract.tree.holds(path) and (sides := conflict_sides(contract.tree.text_or_nothing(path))):
                text = _keeper(sides, ledger, contract, version)
                notes = (parse_snapshot(side, path, version).note for side in sides if not is_same_record(side, text))
                contract.assume(version, text)
                yield Resolution(contract.name, version, text, next(notes, ""))


def _keeper(sides: tuple[str, str], ledger: Ledger, contract: Contract, version: Version) -> str:
    """The base's, or else one that a tag holds, or another branch, or else ours."""
    settled = ledger.settled.named(contract.name)
    if version in settled.versions and not conflict_sides(settled.text(version)):
        return settled.text(version)

    def standing(text: str) -> tuple[bool, bool]:
        holders = ledger.lineage.holders(contract.path(version), text)
        return any(ref.startswith("refs/tags/") for ref in holders), bool(holders)

    return max(sides, key=standing)


def overlooked(contract: Contract, schema: Schema, ledger: Ledger, comparer: Comparer) -> tuple[Version, Change] | None:
    """A version that the newest one took no account of, and a way in which the schema now differs from the newest."""
    *earlier, newest = contract.versions
    recorded = contract.snapshot(newest).schema
    if not (drift := comparer.compare(recorded, schema).changes):
        return None
    for version in reversed(earlier):
        if not ledger.lineage.knew_of(contract, newest, version):
            return version, drift[0]
    # A rebase or a squash leaves git no trace of the fork, so look for an earlier version's change in the drift.
    for before, version in reversed(list(pairwise(earlier[-_RECENT_VERSIONS:]))):
        if (then := contract.snapshot(version).schema) is None:
            continue
        made = set(map(_identity, comparer.compare(contract.snapshot(before).schema, then).changes))
        if repeated := [change for change in drift if _identity(change) in made]:
            moved_on = {(change.kind, change.field) for change in comparer.compare(then, schema).changes}
            if change := next((one for one in repeated if (one.kind, one.field) not in moved_on), None):
                return version, change
    return None


def _identity(change: Change) -> Hashable:
    return change.kind, change.field, repr(change.new)
