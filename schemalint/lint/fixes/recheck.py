"""Compare a draft before and after some fixes: each must remove its finding, and none may do harm."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from schemalint.lint.finding import Finding
from schemalint.lint.fixes.attempt import Attempt
from schemalint.lint.fixes.draft import Draft, requests
from schemalint.lint.rule import Problem
from schemalint.schema import Schema
from schemalint.schema.pointer import is_within
from schemalint.schema.repair import MoveField

_HARMS = ("invalid-schema", "unsatisfiable", "target-rejects", "target-ignores")


@dataclass(frozen=True)
class Objection:
    """Something that went wrong, and the attempts of which at least one is to blame."""

    reason: str
    suspects: list[Attempt]


def remains(finding: Finding, draft: Draft) -> bool:
    """A move must cure its whole object, and not just shift the finding to the next field."""
    place = finding.pointer.rpartition("/")[0] if isinstance(finding.repair, MoveField) else None
    return any(
        problem.pointer == finding.pointer or problem.pointer.rpartition("/")[0] == place
        for problem in draft.problems(finding.schema, finding.rule)
    )


def objections(batch: list[Attempt], before: Draft, after: Draft) -> Iterator[Objection]:
    edited = {path for attempt in batch for path in attempt.paths}
    before.load(edited)
    by_tie: dict[str, list[Attempt]] = {}
    for attempt in batch:
        schema = before.contexts[attempt.finding.schema].schema
        for tie in {*attempt.paths, schema.path, *requests(schema)}:
            by_tie.setdefault(tie, []).append(attempt)
    touched = {
        schema_id: suspects
        for schema_id, context in before.contexts.items()
        if (suspects := [attempt for tie in _ties(context.schema) for attempt in by_tie.get(tie, ())])
    }
    files = edited | {before.contexts[schema_id].schema.path for schema_id in touched}
    before.load(files)
    after.load(files)
    for error in sorted(after.errors):
        if not any(known.path == error.path for known in before.errors):
            yield Objection(f"the edited file could not be read: {error.message}", by_tie.get(error.path, batch))
    for schema_id, suspects in touched.items():
        yield from _about_schema(schema_id, list(dict.fromkeys(suspects)), before, after)


def _ties(schema: Schema) -> list[str]:
    """The files and the requests through which a fix can reach a schema."""
    return sorted({schema.path, *(part.path for part in schema.parts), *requests(schema)})


def _about_schema(schema_id: str, suspects: list[Attempt], before: Draft, after: Draft) -> Iterator[Objection]:
    edited = after.contexts.get(schema_id)
    if edited is None or len(edited.schema.unknowns) > len(before.contexts[schema_id].schema.unknowns):
        yield Objection("the edited schema could no longer be read in full", suspects)
        return
    own = [attempt for attempt in suspects if attempt.finding.schema == schema_id]
    for attempt in own:
        if remains(attempt.finding, after):
            yield Objection("the finding would remain after the edit", [attempt])
    for rule_id in _HARMS:
        for problem in _introduced(before.problems(schema_id, rule_id), after.problems(schema_id, rule_id)):
            at_fault = [attempt for attempt in own if is_within(problem.pointer, attempt.repairs[0].pointer)]
            yield Objection(f"it would bring in {rule_id}: {problem.message}", at_fault or suspects)


def _introduced(old: list[Problem], new: list[Problem]) -> list[Problem]:
    """Counted by kind, since an old problem has a new pointer once its node is wrapped in a union."""
    grown = Counter((p.target, p.keyword) for p in new) - Counter((p.target, p.keyword) for p in old)
    known = {(p.pointer, p.target, p.keyword) for p in old}
    of_grown_kind = [p for p in new if (p.target, p.keyword) in grown]
    return [p for p in of_grown_kind if (p.pointer, p.target, p.keyword) not in known] or of_grown_kind
