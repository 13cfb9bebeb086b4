"""The job behind `diff`."""

import shlex
from collections.abc import Iterator, Sequence

from schemalint.contracts.store import NOTHING_RECORDED, Contracts
from schemalint.diff.compare import Comparer
from schemalint.diff.model import DiffResult, SchemaDiff
from schemalint.diff.moved_schemas import mere_parts, renamed_tools
from schemalint.diff.options import DiffOptions
from schemalint.diff.releases.gates import Gates
from schemalint.diff.releases.ledger import Ledger
from schemalint.diff.sides import Sides, git_sides
from schemalint.diff.survey import Survey, survey
from schemalint.discovery.model import Scope
from schemalint.errors import Failure, SchemalintError
from schemalint.project import Project
from schemalint.project.listing import Request, list_schemas
from schemalint.records import replace
from schemalint.schema import Schema
from schemalint.tree.base import SOURCE_SUFFIXES


def diff(project: Project, request: Request | None = None, options: DiffOptions | None = None) -> DiffResult:
    """Compare the work tree, or the index, with the base. `request.may_be_empty` says that a hook is asking."""
    request, options = request or Request(), options or DiffOptions()
    if options.all_versions:
        return _against_every_version(project, request, options)
    if options.staged and request.imports:
        raise SchemalintError("--import runs the code in the work tree, so it cannot be used with --staged")
    against = options.settings(project.config.diff).against
    sides = git_sides(project, against, staged=options.staged, hook=request.may_be_empty)
    result = diff_sides(sides, request, options)
    project.save()
    return replace(result, accept_command=_accept_command(project, request, options))


def diff_sides(sides: Sides, request: Request, options: DiffOptions) -> DiffResult:
    config = sides.new.config
    settings = options.settings(config.diff)
    comparer, ledger = Comparer(config, settings.semantics, sides.new), Ledger(sides.settled, sides.new.tree, config)
    has_drafts = any(map(ledger.drafts, ledger.current.recorded.values()))
    # A whole repository may hold no schema, but a path or a pair of folders is named for the schemas in it.
    must_find = not request.may_be_empty and (
        not request.is_whole_project or sides.old.tree.root != sides.new.tree.root
    )
    list_unchanged = options.list_unchanged or has_drafts or must_find or options.outputs is not None
    found = survey(sides, request, ledger, comparer, list_unchanged=list_unchanged)
    gates = Gates(ledger, comparer, settings)
    diffs = gates.run(list(_contracts_in_view(sides, request, ledger, found)), found.diffs, sides.new)
    errors = [*found.errors, *gates.errors, *_never_recorded(found)]
    if must_find and not (diffs or errors or any(path.startswith(ledger.current.folder) for path in request.paths)):
        errors.append(Failure("", "no schema found in either version; name the file that holds one, or pass --all"))
    result = DiffResult(
        tree=sides.new.tree,
        old_tree=sides.old.tree,
        base=sides.label,
        base_commit=sides.commit,
        violations=tuple(gates.violations),
        errors=tuple(dict.fromkeys(errors)),
        unresolved=tuple(found.unresolved),
        found_nothing=not diffs
        and any(path.lower().endswith(SOURCE_SUFFIXES) and not sides.new.is_excluded(path) for path in sides.changed),
        quiet=request.may_be_empty,
    )
    return completed(result, diffs, sides.new, options, sides.old)


def diff_schemas(
    project: Project, pairs: Sequence[tuple[Schema | None, Schema | None]], options: DiffOptions | None = None
) -> DiffResult:
    """Compare schemas that are already loaded, each given as (old, new)."""
    options = options or DiffOptions()
    comparer = Comparer(project.config, options.semantics)
    diffs = [comparer.compare(old, new) for old, new in pairs]
    return completed(DiffResult(tree=project.tree, base="the old version"), diffs, project, options)


def completed(
    result: DiffResult,
    diffs: Sequence[SchemaDiff],
    project: Project,
    options: DiffOptions,
    earlier: Project | None = None,
) -> DiffResult:
    """Add the evidence from outside the schemas: the code, now and `earlier`, and stored outputs."""
    settings = options.settings(project.config.diff)
    if any(change.is_break for one in diffs for change in one.changes):
        from schemalint.diff.harm.judging import Judge

        diffs = list(map(Judge(project, earlier, settings).judged, diffs))
    result = replace(result, schemas=tuple(diffs), settings=settings)
    if options.outputs is None or result.errors:
        return result
    from schemalint.diff.replay import replay

    try:
        owner = _owner_of_outputs(result)
        replayed = (
            replace(one, replay=replay(one.old, one.new, options.outputs, project.tree.root, settings.semantics))
            if one.new is owner
            else one
            for one in diffs
        )
        return replace(result, schemas=tuple(replayed))
    except SchemalintError as error:
        return replace(result, errors=(error.failure,))


def _owner_of_outputs(result: DiffResult) -> Schema:
    present = [one for one in result.schemas if one.new]
    parts = mere_parts([one.schema for one in present])
    outermost = [one for one in present if one.schema not in parts]
    for candidates in (outermost, [one for one in outermost if one.changes]):
        if len(schemas := {one.schema for one in candidates}) == 1:
            return schemas.pop()
    example = f", as in `schemalint diff {result.display_id(present[0])} --outputs FILE`" if present else ""
    raise SchemalintError(f"cannot tell which schema the outputs are for; name it{example}")


def _contracts_in_view(sides: Sides, request: Request, ledger: Ledger, found: Survey) -> Iterator[str]:
    in_use = {one.contract for one in found.diffs}
    absent = {path.rpartition("/")[0] for path in sides.absent}
    for name, contract in sorted({**ledger.settled.recorded, **ledger.current.recorded}.items()):
        is_named = request.covers(contract.folder) or request.covers((contract.source or "").partition("::")[0])
        if (is_named or name in in_use) and contract.folder not in absent:
            yield name


def _never_recorded(found: Survey) -> Iterator[Failure]:
    for one in found.diffs:
        if one.id in found.imported and not one.old_version:
            cause = f"`{one.schema.short_name}` has no recorded version to compare with, and the base cannot be run"
            yield Failure(one.schema.path, f"{cause}; record it with `schemalint release --import`")


def _accept_command(project: Project, request: Request, options: DiffOptions) -> str:
    words = ["schemalint", "release"]
    words += [shown for path in request.paths if (shown := project.tree.display(path)) not in ("", ".") and path]
    words += ["--against", options.against] if options.against else []
    words += ["--semantics", options.semantics] if options.semantics else []
    words += ["--all"] if request.scope is Scope.EVERYTHING else []
    if imports := request.imports:
        words += [word for spec in imports.specs for word in ("--import", spec)]
        words += ["--python", imports.interpreter] if imports.interpreter else []
    return shlex.join(words)


def _against_every_version(project: Project, request: Request, options: DiffOptions) -> DiffResult:
    listed = list_schemas(project, request)
    contracts, comparer = Contracts(project.tree, project.config), Comparer(project.config, options.semantics, project)
    diffs, errors = [], list(listed.errors)
    renamed = renamed_tools(contracts, [schema for schema in listed.schemas if request.covers(schema.path)])
    for schema in listed.schemas:
        contract = contracts.of(schema) or renamed.get(schema)
        for version in contract.versions if contract else ():
            try:
                if contract and (recorded := contract.snapshot(version).schema):
                    compared = comparer.compare(recorded, schema)
                    diffs.append(replace(compared, contract=contract.name, old_version=version))
            except SchemalintError as error:
                errors.append(error.failure)
    if not (diffs or errors or request.may_be_empty):
        errors.append(Failure("", NOTHING_RECORDED))
    result = DiffResult(tree=project.tree, base="the recorded versions", errors=tuple(errors))
    return completed(result, diffs, project, options)
