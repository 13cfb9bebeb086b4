"""The job behind `diff --old --new`: two folders, files or recorded versions."""

from pathlib import Path

from msgspec import Struct

from schemalint.contracts.store import Contract
from schemalint.contracts.versions import Version
from schemalint.diff.compare import Comparer
from schemalint.diff.explicit import (
    current_schema,
    is_recorded_version,
    pair_by_name,
    recorded_version,
    relocated,
    schemas_in,
)
from schemalint.diff.model import DiffResult
from schemalint.diff.options import DiffOptions
from schemalint.diff.run import completed, diff_sides
from schemalint.diff.sides import Sides
from schemalint.discovery.model import Discovery, Scope
from schemalint.errors import SchemalintError
from schemalint.project import Project, open_project
from schemalint.project.listing import Request
from schemalint.records import replace
from schemalint.tree import FolderTree


class _Named(Struct):
    project: Project
    found: Discovery
    contract: Contract | None = None
    version: Version | None = None


def diff_between(
    old: str,
    new: str | None,
    options: DiffOptions | None = None,
    *,
    scope: Scope | None = None,
    config_file: Path | None = None,
    use_cache: bool = True,
) -> DiffResult:
    """Both are named as on the command line. With no `new`, a recorded version meets its schema as it is now."""
    options = options or DiffOptions()

    def opened(name: str) -> tuple[Project, str]:
        paths = [] if is_recorded_version(name) else [name]
        project, inside = open_project(paths, config_file=config_file, use_cache=use_cache)
        return project, inside[0]

    if new is not None and (Path(old).is_dir() or Path(new).is_dir()):
        return _folders(opened(new)[0], old, new, scope, options)
    before = _read(old, *opened(old))
    if new is not None:
        return _files(before, _read(new, *opened(new)), old, options)
    if before.contract is None:
        raise SchemalintError("--old needs --new, unless it names a recorded version such as `Ticket@1.0.0`")
    now = Discovery([current_schema(before.contract, before.project)])
    return _files(before, _Named(before.project, now), old, options)


def _folders(project: Project, old: str, new: str, scope: Scope | None, options: DiffOptions) -> DiffResult:
    for name in (old, new):
        if not Path(name).is_dir():
            cause = "is a file, and the other side is a folder" if Path(name).exists() else "does not exist"
            raise SchemalintError(f"`{name}` {cause}")
    before, after = (project.over(FolderTree(Path(name).resolve())) for name in (old, new))
    return diff_sides(Sides(before, after, old, before.tree), Request(scope=scope), options)


def _read(name: str, project: Project, inside: str) -> _Named:
    if not is_recorded_version(name):
        return _Named(project, schemas_in(project, inside))
    contract, version = recorded_version(name, project)
    schema = contract.snapshot(version).schema
    return _Named(project, Discovery([schema] if schema else []), contract, version)


def _files(old: _Named, new: _Named, label: str, options: DiffOptions) -> DiffResult:
    tree, old_tree = new.project.tree, old.project.tree
    errors = [replace(error, path=relocated(error.path, old_tree.root, tree.root)) for error in old.found.errors]
    errors += new.found.errors
    contract = old.contract or new.contract
    if contract and max(len(old.found.schemas), len(new.found.schemas)) > 1:
        raise SchemalintError(
            f"the file holds several schemas; name the one that `{contract.name}` records: FILE::NAME"
        )
    comparer = Comparer(new.project.config, options.semantics, old.project)
    diffs = [
        replace(
            comparer.compare(*pair),
            contract=contract.name if contract else None,
            old_version=old.version,
            new_version=new.version,
        )
        for pair in ([] if errors else pair_by_name(old.found.schemas, new.found.schemas))
    ]
    result = DiffResult(tree=tree, old_tree=old_tree, base=label, errors=tuple(dict.fromkeys(errors)))
    return completed(result, sorted(diffs, key=lambda one: one.id), new.project, options, old.project)
