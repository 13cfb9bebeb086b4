"""What a verification comes to: its verdict in a sentence, and the cases behind that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from schemalint.contracts.cases import Case
from schemalint.report.verify_derived import is_derived
from schemalint.report.verify_summary import amount_text, change_text, subject_of
from schemalint.verify.model import Comparison, FieldResult, Output, Run, Verification
from schemalint.verify.rates import is_gain
from schemalint.wording import count, listing, shown

_MOST_NAMED = 4


def pairs_of(verification: Verification) -> dict[tuple[str, str], list[Comparison]]:
    """The comparisons of each old and new run, by their labels. The pair that is judged comes first."""
    pairs: dict[tuple[str, str], list[Comparison]] = {}
    for comparison in verification.comparisons:
        pairs.setdefault((comparison.old, comparison.new), []).append(comparison)
    return dict(sorted(pairs.items(), key=lambda pair: pair[0] != verification.judged))


def headline(verification: Verification) -> tuple[str, str]:
    """The verdict in a word, and its reason."""
    word, name = verification.verdict or "measured", verification.name
    if not (pairs := pairs_of(verification)):
        return word, f"{name} on {_scope(verification.runs)}: {_standing(verification.runs[-1])}"
    (old, new), comparisons = next(iter(pairs.items()))
    if len(pairs) > 1 and not verification.judged:
        changed = [f"{new} against {old}" for (old, new), group in pairs.items() if _deciding(group)]
        outcome = f"more than chance separates {listing(changed, 3)}" if changed else "none is clearly better or worse"
        return word, f"{name} on {_scope(verification.runs)}, in {len(verification.runs)} runs: {outcome}"
    basis = ", on derived cases" * is_derived(verification)
    return word, f"{name}, {new} against {old}{basis}: {reason(verification, comparisons)}"


def reason(verification: Verification, comparisons: Sequence[Comparison]) -> str:
    """For one pair of runs. Whatever fell is named, however the rest went."""
    runs = {run.label: run for run in verification.runs}
    old, new = runs[comparisons[0].old], runs[comparisons[0].new]
    deciding = _deciding(comparisons)
    worse = [one for one in deciding if one.verdict == "worse"]
    falls = listing(list(_falls(comparisons, worse, old, new)), _MOST_NAMED)
    if deciding:
        lead = listing([f"{_gate_name(one)} {change_text(one)}" for one in worse or deciding], _MOST_NAMED)
        return lead + (f"; {'also' if worse else 'but'} {falls}" if falls else "")
    scores = [one for one in comparisons if one.metric == "score"]
    if not scores:
        lead = _disagreement(verification, old, new)
    elif falls or any(one.rose or one.fell for one in comparisons):
        lead = f"no score moved by more than chance explains on {count(max(one.cases for one in scores), 'case')}"
    else:
        lead = "every case scores the same in both"
    if scores and new.derived:
        lead += f"; {_disagreement(verification, old, new)}"
    return lead + (f"; {falls}" if falls else "")


def _deciding(comparisons: Sequence[Comparison]) -> list[Comparison]:
    return [one for one in comparisons if one.decides and one.verdict != "inconclusive"]


def _gate_name(gate: Comparison) -> str:
    return f"the score of `{gate.field}`" if gate.field else f"{gate.metric} outputs"


def is_loss(comparison: Comparison) -> bool:
    return bool(round(comparison.delta, 9)) and not is_gain(comparison.metric, comparison.delta)


def _falls(comparisons: Sequence[Comparison], named: Sequence[Comparison], old: Run, new: Run) -> Iterator[str]:
    """One for each field: its score if that fell, and else the measure that lost most."""
    losses = sorted(
        filter(is_loss, comparisons), key=lambda one: (one.metric not in ("score", "valid"), -abs(one.delta))
    )
    told = {one.field for one in named}
    for loss in losses:
        if loss.field not in told:
            told.add(loss.field)
            points = f"{abs(loss.delta) * 100:.{int(abs(loss.delta) < 0.01)}f} points"
            moved = f"{'fell' if loss.delta < 0 else 'rose'} {points}"
            yield f"{subject_of(loss)} {moved}" + (" (within chance)" if loss.verdict == "inconclusive" else "")
    for path, after in new.fields.items():
        if (before := old.fields.get(path)) is None:
            continue
        if before.error and after.error and after.error.mean > before.error.mean:
            low, high = amount_text(before.error.mean), amount_text(after.error.mean)
            yield f"mean error of `{path}` rose from {low} to {high}"
        if path in told:
            continue
        if after.not_in_input.hits > before.not_in_input.hits and after.not_in_input.value > before.not_in_input.value:
            yield f"`{path}` is not in the input {after.not_in_input.hits} times, up from {before.not_in_input.hits}"
        elif after.agreement.total and after.agreement.value < before.agreement.value:
            yield f"agreement of `{path}` fell from {before.agreement.value:.0%} to {after.agreement.value:.0%}"


def _disagreement(verification: Verification, old: Run, new: Run) -> str:
    found = (one for one in verification.disagreements if (one.old, one.new) == (old.label, new.label))
    differing = {example.case.id for one in found for example in one.examples}
    scope = count(len({output.case.id for output in new.outputs}), "untouched input") if new.derived else _scope([new])
    return f"they disagree on {len(differing)} of {scope}"


def _scope(runs: Sequence[Run]) -> str:
    cases = count(len({output.case.id for run in runs for output in run.outputs}), "case")
    if any(run.derived for run in runs):
        return f"{cases} and those derived from them"
    is_labelled = any(field.rates for run in runs for field in run.fields.values())
    return cases if is_labelled else f"{cases}, with no labels to score against"


def _standing(run: Run) -> str:
    valid = f"{run.valid.hits:,} of {count(run.valid.total, 'output')} valid"
    scores = [(field.rates["score"], path) for path, field in run.fields.items() if "score" in field.rates]
    if not scores:
        return valid
    rate, path = min(scores, key=lambda pair: pair[0].value)
    return f"{valid}; `{path}`{', the weakest field,' * (len(scores) > 1)} is right in {rate.hits:,} of {rate.total:,}"


@dataclass(frozen=True)
class Incident:
    case: Case
    what: str


def incidents(verification: Verification) -> tuple[str, list[Incident]]:
    """A title, and the cases that a reader should look at first."""
    runs = {run.label: run for run in verification.runs}
    pairs = list(pairs_of(verification))
    for old, new in pairs:
        if broken := _one_each(_broken(runs[old], runs[new])):
            return f"Cases that broke from {old} to {new}", broken
    for old, new in pairs[:1]:
        differing = (
            Incident(example.case, f"`{one.field}` {_change(*example.values)}")
            for one in verification.disagreements
            if (one.old, one.new) == (old, new) and not _is_labelled(runs[new].fields[one.field])
            for example in one.examples
        )
        if changed := _one_each(differing):
            return f"Cases that changed from {old} to {new}, which `schemalint cases label` can settle", changed
    last = runs[pairs[0][1]] if pairs else verification.runs[-1]
    return f"Cases that go wrong in {last.label}", _one_each(_wrong(last))


def _is_labelled(field: FieldResult) -> bool:
    return bool(field.rates) and not field.derived


def _one_each(found: Iterator[Incident]) -> list[Incident]:
    first: dict[str, Incident] = {}
    for incident in found:
        first.setdefault(incident.case.id, incident)
    return list(first.values())


def _change(before: object, after: object) -> str:
    return f"{shown(before, 30)} -> {shown(after, 30)}"


def _failure(output: Output) -> str | None:
    if output.completion.ending in ("truncated", "refused"):
        return output.completion.ending
    return output.problem if output.valid is False else None


def _broken(old: Run, new: Run) -> Iterator[Incident]:
    earlier = {(output.case.id, output.repeat): output for output in old.all_outputs}
    for output in (output for output in new.all_outputs if output.completion.ending != "error"):
        if (before := earlier.get((output.case.id, output.repeat))) is None:
            continue
        if before.valid and (failure := _failure(output)):
            yield Incident(output.case, failure[:80])
        for path, marks in output.marks.items():
            for was, now in zip(before.marks.get(path, ()), marks, strict=False):
                if was.right and not now.right:
                    yield Incident(output.case, f"`{path}` {_change(was.actual, now.actual)}")


def _wrong(run: Run) -> Iterator[Incident]:
    outputs = [output for output in run.all_outputs if output.completion.ending != "error"]
    yield from (Incident(output.case, failure[:80]) for output in outputs if (failure := _failure(output)))
    for output in outputs:
        for mark in (mark for marks in output.marks.values() for mark in marks if not mark.right):
            wanted = "the input has no answer" if mark.absent else f"should be {shown(mark.expected, 30)}"
            wanted = wanted if mark.is_known else "another run found a value"
            yield Incident(output.case, f"`{mark.field}` is {shown(mark.actual, 30)}, and {wanted}")
    for path, field in run.fields.items():
        # A field that is never in the input is more likely composed than invented.
        is_copied = field.not_in_input.hits < field.not_in_input.total
        for example in field.not_in_input_examples if is_copied and not _is_labelled(field) else ():
            yield Incident(example.case, f"`{path}` is {shown(example.values[0], 30)}, which is not in the input")
