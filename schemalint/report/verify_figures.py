"""The figures of a verification that are shown and never tested, and what every measure's name means."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from schemalint.report.verify_summary import amount_text
from schemalint.verify.model import FieldResult, Rate, Run, Verification

MEANINGS = {
    "parsed": "outputs that are JSON",
    "valid": "outputs that the schema accepts",
    "parsed but forbidden": "JSON that the schema refuses",
    "truncated": "outputs that reached the token limit",
    "refused": "outputs that the model declined to write",
    "score": "the right value, or the escape (such as null) where the input has no answer",
    "accuracy": "the right value, where the input has an answer",
    "commonest answer": "the accuracy of always giving the commonest right value",
    "abstention": "no value given, where the input has no answer",
    "wrong abstention": "no value given, although the input has an answer",
    "missed items": "expected items that a list lacks",
    "mean error": "how far a number is from its label, on average",
    "bias": "how far a number is above its label, on average",
    "agreement": "pairs of repeats of one case that have the same value",
    "in the escape": "outputs that give no value, such as null or `other`",
    "not in the input": "values that should be copied, and that the input does not contain",
    "P(escape)": "the model's own probability of giving no value",
    "P(escape) absent": "the model's own probability of giving no value, where the input has no answer",
    "P(escape) present": "the model's own probability of giving no value, where the input has an answer",
    "latency": "the median time of a call, and the 95th percentile",
}

_Source = TypeVar("_Source", Run, FieldResult)


@dataclass(frozen=True)
class Figure:
    """A cell for each run. One that is not notable is a detail, whatever it shows."""

    field: str | None
    measure: str
    cells: Sequence[str]
    is_notable: bool = False


def short_rate(rate: Rate | None) -> str:
    return f"{rate.hits}/{rate.total} ({rate.low * 100:.0f}-{rate.high:.0%})" if rate and rate.total else ""


def figures(verification: Verification) -> Iterator[Figure]:
    runs = verification.runs
    found = list(_of_outputs(runs))
    for path in dict.fromkeys(path for run in reversed(runs) for path in run.fields):
        found += _of_field(path, [run.fields.get(path) for run in runs])
    return (figure for figure in found if any(figure.cells))


def _cells(sources: Sequence[_Source | None], cell: Callable[[_Source], str]) -> list[str]:
    return [cell(source) if source else "" for source in sources]


def _of_outputs(runs: Sequence[Run]) -> Iterator[Figure]:
    rare = {
        "truncated": [run.truncated for run in runs],
        "refused": [run.refused for run in runs],
        "parsed but forbidden": [run.forbidden for run in runs],
    }
    for name, rates in rare.items():
        if any(rate.hits for rate in rates):
            yield Figure(None, name, list(map(short_rate, rates)), True)
    is_logged = runs[-1].mode == "recorded"
    yield Figure(None, "target", [run.target or "" for run in runs])
    shots = [f"{run.shots} of {run.shots_offered}" if run.shots_offered else "" for run in runs]
    yield Figure(None, "worked examples", shots, True)
    yield Figure(None, "tokens per input", [_mean(run.input_tokens) for run in runs], is_logged)
    yield Figure(None, "tokens per output", [_mean(run.tokens) for run in runs], is_logged)
    times = [f"{one.median:.2f} s, {one.p95:.2f} s" if (one := run.latency) else "" for run in runs]
    yield Figure(None, "latency", times, True)


def _of_field(path: str, fields: Sequence[FieldResult | None]) -> Iterator[Figure]:
    def figure(name: str, cell: Callable[[FieldResult], str], is_notable: bool = False) -> Figure:
        return Figure(path, name, _cells(fields, cell), is_notable)

    known = [field for field in fields if field]
    is_unlabelled = not any(field.rates and not field.derived for field in known)
    yield figure("commonest answer", lambda field: short_rate(field.baseline.accuracy) if field.baseline else "")
    if any(field.error and field.error.mean for field in known):
        yield figure("mean error", lambda field: amount_text(field.error.mean) if field.error else "", True)
        yield figure("bias", lambda field: amount_text(field.error.bias, "+") if field.error else "", True)
    yield figure("agreement", lambda field: short_rate(field.agreement), True)
    if any(field.has_escape for field in known):
        is_used = any(field.in_escape.hits for field in known)
        yield figure("in the escape", lambda field: short_rate(field.in_escape), is_unlabelled and is_used)
    if any(field.not_in_input.hits for field in known):
        yield figure("not in the input", lambda field: short_rate(field.not_in_input), is_unlabelled)
    if any({"absent", "present"} <= field.escape_probability.keys() for field in known):
        yield figure("P(escape) absent", lambda field: _probability(field, "absent"))
        yield figure("P(escape) present", lambda field: _probability(field, "present"))
    else:
        yield figure("P(escape)", lambda field: _probability(field, "all"))
    yield figure("tokens", lambda field: _mean(field.tokens))


def _mean(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"


def _probability(field: FieldResult, group: str) -> str:
    value = field.escape_probability.get(group)
    return "" if value is None else f"{value:.2f}" + ("" if field.has_escape else " forbidden")
