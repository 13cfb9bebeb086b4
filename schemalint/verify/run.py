"""The job behind `verify`: prepare each schema, get its outputs, measure them, and compare."""

import gc
from collections.abc import Iterator, Sequence
from itertools import chain

from schemalint.cache import Cache
from schemalint.contracts.cases import CASES_FILE
from schemalint.errors import Failure, SchemalintError, unknown_name
from schemalint.lint.options import CheckOptions
from schemalint.project import Project
from schemalint.records import replace
from schemalint.targets.delivery import Planner
from schemalint.verify.chains import chains
from schemalint.verify.concluding import Measured, conclude
from schemalint.verify.data.case_files import layout_for
from schemalint.verify.decoding.cached import CachedDecoder
from schemalint.verify.decoding.connection import base_url, is_openai
from schemalint.verify.decoding.function import FunctionDecoder, ModelFunction
from schemalint.verify.decoding.request import ModelInfo, UnusableSchema
from schemalint.verify.field_settings import SettingsCheck
from schemalint.verify.fixing import fixed_variants
from schemalint.verify.gaps import gaps
from schemalint.verify.logs import read_log
from schemalint.verify.measuring import measure
from schemalint.verify.model import Output, Run, VerifyResult
from schemalint.verify.options import VerifyOptions
from schemalint.verify.paths import opened, paths_as_typed
from schemalint.verify.planning import Preparer, Trial
from schemalint.verify.plans import Plan, PlanDecoder
from schemalint.verify.prompting.choosing import Chooser
from schemalint.verify.prompting.conversation import Conversation
from schemalint.verify.prompting.template import Template
from schemalint.verify.recorded import Matcher
from schemalint.verify.served import as_served
from schemalint.verify.setups import Setup, distinct_names
from schemalint.verify.subjects import Subject
from schemalint.verify.waste import findings


def verify(project: Project, subjects: Sequence[Subject], options: VerifyOptions | None = None) -> VerifyResult:
    """Raises `SchemalintError` for bad input, always before a model loads. Failed requests go into `errors`."""
    with paths_as_typed(project.tree):
        return _Job(project, options or VerifyOptions()).run(subjects)


def has_new_prompt(project: Project, subject: Subject, options: VerifyOptions) -> bool:
    """Whether the last two versions are asked in other words."""
    settings = options.over(project.config.verify)
    planner = Planner(project.tree, project.config, (options.target,) if options.target else (), options.via)
    trials = Preparer(project, settings, planner).trials(subject.variants[-2:], subject.cases or ())
    first, *others = Chooser(project, settings, trials).templates()
    return any(other != first for other in others)


class _Job:
    def __init__(self, project: Project, options: VerifyOptions) -> None:
        self._project = project
        self._options = options
        self._settings = options.over(project.config.verify, next(iter(options.models), None))
        options.check(self._settings)
        self._targets = (options.target,) if options.target else ()
        self._preparer = Preparer(
            project, self._settings, Planner(project.tree, project.config, self._targets, options.via), options.scorers
        )

    def run(self, subjects: Sequence[Subject]) -> VerifyResult:
        if self._options.outputs and len(subjects) > 1:
            raise SchemalintError("--outputs scores one schema; name it")
        plans = list(map(self._plan_recorded if self._options.outputs else self._plan, subjects))
        verified = [(plan.trials[-1].variant.schema, [trial.root for trial in plan.known]) for plan in plans]
        SettingsCheck(self._project, verified).run(self._settings)
        self._check_traced(plans)
        self._check_scorers(plans)
        for project in {variant.project or self._project for subject in subjects for variant in subject.variants}:
            project.save()
        errors: list[Failure] = []
        if self._options.outputs:
            model, measured = ModelInfo("recorded outputs", source="recorded"), list(map(_as_recorded, plans))
        else:
            model, measured = self._decode_all(plans, errors)
        verifications = tuple(conclude(measured, self._settings))
        errors += (failure for one in measured for run in one.runs for failure in _failed_requests(run))
        errors += gaps(measured, verifications, self._project.config_path)
        valid = {one.newest[0].variant.schema.id: one.newest[1].valid for one in measured}
        return VerifyResult(
            tree=self._project.tree,
            model=model,
            settings=self._settings,
            schemas=verifications,
            chains=chains(self._project, valid) if len(valid) > 1 else (),
            findings=tuple(found for one in measured for found in findings(self._project, *one.newest)),
            unavailable=_unavailable(model, measured),
            fail_on=self._options.fail_on or self._project.config.fail_on,
            errors=tuple(errors),
        )

    def _plan(self, subject: Subject) -> Plan:
        variants, warnings, schema = subject.variants, subject.warnings, subject.variants[-1].schema
        if subject.cases is None:
            default = f"{self._project.config.contracts}/{schema.short_name}/{CASES_FILE}"
            raise SchemalintError(f"`{schema.short_name}` has no cases; pass --cases FILE, or write {default}")
        if self._options.fixes:
            fixed = fixed_variants(self._project, variants[-1], CheckOptions(self._targets, self._options.via))
            variants = (replace(variants[-1], label="as is"), *fixed)
            warnings += () if fixed else ("`check` proposes no fix for this schema.",)
        trials = self._preparer.trials(variants, subject.cases)
        if not trials[-1].cases:
            cause = "every case is a worked example or for another version" if subject.cases else "it has no cases"
            path = subject.cases[0].path if subject.cases else ""
            raise SchemalintError(f"there is nothing to decode for `{schema.short_name}`: {cause}", path)
        if len(trials) > 1 and not {*trials[-2].cases} & {*trials[-1].cases}:
            old, new = (trial.variant for trial in trials[-2:])
            raise SchemalintError(
                f"there is nothing to compare for `{schema.short_name}`: no case is for both {old.described} and "
                f"{new.described}; widen the `version` of some",
                subject.cases[0].path,
            )
        return Plan(trials, trials, warnings, templates=self._templates(trials))

    def _templates(self, trials: Sequence[Trial]) -> list[list[Template]]:
        endpoint = self._options.endpoint
        chooser = Chooser(self._project, self._settings, trials, bool(endpoint and is_openai(base_url(endpoint))))
        chosen = list(map(chooser.templates, self._options.prompts or (None,)))
        for templates in chosen:
            for template, trial in zip(templates, trials, strict=True):
                Conversation(template, trial).check()
        return chosen

    def _plan_recorded(self, subject: Subject) -> Plan:
        tree, files = self._project.tree, self._options.outputs
        if len(files) > len(subject.variants):
            raise SchemalintError(f"there are {len(files)} files of outputs, and only {len(subject.variants)} version")
        sides = zip(files, subject.variants[-len(files) :], strict=True)
        schemas = [variant.schema for variant in subject.variants]
        layout = layout_for(self._project, schemas, self._options.columns, subject.variants)
        logs = [read_log(*opened(tree, file, "output"), variant, layout) for file, variant in sides]
        matcher = Matcher(logs, subject.cases or (), subject.cases_were_named)
        recorded = matcher.outputs()
        cases = dict.fromkeys(output.case for output in chain(*recorded))
        known = self._preparer.trials(subject.variants, list(cases))
        warnings = tuple(dict.fromkeys((*subject.warnings, *matcher.warnings)))
        return Plan(known[-len(files) :], known, warnings, recorded)

    def _check_traced(self, plans: Sequence[Plan]) -> None:
        known = {case.id for plan in plans for trial in plan.trials for case in trial.cases}
        for case_id in self._options.trace:
            if case_id not in known:
                raise SchemalintError(f"--trace takes a case that is decoded: {unknown_name('case', case_id, known)}")

    def _check_scorers(self, plans: Sequence[Plan]) -> None:
        known = {slot.path for plan in plans for trial in plan.known for slot in trial.root.fields()}
        if unknown := sorted(self._options.scorers.keys() - known):
            raise SchemalintError(f"in `scorers`: {unknown_name('field', unknown[0], known)}")

    def _decoder(self, model: str | ModelFunction | None) -> CachedDecoder:
        from schemalint.verify.decoding.endpoint import EndpointDecoder
        from schemalint.verify.decoding.local.decoder import LocalDecoder

        options = self._options
        if callable(model):
            # Nothing says that a function is the same as in an earlier run.
            return CachedDecoder(FunctionDecoder(model), Cache(), options.progress)
        settings = options.over(self._project.config.verify, model)
        decoder = (
            EndpointDecoder(options.endpoint, settings)
            if options.endpoint
            else LocalDecoder(settings, options.announce)
        )
        return CachedDecoder(decoder, self._project.cache, options.progress, settings.reuse)

    def _decode_all(self, plans: Sequence[Plan], errors: list[Failure]) -> tuple[ModelInfo, list[Measured]]:
        models = self._options.models or (None,)
        decoders = list(map(self._decoder, models))
        # Before anything is decoded, since a misspelt name shows here.
        first, *_ = (decoder.decoder.info for decoder in decoders)
        usable = list(plans)
        for names in distinct_names(models, "model"):
            # One model at a time is in memory.
            decoder, setups = decoders.pop(0), self._setups(names)
            for plan in list(usable):
                try:
                    PlanDecoder(plan, decoder, self._settings, self._options.trace).add_columns(setups)
                except UnusableSchema as error:
                    errors.append(error.failure)
                    usable.remove(plan)
            decoder.finish()
            if decoders:
                del decoder
                gc.collect()
        measured = [Measured(one.trials, one.grid, one.warnings, None, one.taught, one.examples) for one in usable]
        return first, list(map(as_served, measured)) if self._options.endpoint else measured

    def _setups(self, model_names: tuple[str, ...]) -> list[Setup]:
        modes = self._options.modes
        return [
            Setup(index, mode, (*model_names, *names, *[mode] * (len(modes) > 1)))
            for index, names in enumerate(distinct_names(self._options.prompts or (None,), "prompt"))
            for mode in modes
        ]


def _as_recorded(plan: Plan) -> Measured:
    sides = zip(plan.trials, plan.outputs, strict=True)
    grid = [[measure(trial, "recorded", trial.variant.label, outputs)] for trial, outputs in sides]
    return Measured(plan.trials, grid, plan.warnings)


def _failed_requests(run: Run) -> Iterator[Failure]:
    by_reason: dict[str, list[Output]] = {}
    for output in run.all_outputs:
        if output.completion.ending == "error":
            by_reason.setdefault(output.completion.text, []).append(output)
    for reason, (first, *others) in by_reason.items():
        subject = f"case `{first.case.id}`" + (f" and {len(others):,} more" if others else "")
        yield Failure(first.case.path, f"{subject} failed on {run.label}: {reason}", first.case.line)


def _unavailable(model: ModelInfo, measured: Sequence[Measured]) -> tuple[str, ...]:
    if model.source == "local":
        return ()
    completions = [output.completion for one in measured for run in one.runs for output in run.outputs]
    if model.source != "endpoint":
        has_tokens = any(completion.tokens is not None for completion in completions)
        return ("probabilities",) if has_tokens else ("token counts", "probabilities")
    given = {
        "tokens per output": any(completion.tokens is not None for completion in completions),
        "tokens per field": any(completion.field_tokens for completion in completions),
        "the probability of an escape": any(completion.escape_probability for completion in completions),
        "the probability of a forbidden escape": False,
        "the mask trace": False,
    }
    return tuple(name for name, is_given in given.items() if not is_given)
