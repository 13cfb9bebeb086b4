"""The job behind `verify`: prepare each schema, get its outputs, measure them, and compare."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from schemalint.contracts.cases import CASES_FILE
from schemalint.errors import Failure, SchemalintError, unknown_name
from schemalint.lint.options import CheckOptions
from schemalint.project import Project
from schemalint.targets.delivery import Planner
from schemalint.verify.concluding import Measured, conclude
from schemalint.verify.data.case_files import layout_for
from schemalint.verify.decoding.cached import CachedDecoder
from schemalint.verify.decoding.request import ModelInfo, UnusableSchema
from schemalint.verify.field_settings import SettingsCheck
from schemalint.verify.fixing import fixed_variants
from schemalint.verify.gaps import gaps
from schemalint.verify.generating import Questions, generate
from schemalint.verify.logs import read_log
from schemalint.verify.masks import has_free_whitespace
from schemalint.verify.measuring import measure
from schemalint.verify.model import Output, Run, VerifyResult, display_name
from schemalint.verify.options import VerifyOptions
from schemalint.verify.paths import inside, paths_as_typed
from schemalint.verify.planning import Preparer, Trial
from schemalint.verify.prompt import Template, read_template
from schemalint.verify.recorded import Matcher
from schemalint.verify.served import as_served
from schemalint.verify.subjects import Subject
from schemalint.verify.waste import findings


def verify(project: Project, subjects: Sequence[Subject], options: VerifyOptions | None = None) -> VerifyResult:
    """Raises `SchemalintError` for bad input, always before a model loads. Failed requests go into `errors`."""
    with paths_as_typed(project.tree):
        return _Job(project, options or VerifyOptions()).run(subjects)


@dataclass
class _Plan:
    trials: list[Trial]
    # Every version that cases and settings may speak of, measured or not.
    known: list[Trial]
    warnings: tuple[str, ...]
    # For each trial, when they were recorded and need no decoding.
    outputs: list[list[Output]] = field(default_factory=list)


class _Job:
    def __init__(self, project: Project, options: VerifyOptions) -> None:
        self._project = project
        self._options = options
        self._settings = options.over(project.config.verify)
        options.check(self._settings)
        self._targets = (options.target,) if options.target else ()
        self._preparer = Preparer(
            project, self._settings, Planner(project.tree, project.config, self._targets, options.via)
        )
        self._template = self._read_template()

    def run(self, subjects: Sequence[Subject]) -> VerifyResult:
        if self._options.outputs and len(subjects) > 1:
            raise SchemalintError("--outputs scores one schema; name it")
        plans = list(map(self._plan_recorded if self._options.outputs else self._plan, subjects))
        verified = [(plan.trials[-1].variant.schema, [trial.root for trial in plan.known]) for plan in plans]
        SettingsCheck(self._project, verified).run(self._settings)
        self._check_traced(plans)
        model = self._model()
        measured, errors = [], []
        for plan in plans:
            try:
                measured.append(self._measure(plan))
            except UnusableSchema as error:
                errors.append(error.failure)
        if not self._options.outputs:
            self._decoder.finish()
        verifications = tuple(conclude(measured, self._settings))
        errors += (failure for one in measured for run in one.runs for failure in _failed_requests(run))
        errors += gaps(measured, verifications, self._project.config_path)
        return VerifyResult(
            tree=self._project.tree,
            model=model,
            settings=self._settings,
            schemas=verifications,
            findings=tuple(found for one in measured for found in findings(self._project, *one.newest)),
            unavailable=_unavailable(model, measured),
            fail_on=self._options.fail_on or self._project.config.fail_on,
            errors=tuple(errors),
        )

    def _read_template(self) -> Template:
        tree = self._project.tree
        if self._options.prompt:
            return read_template(tree, inside(tree, self._options.prompt))
        if self._settings.prompt is None:
            return Template()
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self._project.config_path), self._settings.prompt))
        # Otherwise a config could have any file on the machine sent to an endpoint.
        if not tree.holds(path):
            raise SchemalintError("`verify.prompt` must be a file inside the project", self._project.config_path)
        return read_template(tree, path)

    def _plan(self, subject: Subject) -> _Plan:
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
        return _Plan(trials, trials, warnings)

    def _plan_recorded(self, subject: Subject) -> _Plan:
        tree, files = self._project.tree, self._options.outputs
        if len(files) > len(subject.variants):
            raise SchemalintError(f"there are {len(files)} files of outputs, and only {len(subject.variants)} version")
        sides = zip(files, subject.variants[-len(files) :], strict=True)
        layout = layout_for(self._project, [variant.schema for variant in subject.variants], self._options.columns)
        logs = [read_log(tree, inside(tree, file), variant, layout) for file, variant in sides]
        matcher = Matcher(logs, subject.cases or (), subject.cases_were_named)
        recorded = matcher.outputs()
        cases = dict.fromkeys(output.case for output in chain(*recorded))
        known = self._preparer.trials(subject.variants, list(cases))
        warnings = tuple(dict.fromkeys((*subject.warnings, *matcher.warnings)))
        return _Plan(known[-len(files) :], known, warnings, recorded)

    def _check_traced(self, plans: Sequence[_Plan]) -> None:
        known = {case.id for plan in plans for trial in plan.trials for case in trial.cases}
        for case_id in self._options.trace:
            if case_id not in known:
                raise SchemalintError(f"--trace takes a case that is decoded: {unknown_name('case', case_id, known)}")

    def _model(self) -> ModelInfo:
        return ModelInfo("recorded outputs", source="recorded") if self._options.outputs else self._decoder.decoder.info

    @cached_property
    def _decoder(self) -> CachedDecoder:
        from schemalint.verify.decoding.endpoint import EndpointDecoder
        from schemalint.verify.decoding.local.decoder import LocalDecoder

        options, settings = self._options, self._settings
        decoder = (
            EndpointDecoder(options.endpoint, settings)
            if options.endpoint
            else LocalDecoder(settings, options.announce)
        )
        return CachedDecoder(decoder, self._project.cache, options.progress, settings.reuse)

    def _measure(self, plan: _Plan) -> Measured:
        if plan.outputs:
            sides = zip(plan.trials, plan.outputs, strict=True)
            grid = [[measure(trial, "recorded", trial.variant.label, outputs)] for trial, outputs in sides]
            return Measured(plan.trials, grid, plan.warnings)
        grid = [list(self._decode(trial, plan.trials[-1], len(plan.trials) == 1)) for trial in plan.trials]
        measured = Measured(plan.trials, grid, plan.warnings)
        return as_served(measured) if self._options.endpoint else measured

    def _decode(self, trial: Trial, newest: Trial, is_alone: bool) -> Iterator[Run]:
        questions = Questions(trial, self._template, self._settings, self._options.trace, bool(self._options.endpoint))
        modes, schema = self._options.modes, newest.variant.schema
        for mode in modes:
            label = trial.variant.label if len(modes) == 1 else mode if is_alone else f"{trial.variant.label} {mode}"
            try:
                outputs = generate(questions, mode, self._decoder, f"{display_name(schema)} ({label})")
            except UnusableSchema as error:
                raise UnusableSchema(f"version `{trial.variant.label}`: {error}", schema.path) from None
            run = measure(trial, mode, label, outputs)
            if mode != "unmasked" and not questions.is_served:
                run = replace(run, whitespace="free" if has_free_whitespace(trial, self._settings) else "fixed")
            yield run


def _failed_requests(run: Run) -> Iterator[Failure]:
    by_reason: dict[str, list[Output]] = {}
    for output in run.outputs:
        if output.completion.ending == "error":
            by_reason.setdefault(output.completion.text, []).append(output)
    for reason, (first, *others) in by_reason.items():
        subject = f"case `{first.case.id}`" + (f" and {len(others):,} more" if others else "")
        yield Failure(first.case.path, f"{subject} failed on {run.label}: {reason}", first.case.line)


def _unavailable(model: ModelInfo, measured: Sequence[Measured]) -> tuple[str, ...]:
    if model.source == "local":
        return ()
    if model.source == "recorded":
        return "token counts", "probabilities"
    completions = [output.completion for one in measured for run in one.runs for output in run.outputs]
    given = {
        "tokens per output": any(completion.tokens is not None for completion in completions),
        "tokens per field": any(completion.field_tokens for completion in completions),
        "the probability of an escape": any(completion.escape_probability for completion in completions),
        "the probability of a forbidden escape": False,
        "the mask trace": False,
    }
    return tuple(name for name, is_given in given.items() if not is_given)
