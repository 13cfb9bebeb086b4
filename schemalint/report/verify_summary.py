"""The verdict and figures of a verification in words, shared by annotations, Markdown and HTML."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from schemalint.verify.model import (
    FIELD_METRICS,
    Chain,
    ChainStep,
    Comparison,
    FloorCheck,
    Metric,
    Rate,
    Verification,
    VerifyResult,
)


@dataclass(frozen=True)
class MetricRow:
    """One metric across a schema's runs, with the last comparison of it."""

    field: str | None
    metric: Metric
    rates: list[Rate | None]
    comparison: Comparison | None


def rows(verification: Verification) -> Iterator[MetricRow]:
    runs = verification.runs
    compared = {(comparison.field, comparison.metric): comparison for comparison in verification.comparisons}
    yield MetricRow(None, "parsed", [run.parsed for run in runs], compared.get((None, "parsed")))
    yield MetricRow(None, "valid", [run.valid for run in runs], compared.get((None, "valid")))
    for path in dict.fromkeys(path for run in reversed(runs) for path in run.fields):
        for metric in FIELD_METRICS:
            rates = [run.fields[path].rates.get(metric) if path in run.fields else None for run in runs]
            if any(rate and rate.total for rate in rates):
                yield MetricRow(path, metric, rates, compared.get((path, metric)))


def metric_name(metric: Metric) -> str:
    return "wrong abstention" if metric == "false_abstention" else metric.replace("_", " ")


def subject_of(measured: Comparison | FloorCheck) -> str:
    return metric_name(measured.metric) + (f" of `{measured.field}`" if measured.field else "")


def columns_of(confusion: dict[str, dict[str, int]]) -> list[str]:
    """The expected answers, and then any other that was given."""
    return list(dict.fromkeys([*confusion, *(answer for row in confusion.values() for answer in row)]))


def rate_text(rate: Rate | None) -> str:
    return f"{rate.hits}/{rate.total} ({rate.low:.0%} to {rate.high:.0%})" if rate and rate.total else "-"


def change_text(comparison: Comparison) -> str:
    return f"{comparison.delta * 100:+.0f} points ({comparison.low * 100:+.0f} to {comparison.high * 100:+.0f})"


def amount_text(value: float, sign: str = "") -> str:
    return f"{value:{sign},.0f}" if 100 <= abs(value) < 1e12 else f"{value:{sign}.3g}"


def floor_text(check: FloorCheck) -> str:
    return f"{subject_of(check)} is {rate_text(check.rate)}, against a floor of {check.floor:.0%}"


def chain_text(chain: Chain) -> str:
    def step_text(step: ChainStep) -> str:
        rate = f"{step.valid.hits}/{step.valid.total}" if step.valid else "not measured"
        return f"`{step.call.rpartition('::')[2]}` ({rate})"

    chance = ("at most " if len(chain.rates) < len(chain.steps) else "") + f"{chain.chance:.0%}"
    steps = " -> ".join(map(step_text, chain.steps))
    return f"{steps}: the chance that every step is valid is {chance}, assuming that they fail independently"


def scope_text(result: VerifyResult) -> str:
    if result.model is None:
        return "Nothing was verified."
    models = dict.fromkeys(run.model or result.model for verified in result.schemas for run in verified.runs)
    named = (f"`{one.name}`" + (f" at {one.revision[:12]}" if one.revision else "") for one in models or [result.model])
    kinds = sorted({run.whitespace for verified in result.schemas for run in verified.runs if run.whitespace})
    mask = f", with {' and '.join(kinds)} whitespace in the mask" if kinds else ""
    return f"This is evidence about {' and '.join(named)} only{mask}. Intervals are in brackets."


def prompt_text(verification: Verification) -> str:
    """Empty for recorded outputs."""
    prompts = dict.fromkeys((run.prompt.aside, run.prompt.name) for run in verification.runs if run.prompt)
    alike = (" and ".join(name for _, name in group) + aside for aside, group in groupby(prompts, itemgetter(0)))
    return f"Decoded with {' and '.join(alike)}." if prompts else ""
