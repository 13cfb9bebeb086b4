"""Match findings with the comments and config entries that suppress them, and find those that match nothing."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from schemalint.config.lint import Suppression
from schemalint.errors import SchemalintError
from schemalint.languages.comments import LEFT_BEHIND, IgnoreComment, ignore_comments
from schemalint.lint.context import Context
from schemalint.lint.finding import Finding
from schemalint.lint.registry import all_rules
from schemalint.lint.runner import Harvest, run_rules
from schemalint.lint.selection import Selection, expand
from schemalint.project import Project
from schemalint.schema import Location, Schema
from schemalint.schema.pointer import is_within, lineage

_STALE, _INVALID = "stale-suppression", "invalid-suppression"
_FORM = "write `schemalint: ignore[rule-id] the reason`"


class Suppressions:
    def __init__(self, project: Project, contexts: Sequence[Context], selection: Selection) -> None:
        self._project = project
        self._selection = selection
        self._contexts = {context.schema.id: context for context in contexts}
        self._used: set[tuple[IgnoreComment | Suppression, str]] = set()
        self._comments: dict[str, list[IgnoreComment]] = {}
        # The checked schemas that each comment could speak of.
        self._subjects: dict[IgnoreComment, list[Context]] = {}
        for context in contexts:
            for comment in self._comments_on(context.schema):
                self._subjects.setdefault(comment, []).append(context)

    def _comments_in(self, path: str) -> list[IgnoreComment]:
        if path not in self._comments:
            try:
                self._comments[path] = list(ignore_comments(self._project.tree.read_text(path), path))
            except SchemalintError:  # a schema that was handed over live may have no file
                self._comments[path] = []
        return self._comments[path]

    def _comments_on(self, schema: Schema) -> list[IgnoreComment]:
        paths = {schema.path, *(part.path for part in schema.parts), *(schema.locate(p).path for p in schema.inherited)}
        comments = [comment for path in sorted(paths) for comment in self._comments_in(path)]
        return _about(comments, schema, list(schema.outline.nodes)) if comments else []

    def covers(self, finding: Finding) -> bool:
        """Also remembers which suppressions did the covering."""
        entries = self._project.config.suppress
        if not (self._subjects or entries):
            return False
        schema = self._contexts[finding.schema].schema
        names = {finding.rule, all_rules()[finding.rule].family}
        paths = {finding.location.path, schema.locate(finding.pointer).path}
        nearby = [comment for path in paths for comment in self._comments_in(path)]
        comments = _about(nearby, schema, list(lineage(finding.shown_at or finding.pointer)))
        matched: set[tuple[IgnoreComment | Suppression, str]] = {
            *((comment, name) for comment in comments for name in names.intersection(comment.rules)),
            *((entry, entry.rule) for entry in entries if entry.rule in names and _selects(entry, finding, schema)),
        }
        self._used |= matched
        return bool(matched)

    def faults(self, is_whole_project: bool, targets_were_changed: bool) -> list[Finding]:
        """Suppressions that are malformed, or that provably suppress nothing. Call it after `covers`."""
        found = []
        for comment, contexts in self._subjects.items():
            problem = _malformation(comment)
            if problem:
                found.append(self._fault(_INVALID, problem, _FORM, comment.location, contexts[0].schema.id))
            for name in () if problem else _rules_of(comment):
                if self._is_stale(comment, name, contexts, targets_were_changed):
                    found.append(self._stale(name, comment.location, contexts[0].schema.id))
        for index, entry in enumerate(self._project.config.suppress):
            contexts = [context for context in self._contexts.values() if _names(entry, context.schema)]
            can_tell = is_whole_project or any(context.schema.id == entry.schema_id for context in contexts)
            if can_tell and self._is_stale(entry, entry.rule, contexts, targets_were_changed):
                found.append(self._stale(entry.rule, self._entry_location(index), entry.schema_id))
        return [finding for finding in found if finding]

    def _is_stale(
        self, suppression: IgnoreComment | Suppression, name: str, contexts: list[Context], targets_were_changed: bool
    ) -> bool:
        """It may be needed by a run with other flags, so it is tried against the most that its rules can report."""
        if (suppression, name) in self._used:
            return False
        rules = [all_rules()[rule_id] for rule_id in sorted(expand([name]))]
        has_usual_targets = not targets_were_changed and all(context.deliveries for context in contexts)
        if any(rule.check is None or (rule.family == "targets" and not has_usual_targets) for rule in rules):
            return False
        harvest = Harvest()
        for context in contexts:
            run_rules(rules, context.made_pedantic(), self._selection, harvest)
        for finding in harvest.findings:
            self.covers(finding)
        return (suppression, name) not in self._used and not harvest.errors

    def _stale(self, name: str, location: Location, schema_id: str) -> Finding | None:
        message = f"nothing here is reported by `{name}`, so this suppression would only hide a future fault"
        return self._fault(_STALE, message, "delete it", location, schema_id)

    def _fault(self, rule_id: str, message: str, advice: str, location: Location, schema_id: str) -> Finding | None:
        rule = all_rules()[rule_id]
        level = self._selection.level(rule, location.path)
        if level == "off" or rule not in self._selection.rules:
            return None
        return Finding(rule_id, level, message, advice, schema_id, location, "")

    def _entry_location(self, index: int) -> Location:
        path = self._project.config_path
        lines = self._project.tree.read_text(path).split("\n") if path else []
        headers = [number for number, line in enumerate(lines, 1) if re.match(r"\s*\[\[[\w.]*suppress\]\]", line)]
        if index >= len(headers):
            return Location(path)
        return Location(path, headers[index], 1, len(lines[headers[index] - 1]))


def _about(comments: list[IgnoreComment], schema: Schema, pointers: list[str]) -> list[IgnoreComment]:
    """The comments that are about the declaration of one of these nodes, or about its whole file."""
    places = {(place.path, place.line) for place in map(schema.locate, pointers if comments else ())}
    return [
        comment for comment in comments if comment.subject is None or (comment.location.path, comment.subject) in places
    ]


def _rules_of(comment: IgnoreComment) -> list[str]:
    return [name for name in comment.rules if name != LEFT_BEHIND]


def _malformation(comment: IgnoreComment) -> str | None:
    if not comment.rules:
        return "this comment names no rule, so it suppresses nothing"
    try:
        expand(_rules_of(comment))
    except SchemalintError as error:
        return str(error)
    return None if comment.reason else "this suppression gives no reason, so nobody can tell whether it still holds"


def _names(entry: Suppression, schema: Schema) -> bool:
    """An entry names a schema by its id or its path, or names a class nested in it."""
    ids = (
        schema.id,
        schema.former_id or schema.id,
        schema.path,
        *(f"{part.path}::{part.name}" for part in schema.parts),
    )
    return any(_is_match(schema_id, entry) for schema_id in ids)


def _is_match(schema_id: str, entry: Suppression) -> bool:
    return schema_id == entry.schema_id or fnmatchcase(schema_id, entry.schema_id)


def _selects(entry: Suppression, finding: Finding, schema: Schema) -> bool:
    return any(
        _selects_node(entry, pointer, schema) for pointer in (finding.pointer, finding.shown_at or finding.pointer)
    )


def _selects_node(entry: Suppression, pointer: str, schema: Schema) -> bool:
    owner = f"{schema.locate(pointer).path}::{schema.owner(pointer)}"
    ids = (schema.id, schema.former_id or schema.id, schema.path, owner)
    field = next(filter(None, map(schema.outline.field_at, lineage(pointer))), None)
    names = (schema.field_name(pointer), field.name, field.path) if field else ()
    return (
        any(_is_match(schema_id, entry) for schema_id in ids)
        and (entry.field is None or entry.field in names)
        and (entry.pointer is None or is_within(pointer, entry.pointer))
    )
