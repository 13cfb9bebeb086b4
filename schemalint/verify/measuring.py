"""From a version's completions to its run: each output judged, and each field summed up."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import TypeVar

from schemalint.contracts.inputs import spelt, whole_text
from schemalint.contracts.records import parse_output
from schemalint.records import replace
from schemalint.verify.matching import folded
from schemalint.verify.model import (
    FIELD_METRICS,
    NO_ANSWER,
    Baseline,
    DerivedCase,
    Example,
    FieldResult,
    Mark,
    Mode,
    Output,
    Rate,
    Run,
    Written,
)
from schemalint.verify.planning import Trial
from schemalint.verify.rates import added, counter, rate
from schemalint.verify.scoring import Answer, mark, written
from schemalint.verify.slots import Slot
from schemalint.verify.spread import agreement, latency, numeric_error

_EXAMPLES = 5
_Entry = TypeVar("_Entry", Mark, Written)


def measure(trial: Trial, mode: Mode, label: str, raw: Sequence[Output]) -> Run:
    judged = [_judge(output, trial) for output in raw]
    outputs = [output for output in judged if not isinstance(output.case, DerivedCase)]
    fields = (_sum_up(slot, trial, judged) for slot in trial.root.fields())
    return Run(
        label=label,
        version=trial.variant.label,
        mode=mode,
        target=trial.target,
        shots=len(trial.shots),
        shots_offered=trial.shots_offered,
        parsed=rate(outputs, counter("parsed")),
        valid=rate(outputs, counter("valid")),
        truncated=rate(outputs, lambda output: (output.completion.ending == "truncated", 1)),
        refused=rate(outputs, lambda output: (output.completion.ending == "refused", 1)),
        forbidden=rate(outputs, lambda output: (output.parsed and output.valid is False, 1)),
        tokens=_mean(output.completion.tokens for output in outputs),
        fields={field.path: field for field in fields if field},
        outputs=tuple(outputs),
        derived=tuple(output for output in judged if isinstance(output.case, DerivedCase)),
        fixes=trial.variant.fixes,
        input_tokens=_mean(output.completion.input_tokens for output in outputs),
        latency=latency(outputs),
    )


def _judge(output: Output, trial: Trial) -> Output:
    answer = Answer(trial.root, given=False)
    if output.completion.ending == "complete":
        try:
            value = parse_output(output.completion.text)
        except ValueError as error:
            output = replace(output, problem=f"does not parse: {error}")
        else:
            answer = Answer.whole(trial.root, value)
            valid, problem = trial.validate(value)
            output = replace(output, parsed=True, valid=valid, problem=problem)
    marks = _by_field(mark(trial.labels[output.case], answer))
    return replace(output, marks=marks, written=_by_field(written(answer, whole_text(output.case.input))))


def _by_field(entries: Iterable[_Entry]) -> dict[str, list[_Entry]]:
    grouped: dict[str, list[_Entry]] = {}
    for entry in entries:
        grouped.setdefault(entry.field, []).append(entry)
    return grouped


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _sum_up(slot: Slot, trial: Trial, judged: Sequence[Output]) -> FieldResult | None:
    """None for an object, which its fields speak for unless a case says that all of it is absent."""
    path = slot.path
    outputs = [output for output in judged if not isinstance(output.case, DerivedCase)]
    derived = [(one.case, one) for one in judged if isinstance(one.case, DerivedCase) and one.case.field == path]
    if slot.children and not any(path in output.marks for output in outputs):
        return None
    rates = {metric: rate(judged, counter(metric, path)) for metric in FIELD_METRICS}
    ended = [output for output in outputs if output.completion.ending == "complete"]
    marks = [found for output in ended for found in output.marks.get(path, ()) if found.is_known]
    strays = [
        replace(found, absent=False, expected=f"{case.withheld} (withheld)")
        for case, output in derived
        for found in output.marks.get(path, ())
        if case.withheld is not None and output.parsed
    ]
    in_escape, escape_examples = _share(ended, path, lambda entry: entry.abstained)
    invented, invented_examples = _share(
        ended, path, lambda entry: None if entry.in_input is None else not entry.in_input
    )
    return FieldResult(
        path=path,
        location=trial.locate(slot),
        has_escape=slot.has_escape,
        is_enum=slot.members is not None,
        rates={metric: found for metric, found in rates.items() if found.total},
        baseline=_baseline(marks, rates["accuracy"].cases),
        confusion=_confusion(marks or strays, slot) if slot.members else {},
        in_escape=in_escape,
        escape_examples=escape_examples,
        not_in_input=invented,
        not_in_input_examples=invented_examples,
        tokens=_mean(_tokens(output, slot) for output in outputs),
        escape_probability=_escape_probability([*outputs, *(output for _, output in derived)], slot),
        error=numeric_error(marks, slot),
        agreement=agreement(ended, slot),
        derived=next(("removed" if case.withheld is None else "withheld" for case, _ in derived), None),
    )


def _share(
    outputs: Sequence[Output], path: str, test: Callable[[Written], bool | None]
) -> tuple[Rate, tuple[Example, ...]]:
    """How many of a field's values pass a test, of those to which it applies, and the first few."""

    def verdicts(output: Output) -> list[tuple[Written, bool]]:
        return [(entry, passed) for entry in output.written.get(path, ()) if (passed := test(entry)) is not None]

    passing = {o.case.id: Example(o.case, (entry.value,)) for o in outputs for entry, passed in verdicts(o) if passed}
    share = rate(outputs, lambda output: added((passed, 1) for _, passed in verdicts(output)))
    return share, tuple(passing.values())[:_EXAMPLES]


def _baseline(marks: Sequence[Mark], cases: int) -> Baseline | None:
    answers = [found.expected for found in marks if not found.absent]
    if not answers:
        return None
    keys = [folded(spelt(answer)) for answer in answers]
    [(commonest, times)] = Counter(keys).most_common(1)
    return Baseline(answers[keys.index(commonest)], Rate(times, len(answers), cases))


def _confusion(marks: Sequence[Mark], slot: Slot) -> dict[str, dict[str, int]]:
    order = [*(slot.spelling.get(spelt(member), spelt(member)) for member in slot.members or ()), NO_ANSWER]
    pairs = Counter(
        (NO_ANSWER if found.absent else spelt(found.expected), NO_ANSWER if found.abstained else spelt(found.actual))
        for found in marks
    )
    rank = {name: index for index, name in enumerate(order)}
    table: dict[str, dict[str, int]] = {}
    for expected, actual in sorted(pairs, key=lambda pair: [(rank.get(name, len(rank)), name) for name in pair]):
        table.setdefault(expected, {})[actual] = pairs[expected, actual]
    return table


def _tokens(output: Output, slot: Slot) -> int | None:
    """Those of the field and of everything inside it."""
    counts = output.completion.field_tokens
    inside = (f"{slot.own_path}.", f"{slot.own_path}[]")
    return sum(n for path, n in counts.items() if path == slot.own_path or path.startswith(inside)) if counts else None


def _escape_probability(outputs: Sequence[Output], slot: Slot) -> dict[str, float]:
    groups: dict[str, list[float]] = {"all": [], "absent": [], "present": []}
    for output in outputs:
        if (probability := output.completion.escape_probability.get(slot.own_path)) is not None:
            groups["all"].append(probability)
            if len(kinds := {found.absent for found in output.marks.get(slot.path, ())}) == 1:
                groups["absent" if kinds.pop() else "present"].append(probability)
    return {name: fmean(values) for name, values in groups.items() if values}
