"""Say in descriptions when to use the null or the label that a fix has allowed. A model seldom uses one unasked."""

from schemalint.languages.editing.patch import Declined
from schemalint.lint.finding import Finding
from schemalint.lint.fixes.attempt import Attempt, compatible
from schemalint.lint.fixes.draft import Draft
from schemalint.lint.fixes.recheck import harms
from schemalint.schema.repair import Describe


def write_hints(draft: Draft, hints: dict[Finding, Describe]) -> tuple[Draft, dict[Finding, str]]:
    """The draft with those that can be written, and why each of the others cannot."""
    failed: dict[Finding, str] = {}
    homes = {draft.checked[finding.schema].path for finding in hints}
    while True:
        draft.load(homes)
        attempts = []
        for finding, hint in hints.items():
            try:
                if finding not in failed and not _is_written(draft, finding, hint):
                    attempts.append(_attempt(draft, finding, hint))
            except Declined as declined:
                failed[finding] = str(declined)
        if not (batch := compatible(attempts)):
            return draft, failed
        edited = draft.edited(edit for attempt in batch for edit in attempt.patch.edits)
        edited.load(homes)
        harmed = {name: _harm(name, draft, edited) for name in {attempt.finding.schema for attempt in batch}}
        refused = {one.finding: why for one in batch if (why := harmed[one.finding.schema])} or {
            one.finding: "the edit would not reach the description"
            for one in batch
            if not _is_written(edited, one.finding, hints[one.finding])
        }
        failed |= refused
        draft = draft if refused else edited


def _attempt(draft: Draft, finding: Finding, hint: Describe) -> Attempt:
    patch = draft.project.patch(draft.contexts[finding.schema].schema, hint)
    # The files that a fix has edited are known to be the user's to edit.
    if patch.hazard or not all(edit.path in draft.texts for edit in patch.edits):
        raise Declined(patch.hazard or "the description is in another file")
    return Attempt(finding, [hint], "describe", patch)


def _is_written(draft: Draft, finding: Finding, hint: Describe) -> bool:
    node = draft.contexts[finding.schema].outline.at(hint.pointer)
    return node is not None and hint.sentence in node.description


def _harm(schema_id: str, before: Draft, after: Draft) -> str:
    edited = after.contexts.get(schema_id)
    if edited is None or len(edited.schema.unknowns) > len(before.contexts[schema_id].schema.unknowns):
        return "the edited schema could no longer be read in full"
    return next((reason for reason, _ in harms(schema_id, before, after)), "")
