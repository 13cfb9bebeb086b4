"""The job behind `release`: record each schema that changed, with the smallest sufficient bump."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Literal

from msgspec import Struct

from schemalint.contracts.snapshot import Snapshot, snapshot_text
from schemalint.contracts.store import Contract
from schemalint.contracts.versions import FIRST_VERSION, Bump, Version
from schemalint.diff.compare import Comparer
from schemalint.diff.model import SchemaDiff
from schemalint.diff.releases.gates import reads_as_imported, tampering
from schemalint.diff.releases.ledger import Ledger
from schemalint.diff.releases.merges import Resolution, resolve_conflicts
from schemalint.diff.releases.numbering import Numbering
from schemalint.diff.sides import Sides, git_sides
from schemalint.diff.survey import Survey, survey
from schemalint.errors import SchemalintError
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.records import replace
from schemalint.result import Result
from schemalint.schema import Schema
from schemalint.schema.model import Semantics
from schemalint.tree import MemoryTree, Tree
from schemalint.tree.git import NoRepository
from schemalint.tree.writing import write_text


class ReleaseOptions(Struct, frozen=True):
    against: str | None = None
    semantics: Semantics | None = None
    note: str | None = None
    # The least bump to make, for a change of meaning that no schema shows.
    bump: Bump = "none"
    # Also record, as 1.0.0, the schemas that have no contract and did not change.
    initial: bool = False
    dry_run: bool = False


class ReleaseRecord(Struct, frozen=True):
    """One version that a release wrote, found in place, withdrew, or restored from a merge conflict.

    `bump` is None for a first version.
    """

    action: Literal["recorded", "kept", "withdrawn", "restored"]
    contract: str
    version: Version
    path: str
    source: str
    bump: Bump | None = None


@dataclass(frozen=True, kw_only=True)
class ReleaseResult(Result):
    command: ClassVar[str] = "release"

    base: str = ""
    records: tuple[ReleaseRecord, ...] = ()
    dry_run: bool = False
    # How many schemas have no contract, and got none because they did not change.
    unrecorded: int = 0


def release(project: Project, request: Request | None = None, options: ReleaseOptions | None = None) -> ReleaseResult:
    """New versions are written before any is withdrawn or restored, so an interrupted run can be run again."""
    request, options = request or Request(), options or ReleaseOptions()
    sides, also_settled = _sides(project, options.against or project.config.diff.against)
    comparer, ledger = (
        Comparer(project.config, options.semantics, project),
        Ledger(sides.settled, project.tree, project.config),
    )
    resolutions = list(resolve_conflicts(ledger))
    found = survey(sides, request, ledger, comparer, list_unchanged=True)
    result = ReleaseResult(tree=project.tree, base=sides.label, dry_run=options.dry_run, errors=tuple(found.errors))
    # A file that cannot be read may hold part of any schema.
    if result.errors:
        return result
    if not found.diffs and not request.is_whole_project:
        raise SchemalintError("no schema found; name the file that holds one, or pass --all")
    trunk = Ledger(also_settled, project.tree, project.config)
    steps: list[tuple[ReleaseRecord, str | None]] = []
    wanted = [diff for diff in found.diffs if _is_wanted(diff, found, ledger, request, options)]
    for diff, contract in _with_contracts(wanted, found, ledger):
        if violation := next(tampering(ledger, contract.name), None):
            raise SchemalintError(f"{violation.message}; restore it first", violation.location.path)
        resolved = [one for one in resolutions if one.contract == contract.name]
        unsettled = (version for version in ledger.drafts(contract) if version in trunk.drafts(contract))
        drafts = [version for version in unsettled if not _is_shared(contract, version, ledger, resolved)]
        if not _needs_import(diff, contract, found, project):
            numbering = Numbering(contract, drafts, ledger, comparer)
            displaced = (one.note for one in reversed(resolved) if one.note and one.version != FIRST_VERSION)
            note = next(displaced, None) if options.note is None else options.note
            snapshots = numbering.snapshots(diff, options.bump, note, found.imported.get(diff.id))
            steps += _steps(contract, snapshots, drafts, diff)
    in_view = (one for one in resolutions if request.is_whole_project or one.contract in {d.contract for d in wanted})
    steps += _restorations(in_view, ledger, {record.path for record, _ in steps})
    if not options.dry_run:
        _carry_out(steps, project.tree)
    return replace(result, records=tuple(record for record, _ in steps), unrecorded=len(found.diffs) - len(wanted))


def _sides(project: Project, against: str | None) -> tuple[Sides, Tree]:
    """The sides, and the usual base: its versions are safe even when an older ref is named."""
    try:
        sides = git_sides(project, against)
    except NoRepository:
        if against:
            raise
        return Sides(project.over(MemoryTree({})), project, "the recorded versions", project.tree), project.tree
    with suppress(SchemalintError):
        return sides, git_sides(project).settled if against else sides.settled
    return sides, sides.settled


def _is_wanted(diff: SchemaDiff, found: Survey, ledger: Ledger, request: Request, options: ReleaseOptions) -> bool:
    is_named = diff.id in found.imported or diff.id in request.paths or diff.schema.path in request.paths
    return diff.status != "unchanged" or diff.contract in ledger.current.recorded or is_named or options.initial


def _with_contracts(wanted: list[SchemaDiff], found: Survey, ledger: Ledger) -> Iterator[tuple[SchemaDiff, Contract]]:
    namesakes: dict[str, list[Schema]] = defaultdict(list)
    for diff in found.diffs:
        namesakes[diff.schema.short_name.casefold()].append(diff.schema)
    for diff in wanted:
        # A contract that was deleted from the work tree is still this schema's.
        deleted = ledger.settled.recording(diff.old) if diff.old and diff.is_successor else None
        if name := diff.contract or (deleted and deleted.name):
            yield diff, ledger.current.named(name)
        else:
            yield diff, ledger.current.new_for(diff.schema, namesakes[diff.schema.short_name.casefold()])


def _is_shared(contract: Contract, version: Version, ledger: Ledger, resolved: list[Resolution]) -> bool:
    """Somebody may rely on a version that a tag or another branch holds, so it is built upon and never rewritten."""
    path, lineage = contract.path(version), ledger.lineage
    if lineage.holders(path, contract.text(version)):
        return True
    committed = None if any(one.version == version for one in resolved) else lineage.text_at("HEAD", path)
    if committed and (holders := lineage.holders(path, committed)):
        holder = holders[0].split("/", 2)[-1]
        raise SchemalintError(f"`{contract.name}` {version} is on `{holder}`, and was edited; restore it first", path)
    return False


def _needs_import(diff: SchemaDiff, contract: Contract, found: Survey, project: Project) -> bool:
    """A version that was loaded by running code must not be replaced by a poorer reading of the source."""
    newest = contract.snapshot(contract.versions[-1]) if contract.versions else None
    if newest is None or newest.imported is None or diff.id in found.imported or diff.new is None:
        return False
    if diff.status == "changed" and not reads_as_imported(diff.new, newest, project):
        cause = f"`{contract.name}` was recorded with --import, so its change must be released with --import too"
        raise SchemalintError(cause, diff.new.path)
    return True


def _steps(
    contract: Contract, snapshots: list[Snapshot], drafts: list[Version], diff: SchemaDiff
) -> Iterator[tuple[ReleaseRecord, str | None]]:
    """Each record with the text to write. New versions come before withdrawals, so an interruption loses nothing."""
    previous = max((version for version in contract.versions if version not in drafts), default=None)
    for snapshot in snapshots:
        text = snapshot_text(snapshot)
        is_in_place = snapshot.version in drafts and contract.tree.read_text(snapshot.path) == text
        bump = snapshot.version.bump_since(previous) if previous else None
        record = ReleaseRecord("recorded", contract.name, snapshot.version, snapshot.path, snapshot.source, bump)
        yield (replace(record, action="kept"), None) if is_in_place else (record, text)
        previous = snapshot.version
    for version in sorted(set(drafts) - {snapshot.version for snapshot in snapshots}):
        yield ReleaseRecord("withdrawn", contract.name, version, contract.path(version), diff.id), None


def _restorations(
    resolutions: Iterable[Resolution], ledger: Ledger, done: set[str]
) -> Iterator[tuple[ReleaseRecord, str]]:
    for one in resolutions:
        kept = ledger.current.named(one.contract).snapshot(one.version)
        if kept.path not in done:
            yield ReleaseRecord("restored", one.contract, one.version, kept.path, kept.source), one.text


def _carry_out(steps: list[tuple[ReleaseRecord, str | None]], tree: Tree) -> None:
    for record, _ in steps:
        if not tree.holds(record.path):
            raise SchemalintError("a link on this path leads outside the project", record.path)
    for record, text in steps:
        if text is not None:
            write_text(tree, record.path, text)
        elif record.action == "withdrawn":
            try:
                (tree.root / record.path).unlink(missing_ok=True)
            except OSError as error:
                raise SchemalintError(f"cannot delete the file: {error.strerror}", record.path) from None
