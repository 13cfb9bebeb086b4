"""Work out everything that a verification needs, so that bad input is reported before a model loads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from schemalint.config.verify import VerifySettings
from schemalint.contracts.cases import Case
from schemalint.contracts.inputs import Input
from schemalint.diff.compare import Comparer
from schemalint.diff.kinds import Kind
from schemalint.errors import SchemalintError
from schemalint.meaning import words_for
from schemalint.project import Project
from schemalint.schema import Location, Schema
from schemalint.schema.dialects import with_nullable
from schemalint.schema.pointer import Json
from schemalint.schema.referee import CannotValidate, Referee
from schemalint.schema.validation import metaschema_problems
from schemalint.targets.delivery import Delivery, Planner
from schemalint.verify.attainable import Place, check_attainable
from schemalint.verify.field_settings import settings_for
from schemalint.verify.labels import Label, read_label
from schemalint.verify.model import DerivedCase
from schemalint.verify.shots import Inexpressible, worked_answer
from schemalint.verify.slots import Renames, Scorer, Slot, SlotBuilder
from schemalint.verify.variants import Variant


@dataclass
class Trial:
    """One version, with the cases that are for it. `document` is the schema as the target gets it."""

    variant: Variant
    delivery: Delivery | None
    document: Json
    root: Slot
    cases: list[Case] = field(default_factory=list)
    labels: dict[Case, Label] = field(default_factory=dict)
    # Each worked example's input and answer, by its id.
    shots: dict[str, tuple[Input, Json]] = field(default_factory=dict)
    shots_offered: int = 0
    derived: list[DerivedCase] = field(default_factory=list)

    @property
    def target(self) -> str | None:
        return self.delivery.target if self.delivery else None

    @property
    def strict(self) -> bool | None:
        """Whether the application's call asks for a strict mask. None where no call is known."""
        delivery = self.delivery
        if delivery and delivery.send and delivery.send.call:
            return delivery.is_enforced and delivery.strict is not False and not delivery.may_fall_back
        stated = (send.route.strict for send in self.variant.schema.sends if send.route.strict is not None)
        return next(stated, None)

    @cached_property
    def place(self) -> Place:
        return self.root, Referee(self.document)

    @cached_property
    def _referee(self) -> Referee:
        return Referee(with_nullable(self.variant.schema.document), formats=True)

    def validate(self, value: Json) -> tuple[bool | None, str | None]:
        """Against the schema as declared, which is what the reading program holds an output to."""
        try:
            errors = self._referee.errors(value, limit=1)
        except CannotValidate as error:
            return None, f"cannot be validated: {error}"
        return not errors, next((f"{error.json_path}: {error.message[:200]}" for error in errors), None)

    @cached_property
    def _pointers(self) -> dict[str, str]:
        return {declared.path: declared.pointer for declared in self.variant.schema.outline.fields}

    def pointer(self, slot: Slot) -> str:
        """Where a field is in the schema as declared."""
        return self._pointers.get(slot.own_path.removeprefix("$"), slot.nodes[0].pointer)

    def locate(self, slot: Slot) -> Location:
        return self.variant.schema.locate(self.pointer(slot))


@dataclass(frozen=True)
class Preparer:
    project: Project
    settings: VerifySettings
    planner: Planner
    scorers: Mapping[str, Scorer] = field(default_factory=dict)

    def trials(self, variants: Sequence[Variant], cases: Sequence[Case]) -> list[Trial]:
        trials: list[Trial] = []
        for variant in reversed(variants):
            trials.insert(0, self._trial(variant, variants[-1].schema, trials[0] if trials else None))
        for case in cases:
            if claimed := [trial for trial in reversed(trials) if trial.variant.is_claimed_by(case)]:
                # A case that is tied to some versions speaks their language first.
                label = read_label(case, [trial.root for trial in (*claimed, *reversed(trials))])
                check_attainable(case, label, [trial.place for trial in claimed])
                for trial in claimed:
                    _add_case(trial, case, label)
        if self.settings.shared_shots:
            shared = set.intersection(*(set(trial.shots) for trial in trials))
            for trial in trials:
                trial.shots = {case_id: shot for case_id, shot in trial.shots.items() if case_id in shared}
        return trials

    def _trial(self, variant: Variant, newest: Schema, newer: Trial | None) -> Trial:
        schema = variant.schema
        if problem := next(iter(metaschema_problems(schema.document)), None):
            where = f"version `{variant.label}` is not a valid schema at `{problem.pointer or '/'}`"
            raise SchemalintError(f"{where}: {problem.message}", newest.path)
        delivery = next(iter(self.planner.deliveries(schema)), None)
        document = with_nullable(delivery.ordered_document if delivery else schema.document)
        renames = self._renames(schema, newer.variant.schema) if newer and not newer.variant.fixes else Renames()
        builder = SlotBuilder(
            words_for(self.project.config), settings_for(newest, self.settings), renames, self.scorers
        )
        return Trial(variant, delivery, document, builder.build(document, newer.root if newer else None))

    def _renames(self, old: Schema, new: Schema) -> Renames:
        changes = Comparer(self.project.config).compare(old, new).changes
        kinds = (Kind.FIELD_RENAMED, Kind.ENUM_VALUE_RENAMED)
        return Renames(*(tuple((c.old, c.new) for c in changes if c.kind is kind) for kind in kinds))


def _add_case(trial: Trial, case: Case, label: Label) -> None:
    if not case.shot:
        trial.cases.append(case)
        trial.labels[case] = label
        return
    trial.shots_offered += 1
    try:
        answer = worked_answer(label, trial.root)
    except Inexpressible:
        return
    if trial.validate(answer)[0] is not False:
        trial.shots[case.id] = (case.input, answer)
