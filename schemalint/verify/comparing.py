"""Compare runs case by case, and with the floors in the config."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from schemalint.config.verify import FieldSettings, Floors
from schemalint.verify.matching import same
from schemalint.verify.model import (
    FIELD_METRICS,
    OUTPUT_METRICS,
    Comparison,
    Disagreement,
    Example,
    FloorCheck,
    FloorVerdict,
    Metric,
    Output,
    Rate,
    Run,
    Verdict,
)
from schemalint.verify.rates import by_case, counter, is_gain
from schemalint.verify.slots import Slot
from schemalint.verify.statistics import cases_needed, chance_of_at_most, paired_interval, paired_p_value

# The family of all the comparisons that can fail a run.
GATE = "gate"
_GATED = (*OUTPUT_METRICS, "score")


@dataclass(frozen=True)
class Contrast:
    """A comparison that has no verdict yet, since that depends on how many others are made."""

    old: str
    new: str
    metric: Metric
    field: str | None
    differences: list[float]
    gate: bool

    @property
    def family(self) -> str:
        return GATE if self.gate else self.metric


def contrasts(old: Run, new: Run, gate: bool) -> Iterator[Contrast]:
    measures: list[tuple[Metric, str | None]] = [(metric, None) for metric in OUTPUT_METRICS]
    measures += [(metric, path) for path in new.fields if path in old.fields for metric in FIELD_METRICS]
    for metric, path in measures:
        before, after = (by_case(run.all_outputs if path else run.outputs, counter(metric, path)) for run in (old, new))
        shared = [(before[case], after[case]) for case in before if case in after]
        if differences := [hits / total - earlier / out_of for (earlier, out_of), (hits, total) in shared]:
            yield Contrast(old.label, new.label, metric, path, differences, gate and metric in _GATED)


def sharing_the_level(group: Sequence[Contrast], alpha: float) -> list[Contrast]:
    """Of one schema's contrasts, those that count in their families.

    Parsed and valid seldom move under a mask. One that changed on too few cases to be significant, or exactly as
    another gate did, adds no chance of a false alarm, and so takes nothing from the scores' share.
    """
    counted = [contrast for contrast in group if not (contrast.gate and contrast.metric in OUTPUT_METRICS)]
    for contrast in group:
        if contrast.gate and contrast.metric in OUTPUT_METRICS:
            is_repeat = any(other.gate and other.differences == contrast.differences for other in counted)
            if not is_repeat and sum(map(bool, contrast.differences)) >= cases_needed(alpha):
                counted.append(contrast)
    return counted


def decide(contrast: Contrast, families: Counter[str], alpha: float) -> Comparison:
    """Bonferroni's correction shares the level among the members of a family."""
    size, differences = max(1, families[contrast.family]), contrast.differences
    delta = sum(differences) / len(differences)
    p_value = min(1.0, size * paired_p_value(differences))
    verdict: Verdict = "inconclusive"
    if p_value <= alpha:
        verdict = "better" if is_gain(contrast.metric, delta) else "worse"
    low, high = paired_interval(differences, alpha / size)
    # On few cases the interval is bolder than the exact test, and must not exclude what the test does not.
    covered = (delta, 0.0) if verdict == "inconclusive" else (delta,)
    return Comparison(
        old=contrast.old,
        new=contrast.new,
        metric=contrast.metric,
        field=contrast.field,
        cases=len(differences),
        rose=sum(difference > 0 for difference in differences),
        fell=sum(difference < 0 for difference in differences),
        delta=delta,
        low=min(low, *covered),
        high=max(high, *covered),
        p_value=p_value,
        verdict=verdict,
        gate=contrast.gate,
    )


def disagreements(old: Run, new: Run, root: Slot) -> Iterator[Disagreement]:
    """Free reasoning always differs, and a list speaks for the fields of its items."""
    earlier = {(output.case.id, output.repeat): output for output in old.outputs if output.parsed}
    pairs = [(before, o) for o in new.outputs if o.parsed and (before := earlier.get((o.case.id, o.repeat)))]
    for slot in root.fields():
        shared = [pair for pair in pairs if all(slot.path in output.written for output in pair)]
        if shared and "[]" not in slot.path and not slot.is_working:
            examples = [example for pair in shared if (example := _difference(pair, slot.path, slot.settings))]
            share = Rate(len(examples), len(shared), len({after.case.id for _, after in shared}))
            yield Disagreement(old.label, new.label, slot.path, share, tuple(examples))


def _difference(pair: tuple[Output, Output], path: str, settings: FieldSettings) -> Example | None:
    before, after = (output.written[path][0] for output in pair)
    agree = (before.abstained and after.abstained) or same(before.value, after.value, settings)
    return None if agree else Example(pair[1].case, (before.value, after.value))


@dataclass(frozen=True)
class Floor:
    metric: Metric
    field: str | None
    least: float
    rate: Rate


def floors(run: Run, root: Slot, configured: Floors) -> list[Floor]:
    """A floor for every field covers the labelled ones. One with nothing to measure stands, with an empty rate."""
    wanted: list[tuple[Metric, str | None, float | None, Rate]] = [
        ("parsed", None, configured.parsed, run.parsed),
        ("valid", None, configured.valid, run.valid),
    ]
    labelled = {path: field.rates for path, field in run.fields.items() if not field.derived}
    for slot in root.fields():
        rates = labelled.get(slot.path, {})
        if slot.settings.floor is not None:
            wanted.append(("score", slot.path, slot.settings.floor, rates.get("score", Rate())))
        general = (metric for metric in rates if metric != "score" or slot.settings.floor is None)
        wanted += [(metric, slot.path, getattr(configured, metric, None), rates[metric]) for metric in general]
    measured = {metric for rates in labelled.values() for metric in rates}
    wanted += [
        (metric, None, getattr(configured, metric, None), Rate()) for metric in FIELD_METRICS if metric not in measured
    ]
    return [Floor(metric, path, least, found) for metric, path, least, found in wanted if least is not None]


def check_floors(group: Sequence[Floor], family: int, alpha: float) -> Iterator[FloorCheck]:
    """Floors get one half of the level. The other half is the side of the paired tests that means "worse"."""
    for floor in group:
        found = floor.rate
        missed = chance_of_at_most(found.value, found.cases, floor.least) <= alpha / 2 / family
        met = found.total and found.value >= floor.least
        verdict: FloorVerdict = "met" if met else "missed" if missed else "inconclusive"
        yield FloorCheck(floor.metric, floor.field, floor.least, found, verdict)
