"""Say plainly where the figures mean less than they seem to."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches

from schemalint.verify.measuring import spelt
from schemalint.verify.model import Comparison, Run
from schemalint.verify.planning import Trial
from schemalint.verify.statistics import cases_needed


def cautions(
    trials: Sequence[Trial], runs: Sequence[Run], comparisons: Sequence[Comparison], level: float
) -> list[str]:
    """`level` is what each comparison that can fail the run must reach."""
    return [
        *_weak_model(runs),
        *_too_few_cases(comparisons, level),
        *_unequal_shots(trials, runs),
        *_unfinished(runs),
        *_not_compared(runs),
        *dict.fromkeys(caution for trial in trials for caution in _not_as_in_production(trial, runs)),
    ]


def misspelt_settings(trial: Trial, keys: Iterable[str]) -> Iterator[str]:
    """A key that names no field here may be for another schema, so only a near miss is mentioned."""
    unset = {slot.path for slot in trial.root.fields()}.difference(keys)
    for key in keys:
        if all(slot.path != key for slot in trial.root.fields()) and (near := get_close_matches(key, unset, 1, 0.8)):
            yield f"`verify.fields` has `{key}`, which this schema lacks; did you mean `{near[0]}`?"


def _weak_model(runs: Sequence[Run]) -> Iterator[str]:
    for path in runs[-1].fields:
        measured = [
            (field.rates["accuracy"], field.baseline)
            for run in runs
            if (field := run.fields.get(path)) and field.baseline and field.baseline.accuracy.value < 1
        ]
        if not measured or any(accuracy.low > baseline.accuracy.value for accuracy, baseline in measured):
            continue
        accuracy, baseline = max(measured, key=lambda pair: pair[0].value)
        figures = f"{accuracy.hits} of {accuracy.total} right at best, against {baseline.accuracy.hits}"
        if accuracy.value >= 0.8 and accuracy.value > baseline.accuracy.value:
            yield f"On `{path}` there are too few cases to tell the model from the commonest answer: {figures}."
        else:
            yield (
                f"The model is too weak on `{path}` for this result to mean anything: {figures} for always answering "
                f"`{spelt(baseline.answer)[:40]}`. Try a larger model, descriptions or worked examples."
            )


def _too_few_cases(comparisons: Sequence[Comparison], level: float) -> Iterator[str]:
    needed = cases_needed(level)
    if short := [f"`{found.field}`" for found in comparisons if found.gate and found.cases < needed]:
        yield f"Too few cases to judge {', '.join(short)}: even a total collapse takes {needed} to show."


def _unequal_shots(trials: Sequence[Trial], runs: Sequence[Run]) -> Iterator[str]:
    if runs[-1].mode == "recorded":
        return
    if len({frozenset(trial.shots) for trial in trials}) > 1:
        yield (
            "The versions got different worked examples, since each gets only those that it can express. "
            "--shared-shots measures the schema's own effect."
        )
    elif trials[-1].shots_offered and not trials[-1].shots:
        yield "No worked example was used: each must give every required field a value that the schema allows."


def _unfinished(runs: Sequence[Run]) -> Iterator[str]:
    for run in runs:
        if run.truncated.hits:
            yield (
                f"{run.truncated.hits} of {run.truncated.total} outputs of {run.label} ran to the token limit. "
                "They miss the score and are left out of accuracy; bound the long values, or raise --max-tokens."
            )
        if unchecked := [output for output in run.outputs if output.valid is None]:
            yield f"{len(unchecked)} of the outputs of {run.label} {unchecked[0].problem}."
        if not run.outputs:
            yield f"No case is for {run.label}."


def _not_compared(runs: Sequence[Run]) -> Iterator[str]:
    scored = {path: None for run in runs for path, field in run.fields.items() if field.rates}
    for path in scored:
        if lacking := [run.label for run in runs if path not in run.fields]:
            yield f"`{path}` is not in {', '.join(lacking)}, so it is not compared there."


def _not_as_in_production(trial: Trial, runs: Sequence[Run]) -> Iterator[str]:
    if unknown := next(iter(trial.variant.schema.unknowns), None):
        yield f"A part of the schema could not be read, and was left open: {unknown.reason}."
    if trial.delivery and not trial.delivery.is_enforced and any(run.mode == "masked" for run in runs):
        yield f"As it is sent, {trial.target} does not mask this output; `--mode unmasked` is closer to that."
