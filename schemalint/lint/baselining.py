"""The job behind `baseline`."""

from dataclasses import dataclass
from typing import ClassVar

from schemalint.discovery.model import Scope
from schemalint.errors import SchemalintError
from schemalint.lint.baseline import BaselineEntry, baseline_text, entries_for, parse_baseline, serialise
from schemalint.lint.baseline_migration import declared
from schemalint.lint.engine import accepted_in, check
from schemalint.lint.finding import CheckResult
from schemalint.lint.options import CheckOptions
from schemalint.lint.registry import all_rules
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.records import replace
from schemalint.result import Result
from schemalint.targets.profiles import Catalog
from schemalint.tree.conflicts import conflict_sides
from schemalint.tree.writing import write_text


@dataclass(frozen=True, kw_only=True)
class BaselineResult(Result):
    command: ClassVar[str] = "baseline"

    path: str = ""
    recorded: int = 0
    added: int = 0
    removed: int = 0


def update_baseline(
    project: Project, request: Request, options: CheckOptions, checked: CheckResult, *, prune: bool = False
) -> BaselineResult:
    """Record the findings of a check, made with `options`, that ignored the baseline. With `prune`, add none.

    A baseline with a merge conflict holds the entries of both sides.
    """
    path = project.config.baseline
    if not project.tree.holds(path):
        raise SchemalintError(f"the baseline `{path}` lies outside the project", project.config_path)
    text = baseline_text(project)
    sides = conflict_sides(text or "")
    stored = {entry for side in sides or (text,) if side is not None for entry in parse_baseline(side, path)}
    before = accepted_in(stored, checked.schemas, checked.findings, project, options)
    # A faulty suppression is repaired, not accepted.
    found = entries_for(finding for finding in checked.findings if not finding.rule.endswith("-suppression"))
    current = {entry._replace(via=options.via or "") if entry.target else entry for entry in found}
    after = (before if prune else before | current) - _fixed(before - current, project, request, options, checked)
    if after != stored or sides:
        write_text(project.tree, path, serialise(after))
    return BaselineResult(
        tree=project.tree,
        errors=checked.errors,
        path=path,
        recorded=len(after),
        added=len(after - before),
        removed=len(before - after),
    )


def _fixed(
    unfound: set[BaselineEntry], project: Project, request: Request, options: CheckOptions, checked: CheckResult
) -> set[BaselineEntry]:
    """The entries that a check would have found if they still held. About the others it says nothing."""
    unread = {error.path for error in checked.errors}
    # A team's rule that is not loaded has found nothing, and so has fixed nothing.
    ran = {rule.id for rule in all_rules().values() if rule.check or not rule.file}
    in_view = {
        entry
        for entry in unfound
        if (file := entry.schema.partition("::")[0]) not in unread
        and entry.rule in ran
        and (request.covers(file) or entry.schema in request.paths)
    }
    judged = {
        schema_id: {("", ""), *((one.target, options.via or "") for one in sent)}
        for schema_id, sent in checked.deliveries.items()
    }
    gone = {entry.schema for entry in in_view} - judged.keys()
    if request.scope is not Scope.EVERYTHING:
        gone -= {schema.id for schema in declared(project, gone)}
    fixed = {one for one in in_view if one.schema in gone or (one.target, one.via) in judged.get(one.schema, ())}
    return fixed - _found_for_other_targets(fixed, {entry.target for entry in unfound}, project, options, checked)


def _found_for_other_targets(
    entries: set[BaselineEntry], targets: set[str], project: Project, options: CheckOptions, checked: CheckResult
) -> set[BaselineEntry]:
    """An entry that names no target can still depend on one, as on the order in which it writes keys."""
    ids = {entry.schema for entry in entries if not entry.target}
    schemas = [schema for schema in checked.schemas if schema.id in ids]
    catalog = Catalog(project.tree, project.config.profiles)
    runs: list[tuple[str, ...]] = [(), *((name,) for name in sorted(targets) if name and catalog.find(name))]
    others = (replace(options, targets=run) for run in runs if schemas and run != options.targets)
    found = (finding for other in others for finding in check(project, schemas, other).findings if not finding.target)
    return entries_for(found)
