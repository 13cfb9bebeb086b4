"""Compare a draft before and after some fixes: each must remove its finding, and none may do harm."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from schemalint.lint.finding import Finding
from schemalint.lint.fixes.attempt import Attempt
from schemalint.lint.fixes.draft import Draft, requests
from schemalint.lint.rule import Problem
from schemalint.schema import Schema
from schemalint.schema.pointer import Json, join, lineage
from schemalint.schema.repair import MoveField

_HARMS = ("invalid-schema", "unsatisfiable", "target-rejects", "target-ignores")


class Objection(Struct, frozen=True):
    """Something that went wrong, and the attempts of which at least one is to blame."""

    reason: str
    suspects: list[Attempt]
    # It is about the schema or the request as a whole, as a limit on its size is.
    is_overall: bool = False


def remains(finding: Finding, draft: Draft) -> bool:
    """A move must put its field ahead, and not just shift the finding to the next conclusion."""
    pointers = draft.faulted(finding.schema, finding.rule)
    return finding.pointer in pointers or (isinstance(finding.repair, MoveField) and finding.repair.pointer in pointers)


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
    by_place: dict[str, list[Attempt]] = {}
    for attempt in own:
        pointer = attempt.repairs[0].pointer
        by_place.setdefault(pointer.rsplit("/", 2)[0] if attempt.only_reorders else pointer, []).append(attempt)

    def at_fault(pointer: str) -> list[Attempt]:
        around = [place for place in lineage(pointer) if place in by_place]
        return by_place[max(around, key=len)] if around else suspects

    for pointer in _side_effects(before.contexts[schema_id].schema, edited.schema, suspects):
        yield Objection(f"the edit would also change `{pointer}`", at_fault(pointer))
    for reason, pointer in harms(schema_id, before, after):
        yield Objection(reason, at_fault(pointer), is_overall=not pointer)


def harms(schema_id: str, before: Draft, after: Draft) -> Iterator[tuple[str, str]]:
    """Each new fault that no fix may cause, with its pointer."""
    for rule_id in _HARMS:
        for problem in _introduced(before.problems(schema_id, rule_id), after.problems(schema_id, rule_id)):
            yield f"it would bring in {rule_id}: {problem.message}", problem.pointer


def _side_effects(old: Schema, new: Schema, attempts: list[Attempt]) -> list[str]:
    """A move changes order alone, and no fix to a schema that is written out changes any of its text."""
    if all(attempt.only_reorders for attempt in attempts):
        return sorted({pointer for pointer, _ in _leaves(old.document) ^ _leaves(new.document)})
    if not old.is_literal:
        return []
    kept = {value for _, value in _leaves(new.document)}
    return sorted(pointer for pointer, value in _leaves(old.document) if value[0] in "'\"" and value not in kept)


def _leaves(document: Json) -> set[tuple[str, str]]:
    """Each value with its pointer, so that two documents which differ in the order of their fields alone are equal."""
    found, pending = set(), [("", document)]
    for pointer, value in pending:
        if isinstance(value, dict) and value:
            pending += [(join(pointer, key), inner) for key, inner in value.items()]
        elif isinstance(value, list) and value:
            is_set = pointer.endswith(("/required", "/propertyOrdering"))
            pending += [(pointer if is_set else join(pointer, index), inner) for index, inner in enumerate(value)]
        else:
            found.add((pointer, repr(value)))
    return found


def _introduced(old: list[Problem], new: list[Problem]) -> list[Problem]:
    """Counted by kind, since an old problem has a new pointer once its node is wrapped in a union."""
    grown = Counter((p.target, p.keyword) for p in new) - Counter((p.target, p.keyword) for p in old)
    known = {(p.pointer, p.target, p.keyword) for p in old}
    of_grown_kind = [p for p in new if (p.target, p.keyword) in grown]
    return [p for p in of_grown_kind if (p.pointer, p.target, p.keyword) not in known] or of_grown_kind
