"""Bring the entries of a format-1 baseline up to date: they name only a place, and some by a former id."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from schemalint.discovery.model import Scope
from schemalint.errors import SchemalintError
from schemalint.lint.baseline import BaselineEntry, baseline_text, entries_for, place_of
from schemalint.lint.finding import Finding
from schemalint.project import Project
from schemalint.schema import Schema
from schemalint.tree.git import GitTree, Repository

Check = Callable[[Project, Sequence[Schema]], Iterable[Finding]]


def under_current_ids(entries: set[BaselineEntry], schemas: Sequence[Schema]) -> set[BaselineEntry]:
    """An entry under a former id stays too, for schemas that this run does not see, until it is pruned."""
    heirs = [schema for schema in schemas if schema.former_id]
    return entries | {one._replace(schema=heir.id) for heir in heirs for one in entries if one.schema == heir.former_id}


def migrated(
    entries: set[BaselineEntry], findings: Sequence[Finding], project: Project, check: Check
) -> set[BaselineEntry]:
    """Such an entry accepts what was at fault there when the baseline was committed or, without git, what is now."""
    vague = {place for finding in findings if finding.subjects and (place := place_of(finding)) in entries}
    if not vague:
        return entries
    then = [one for one in _when_committed(project, {place.schema for place in vague}, check) if place_of(one) in vague]
    undated = vague.difference(map(place_of, then))
    return (entries - vague) | entries_for([*then, *(one for one in findings if place_of(one) in undated)])


def declared(project: Project, ids: set[str]) -> list[Schema]:
    """Those of these schemas that the project still holds, whether or not they are traced to a model call."""
    paths = sorted({schema_id.partition("::")[0] for schema_id in ids})
    files = [path for path in paths if project.tree.holds(path) and project.tree.is_file(path)]
    return [schema for schema in project.discover(files, Scope.EVERYTHING).schemas if schema.id in ids] if files else []


def _when_committed(project: Project, ids: set[str], check: Check) -> Iterable[Finding]:
    with suppress(SchemalintError):
        repository = Repository.around(project.tree.root)
        path = repository.path_of(project.tree.root / project.config.baseline)
        if commit := repository.last_commit_to(path):
            past = project.over(GitTree.at(project.tree, repository, commit))
            if baseline_text(past) == baseline_text(project):
                return check(past, declared(past, ids))
    return ()
