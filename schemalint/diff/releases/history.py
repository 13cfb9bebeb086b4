"""The job behind `log`: each recorded version, and what changed in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from msgspec import Struct

from schemalint.contracts.snapshot import Snapshot
from schemalint.contracts.store import NOTHING_RECORDED, Contract, Contracts
from schemalint.contracts.versions import Bump
from schemalint.diff.compare import Comparer
from schemalint.diff.model import Change
from schemalint.diff.releases.lineage import Lineage
from schemalint.errors import SchemalintError
from schemalint.project import Project
from schemalint.result import Result


class HistoryEntry(Struct, frozen=True):
    """`bump` is None for the first version."""

    snapshot: Snapshot
    bump: Bump | None
    changes: tuple[Change, ...]


class History(Struct, frozen=True):
    """Newest version first."""

    name: str
    entries: tuple[HistoryEntry, ...]

    @property
    def source(self) -> str:
        return self.entries[0].snapshot.source


@dataclass(frozen=True, kw_only=True)
class LogResult(Result):
    command: ClassVar[str] = "log"

    histories: tuple[History, ...] = ()


def log(project: Project, names: Sequence[str] = ()) -> LogResult:
    """Each name is a contract's, or a schema id or a path relative to the project's root. None means all."""
    contracts, comparer = Contracts(project.tree, project.config), Comparer(project.config, None, project)
    if not contracts.recorded:
        raise SchemalintError(NOTHING_RECORDED)
    lineage, histories, errors = Lineage(contracts), {}, []
    for name in names or contracts.recorded:
        try:
            for contract in _named(name, contracts, project):
                histories[contract.name] = _history(contract, comparer, lineage)
        except SchemalintError as error:
            errors.append(error.failure)
    return LogResult(tree=project.tree, histories=tuple(histories.values()), errors=tuple(errors))


def _named(name: str, contracts: Contracts, project: Project) -> list[Contract]:
    last_step = name.rpartition("/")[2]
    if last_step in contracts.recorded:
        return [contracts.recorded[last_step]]
    found = [contract for contract in contracts.recorded.values() if _is_named(contract.source or "", name)]
    if found or not project.tree.is_file(name.partition("::")[0]):
        return found or [contracts.get(last_step)]
    schema = project.find(name)
    if (contract := contracts.of(schema)) is None or not contract.versions:
        raise SchemalintError(f"`{schema.short_name}` has no recorded version; `schemalint release` records one")
    return [contract]


def _is_named(source: str, name: str) -> bool:
    is_inside = not name or source.startswith((f"{name}/", f"{name}::"))
    return is_inside or source == name or source.endswith(f"::{name.rpartition('/')[2]}")


def _history(contract: Contract, comparer: Comparer, lineage: Lineage) -> History:
    """Each version is told from the one that it was made from, which after a merge need not be the next lower."""
    snapshots = [contract.snapshot(version) for version in contract.versions]
    entries = [HistoryEntry(snapshots[0], None, ())]
    for index, later in enumerate(snapshots[1:], 1):
        lower = (snapshots[step] for step in reversed(range(index)))
        known = (one for one in lower if lineage.knew_of(contract, later.version, one.version))
        earlier = next(known, snapshots[index - 1])
        changes = comparer.compare(earlier.schema, later.schema).changes if later.schema else ()
        ordered = tuple(sorted(changes, key=lambda change: not change.is_break))
        entries.append(HistoryEntry(later, later.version.bump_since(earlier.version), ordered))
    return History(contract.name, tuple(reversed(entries)))
