"""Work through the repairs of some findings in memory.

All the fixes that do not overlap are tried at once, so the files are read again a few times and not once for each fix.
Where it is unclear which of several did harm, they are halved until it is clear.
"""

from collections.abc import Sequence

from schemalint.languages.editing.patch import Declined
from schemalint.lint.finding import Finding
from schemalint.lint.fixes.attempt import Attempt, compatible
from schemalint.lint.fixes.draft import Draft
from schemalint.lint.fixes.outcome import Fix, Status
from schemalint.lint.fixes.recheck import Objection, objections, remains


class Fixer:
    def __init__(self, draft: Draft, *, unsafe: bool) -> None:
        self.draft = draft
        self.fixes: dict[Finding, Fix] = {}
        self._unsafe = unsafe
        self._pending: dict[Attempt, None] = {}

    def run(self, findings: Sequence[Finding]) -> None:
        homes = {schema.id: schema.path for schema in self.draft.checked.values()}
        self.draft.load({homes[finding.schema] for finding in findings})
        for finding in findings:
            context = self.draft.contexts.get(finding.schema)
            if finding.repair and context and remains(finding, self.draft):
                self._pending[Attempt.of(finding, finding.repair, context)] = None
            else:
                reason = "the source does not show it: the schema is built when the code runs"
                self.fixes[finding] = Fix(finding, "declined", f"repair `{finding.field}`", reason)
        while self._pending:
            self.draft.load({homes[attempt.finding.schema] for attempt in self._pending})
            if batch := compatible([attempt for attempt in list(self._pending) if self._prepare(attempt)]):
                self._try(batch)

    def _settle(self, attempt: Attempt, status: Status, reason: str) -> None:
        self.fixes[attempt.finding] = Fix(attempt.finding, status, attempt.action, reason)
        del self._pending[attempt]

    def _prepare(self, attempt: Attempt) -> bool:
        """Work out the edits against the current text. False when there is nothing to try."""
        if not remains(attempt.finding, self.draft):
            # Another finding's fix was to the same class or enum.
            self._settle(attempt, "fixed", attempt.risk)
            return False
        schema = self.draft.contexts[attempt.finding.schema].schema
        try:
            attempt.patch = self.draft.project.patch(schema, attempt.repairs[0])
        except Declined as declined:
            self._fail(attempt, str(declined))
            return False
        if attempt.risk and not self._unsafe:
            self._settle(attempt, "unsafe", attempt.risk)
        return attempt in self._pending

    def _fail(self, attempt: Attempt, reason: str) -> None:
        attempt.failure = attempt.failure or reason
        del attempt.repairs[0]
        if not attempt.repairs:
            self._settle(attempt, "declined", attempt.failure)

    def _try(self, batch: list[Attempt]) -> None:
        edited = self.draft.edited(edit for attempt in batch for edit in attempt.patch.edits)
        if raised := list(objections(batch, self.draft, edited)):
            self._answer(raised)
            return
        self.draft = edited
        for attempt in batch:
            self._settle(attempt, "fixed", attempt.risk)

    def _answer(self, raised: list[Objection]) -> None:
        answered: set[Attempt] = set()
        for objection in sorted(raised, key=lambda objection: len(objection.suspects)):
            if not answered.isdisjoint(objection.suspects):
                continue
            answered.update(objection.suspects)
            patches = list(dict.fromkeys(attempt.patch for attempt in objection.suspects))
            early = set(patches[: len(patches) // 2])
            first_half = {attempt for attempt in objection.suspects if attempt.patch in early}
            for attempt in objection.suspects:
                if not first_half:
                    self._fail(attempt, objection.reason)
                elif attempt in first_half:
                    attempt.apart_from.update(other for other in objection.suspects if other not in first_half)
                else:
                    attempt.apart_from |= first_half
