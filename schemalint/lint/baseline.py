"""The baseline: findings that a team has accepted for now. Entries hold no line numbers, so they survive edits."""

import json
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from schemalint.errors import SchemalintError, unreadable_version
from schemalint.lint.finding import CheckResult, Finding
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.result import Result
from schemalint.sources.documents.json_text import parse_json
from schemalint.tree.writing import write_text

FORMAT_VERSION = 1


class BaselineEntry(NamedTuple):
    schema: str
    pointer: str
    rule: str
    target: str = ""
    keyword: str = ""


@dataclass(frozen=True, kw_only=True)
class BaselineResult(Result):
    command: ClassVar[str] = "baseline"

    path: str = ""
    recorded: int = 0
    added: int = 0
    removed: int = 0


def baseline_key(finding: Finding) -> BaselineEntry:
    return BaselineEntry(finding.schema, finding.pointer, finding.rule, finding.target or "", finding.keyword or "")


def read_baseline(project: Project) -> set[BaselineEntry]:
    path = project.config.baseline
    if not project.tree.is_file(path):
        return set()
    stored = parse_json(project.tree.read_text(path), path)
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise SchemalintError(unreadable_version("baseline format", version), path)
    try:
        entries = {BaselineEntry(**entry) for entry in stored["findings"]}
        if version == FORMAT_VERSION and all(isinstance(value, str) for entry in entries for value in entry):
            return entries
    except (KeyError, TypeError):
        pass
    raise SchemalintError("not a baseline file; delete it and run `schemalint baseline`", path)


def update_baseline(project: Project, request: Request, checked: CheckResult, *, prune: bool = False) -> BaselineResult:
    """Record the findings of a check that ignored the baseline. With `prune`, only drop the entries that are fixed.

    Entries for files that were not checked, or could not be read, are kept.
    """
    path = project.config.baseline
    if not project.tree.holds(path):
        raise SchemalintError(f"the baseline `{path}` lies outside the project", project.config_path)
    before = read_baseline(project)
    unread = {error.path for error in checked.errors}
    kept = {
        entry for entry in before if (file := entry.schema.partition("::")[0]) in unread or not request.covers(file)
    }
    # A faulty suppression is repaired, not accepted.
    current = {baseline_key(finding) for finding in checked.findings if not finding.rule.endswith("-suppression")}
    after = kept | (current & before if prune else current)
    if after != before:
        write_text(project.tree, path, _serialise(after))
    return BaselineResult(
        tree=project.tree,
        errors=checked.errors,
        path=path,
        recorded=len(after),
        added=len(after - before),
        removed=len(before - after),
    )


def _serialise(entries: set[BaselineEntry]) -> str:
    """One entry to a line, so that two branches merge."""
    rows = (
        json.dumps({key: value for key, value in entry._asdict().items() if value or key == "pointer"})
        for entry in sorted(entries)
    )
    body = ",".join(f"\n    {row}" for row in rows)
    return f'{{\n  "format_version": {FORMAT_VERSION},\n  "findings": [{body}\n  ]\n}}\n'
