"""Work through the repairs of some findings in memory.

All the fixes that do not overlap are tried at once, so the files are read again a few times and not once for each fix.
Where it is unclear which of several did harm, they are halved until it is clear.
"""

from collections.abc import Sequence

from schemalint.languages.editing.patch import Declined
from schemalint.lint.finding import Finding
from schemalint.lint.fixes.attempt import Attempt, compatible
from schemalint.lint.fixes.draft import Draft
from schemalint.lint.fixes.hints import write_hints
from schemalint.lint.fixes.outcome import Fix, Status
from schemalint.lint.fixes.recheck import Objection, objections, remains
from schemalint.records import replace
from schemalint.schema import Location
from schemalint.schema.pointer import lineage
from schemalint.schema.repair import MoveField, hint_of
from schemalint.tree.base import is_skipped_folder


class Fixer:
    def __init__(self, draft: Draft, named: Sequence[str], *, unsafe: bool) -> None:
        self.draft = draft
        self.fixes: dict[Finding, Fix] = {}
        self._unsafe = unsafe
        self._named = {path.partition("::")[0] for path in named}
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
        self._look_for_onlookers()
        while self._pending:
            self.draft.load({homes[attempt.finding.schema] for attempt in self._pending})
            # Plain moves go first and alone, since only then must the schemas read back the same.
            turn = [attempt for attempt in self._pending if attempt.only_reorders] or list(self._pending)
            if batch := compatible([attempt for attempt in turn if self._prepare(attempt)]):
                self._try(batch)
        self._write_hints()

    def _write_hints(self) -> None:
        fixed = (finding for finding, fix in self.fixes.items() if fix.status == "fixed")
        hints = {finding: hint for finding in fixed if (hint := hint_of(finding.repair))}
        self.draft, failed = write_hints(self.draft, hints)
        for finding, hint in hints.items():
            fix = self.fixes[finding]
            if why := failed.get(finding):
                left = finding.location, f'tell the model "{hint.sentence}" ({why})'
                self.fixes[finding] = replace(fix, by_hand=(*fix.by_hand, left))
            else:
                self.fixes[finding] = replace(fix, action=f"{fix.action}, and say when in its description")

    def _look_for_onlookers(self) -> None:
        moves = [(one, one.repairs[0]) for one in self._pending if isinstance(one.repairs[0], MoveField)]
        if not moves:
            return
        from schemalint.lint.fixes.order.hazards import OrderHazards

        hazards = OrderHazards(self.draft.project.tree)
        # An object that several schemas share is edited once, so what sees it through one of them counts for all.
        seen: dict[Location, str] = {}
        for attempt, move in moves:
            at, schema = attempt.finding.location, self.draft.contexts[attempt.finding.schema].schema
            seen[at] = seen.get(at) or hazards.of(schema, move)
        for attempt, _ in moves:
            attempt.onlooker = seen[attempt.finding.location]

    def _settle(self, attempt: Attempt, status: Status, reason: str) -> None:
        self.fixes[attempt.finding] = Fix(attempt.finding, status, attempt.action, reason, attempt.finding.by_hand)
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
            for path in sorted(attempt.paths):
                self._require_editable(path)
        except Declined as declined:
            self._fail(attempt, str(declined))
            return False
        if attempt.risk and not self._unsafe:
            self._settle(attempt, "unsafe", attempt.risk)
        return attempt in self._pending

    def _require_editable(self, path: str) -> None:
        """A `$ref` or an import can lead to a file that is not the user's to fix, unless they name it."""
        project = self.draft.project
        shown = project.tree.display(path)
        if path.startswith(project.config.contracts.strip("/") + "/"):
            raise Declined(f"`{shown}` is a recorded version, which must stay as it was released")
        is_installed = any(map(is_skipped_folder, path.split("/")[:-1]))
        barred = [at for at in lineage(path) if any(map(is_skipped_folder, at.split("/")))] if is_installed else [path]
        if (is_installed or project.is_excluded(path)) and self._named.isdisjoint(barred):
            raise Declined(f"`{shown}` is {'installed' if is_installed else 'excluded'}; name the file to fix it")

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
            if not first_half:
                for attempt in self._bound_to_fail(objection):
                    answered.add(attempt)
                    self._fail(attempt, objection.reason)
                continue
            second_half = set(objection.suspects) - first_half
            for attempt in objection.suspects:
                attempt.apart_from |= second_half if attempt in first_half else first_half

    def _bound_to_fail(self, objection: Objection) -> list[Attempt]:
        """Once one fix passes a limit, so would each of its kind, and to try them all would cost a trial each."""
        if not objection.is_overall or objection.suspects[0].only_reorders:
            return objection.suspects
        kinds = set(map(self._kind, objection.suspects))
        return [attempt for attempt in self._pending if self._kind(attempt) in kinds]

    def _kind(self, attempt: Attempt) -> tuple[object, ...]:
        repair, schema_id = attempt.repairs[0], attempt.finding.schema
        node = self.draft.contexts[schema_id].outline.at(repair.pointer)
        is_union = node and (len(node.types) > 1 or len(node.branches) > 1)
        return (
            schema_id,
            type(repair),
            getattr(repair, "spelling", None),
            is_union,
            remains(attempt.finding, self.draft),
        )
