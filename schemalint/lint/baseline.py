"""The baseline: findings that a team has accepted for now. Entries hold no line numbers, so they survive edits."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from schemalint.errors import SchemalintError, unreadable_version
from schemalint.languages.documents.json_text import parse_json
from schemalint.lint.finding import Finding
from schemalint.project import Project
from schemalint.records import replace
from schemalint.tree.conflicts import refuse_conflict
from schemalint.wording import listing

FORMAT_VERSION = 2


class BaselineEntry(NamedTuple):
    """`subject` is what is at fault, where one finding can speak of several things.

    `via` is the `--via` of the run that recorded it: only such a run can tell that it is fixed. Format 1 has neither.
    """

    schema: str
    pointer: str
    rule: str
    target: str = ""
    keyword: str = ""
    subject: str = ""
    via: str = ""


def place_of(finding: Finding) -> BaselineEntry:
    return BaselineEntry(finding.schema, finding.pointer, finding.rule, finding.target or "", finding.keyword or "")


def _parts(finding: Finding) -> dict[str, BaselineEntry]:
    """The entry for each keyword or subject of a finding that speaks of several."""
    place = place_of(finding)
    by_keyword = {keyword: place._replace(keyword=keyword) for keyword in finding.keywords}
    return by_keyword or {subject: place._replace(subject=subject) for subject in finding.subjects or ("",)}


def entries_for(findings: Iterable[Finding]) -> set[BaselineEntry]:
    return {entry for finding in findings for entry in _parts(finding).values()}


def not_accepted(findings: Iterable[Finding], accepted: set[BaselineEntry]) -> Iterator[Finding]:
    """A finding stays for as long as one of its keywords or subjects is new."""
    accepted = {entry._replace(via="") for entry in accepted}
    for finding in findings:
        if not finding.keywords and place_of(finding) in accepted:
            continue
        parts = _parts(finding)
        new = [name for name, entry in parts.items() if entry not in accepted]
        if len(new) == len(parts):
            yield finding
        elif new:
            names = listing([f"`{subject}`" for subject in new])
            yield replace(finding, message=f"{finding.message} (not in the baseline: {names})")


def baseline_text(project: Project) -> str | None:
    path = project.config.baseline
    return project.tree.read_text(path) if project.tree.is_file(path) else None


def read_baseline(project: Project) -> set[BaselineEntry]:
    text = baseline_text(project)
    return set() if text is None else parse_baseline(text, project.config.baseline)


def parse_baseline(text: str, path: str) -> set[BaselineEntry]:
    refuse_conflict(text, path, "`schemalint baseline --prune` resolves it")
    stored = parse_json(text, path)
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise SchemalintError(unreadable_version("baseline format", version), path)
    try:
        entries = {BaselineEntry(**entry) for entry in stored["findings"]}
        if version in (1, 2) and all(isinstance(value, str) for entry in entries for value in entry):
            return entries
    except (KeyError, TypeError):
        pass
    raise SchemalintError("not a baseline file; restore it from git, or delete it and run `schemalint baseline`", path)


def serialise(entries: set[BaselineEntry]) -> str:
    """One entry to a line, so that two branches merge, and in the oldest format that holds them."""
    rows = (
        json.dumps({key: value for key, value in entry._asdict().items() if value or key == "pointer"})
        for entry in sorted(entries)
    )
    body = ",".join(f"\n    {row}" for row in rows)
    version = FORMAT_VERSION if any(entry.subject or entry.via for entry in entries) else 1
    return f'{{\n  "format_version": {version},\n  "findings": [{body}\n  ]\n}}\n'
