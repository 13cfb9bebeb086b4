"""Say plainly where the figures mean less than they seem to."""

from collections.abc import Iterator, Sequence

from schemalint.contracts.inputs import spelt
from schemalint.verify.model import Comparison, Run
from schemalint.verify.planning import Trial
from schemalint.verify.statistics import cases_needed
from schemalint.wording import count

_DEPARTURES = {
    "temperature": "The server refuses a temperature of 0, so it sampled at its own, and a rerun may differ.",
    "seed": "The server refuses a seed, so the versions did not draw the same random numbers.",
    "top_p": "The server did not take `top_p`, so its own default holds.",
    "top_k": "The server did not take `top_k`, so its own default holds.",
    "strict": "The server refuses the schema as strict, so it was sent without that, and may not have been masked.",
    "thinking": "The server would not turn thinking off, and thoughts count towards --max-tokens.",
}


def cautions(
    trials: Sequence[Trial], runs: Sequence[Run], comparisons: Sequence[Comparison], level: float
) -> list[str]:
    """`level` is what each comparison that can fail the run must reach."""
    return [
        *_departures(runs),
        *_weak_model(runs),
        *_too_few_cases(comparisons, level),
        *_unequal_shots(trials, runs),
        *_unfinished(runs),
        *_not_compared(runs),
        *dict.fromkeys(caution for trial in trials for caution in _not_as_in_production(trial, runs)),
    ]


def _departures(runs: Sequence[Run]) -> Iterator[str]:
    completions = [output.completion for run in runs for output in run.all_outputs]
    unheeded = {name for completion in completions for name in completion.unheeded}
    yield from (text for name, text in _DEPARTURES.items() if name in unheeded)
    if reused := sum(run.reused for run in runs):
        yield (
            f"Reused {count(reused, 'answer')} of {len(completions):,} from an earlier run, without asking the server. "
            "--no-cache asks again."
        )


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
    gates = [found for found in comparisons if found.gate]
    judged = [found for found in gates if found.field] or [found for found in gates if found.metric == "valid"]
    if short := [f"`{found.field or found.metric}`" for found in judged if found.cases < needed]:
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
