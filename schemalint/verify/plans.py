"""Decode one schema's versions with one model: the cases as given, and those derived from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from schemalint.config.verify import VerifySettings
from schemalint.contracts.cases import Case
from schemalint.records import replace
from schemalint.verify.decoding.cached import CachedDecoder
from schemalint.verify.decoding.request import UnusableSchema
from schemalint.verify.derived.deriving import add_derived, derive, has_labels
from schemalint.verify.derived.examples import offered, with_examples
from schemalint.verify.derived.withholding import withheld
from schemalint.verify.generating import Questions, generate
from schemalint.verify.masks import has_free_whitespace
from schemalint.verify.measuring import measure
from schemalint.verify.model import DerivedCase, Output, Run, display_name
from schemalint.verify.planning import Trial
from schemalint.verify.prompting.template import Template
from schemalint.verify.setups import Setup


@dataclass(eq=False)
class Plan:
    trials: list[Trial]
    # Every version that cases and settings may speak of, measured or not.
    known: list[Trial]
    warnings: tuple[str, ...]
    # For each trial, when they were recorded and need no decoding.
    outputs: list[list[Output]] = field(default_factory=list)
    # For each prompt that is compared, that of each trial.
    templates: list[list[Template]] = field(default_factory=list)
    # A row for each trial, as far as it has been decoded.
    grid: list[list[Run]] = field(default_factory=list)
    # The newest version with derived worked examples, and those.
    taught: Run | None = None
    examples: Sequence[Case] = ()


@dataclass(frozen=True)
class PlanDecoder:
    plan: Plan
    decoder: CachedDecoder
    settings: VerifySettings
    traced: Sequence[str]

    def add_columns(self, setups: Sequence[Setup]) -> None:
        """The first model, prompt and mode decide the derived cases, so that another costs only itself."""
        plan = self.plan
        if not plan.grid:
            plan.grid = [[run] for run in self._first_column(setups[0])]
            setups = setups[1:]
        for setup in setups:
            for index, row in enumerate(plan.grid):
                row.append(self._run(index, setup))

    def _first_column(self, setup: Setup) -> list[Run]:
        plan, indexes = self.plan, range(len(self.plan.trials))
        runs = [self._run(index, setup) for index in indexes]
        if not self.settings.derive or has_labels(plan.trials):
            return runs
        add_derived(plan.trials, derive(plan.trials, runs))
        # From the last, whose prefix the model still holds. The decoder remembers the outputs that it has given.
        runs = [self._run(index, setup) for index in reversed(indexes)][::-1]
        base = 0 if plan.trials[-1].variant.fixes else max(len(runs) - 2, 0)
        plan.examples = offered(plan.trials[base], plan.trials[-1], plan.templates[setup.prompt][-1], runs[-1])
        if plan.examples:
            plan.taught = replace(self._run(-1, setup, plan.examples), is_taught=True)
        return runs

    def _run(self, index: int, setup: Setup, examples: Sequence[Case] = ()) -> Run:
        trials, model = self.plan.trials, self.decoder.decoder.info
        trial, schema = trials[index], trials[-1].variant.schema
        label = setup.label(trial.variant.label, len(trials) == 1)
        if examples:
            trial, label = with_examples(trial, list(examples)), f"{label} + examples"
        template = self.plan.templates[setup.prompt][index]
        questions = Questions(trial, template, self.settings, self.traced, model.source != "local")
        title = f"{display_name(schema)} ({label})"
        try:
            outputs = [one for batch in _batches(questions) for one in generate(batch, setup.mode, self.decoder, title)]
        except UnusableSchema as error:
            raise UnusableSchema(f"version `{trial.variant.label}`: {error}", schema.path) from None
        run = replace(measure(trial, setup.mode, label, outputs), model=model, prompt=template.origin)
        if setup.mode != "unmasked" and not questions.is_served:
            run = replace(run, whitespace="free" if has_free_whitespace(trial, self.settings) else "fixed")
        return run


def _batches(questions: Questions) -> list[Questions]:
    """Cases that have the same schema and prompt go together, since they share a prefix."""

    def lacking(case: DerivedCase) -> tuple[str, str]:
        return case.field, case.withheld or ""

    trial = questions.trial
    removed = [case for case in trial.derived if case.withheld is None]
    batches = [replace(questions, trial=replace(trial, cases=[*trial.cases, *removed]))]
    others = sorted((case for case in trial.derived if case.withheld is not None), key=lacking)
    for (path, label), cases in groupby(others, lacking):
        if any(slot.path == path for slot in trial.root.fields()):
            narrowed, rewrite = withheld(trial, path, label)
            batches.append(replace(questions, trial=replace(narrowed, cases=list(cases)), rewrite=rewrite))
    return batches
