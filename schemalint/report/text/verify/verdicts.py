"""What a verification concludes, in sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from schemalint.report.terminal import Style, Terminal
from schemalint.report.verify_summary import change_text, floor_text, subject_of
from schemalint.verify.model import Comparison, Run, Verification
from schemalint.verify.rates import is_gain
from schemalint.wording import count

STYLES: dict[str, Style] = {"better": "good", "worse": "error", "inconclusive": "dim"}


def verdict_lines(verification: Verification, terminal: Terminal) -> Iterator[str]:
    name, verdict = verification.name, verification.verdict
    gates = [comparison for comparison in verification.comparisons if comparison.gate]
    if verdict:
        deciding = verification.regressions or [gate for gate in gates if gate.field and gate.verdict == verdict]
        scores = "; ".join(f"{_gate_name(gate)} {change_text(gate)}" for gate in deciding)
        if verdict == "inconclusive":
            moved = any(gate.rose or gate.fell for gate in gates)
            scores = "no score moved by more than chance explains" if moved else "every case scores the same in both"
        yield terminal.wrap(f"{name}, {gates[0].new} against {gates[0].old}: {scores}", f"{verdict}: ", STYLES[verdict])
    else:
        yield terminal.wrap(f"{name} on {_scope(verification.runs)}", "measured: ", "bold")
    for check in verification.floors:
        if check.verdict == "missed":
            yield terminal.wrap(floor_text(check), "floor missed: ", "error")
        elif check.verdict == "inconclusive" and check.rate.total:
            yield terminal.wrap(f"{floor_text(check)}; too few cases to tell", "floor inconclusive: ", "warning")
    for warning in verification.warnings:
        yield terminal.wrap(warning, "note: ", "note")


def _gate_name(gate: Comparison) -> str:
    return f"`{gate.field}`" if gate.field else f"{gate.metric} outputs"


def _scope(runs: Sequence[Run]) -> str:
    cases = count(len({output.case.id for run in runs for output in run.outputs}), "case")
    is_labelled = any(field.rates for run in runs for field in run.fields.values())
    return cases if is_labelled else f"{cases}, with no labels to score against"


def pair_lines(verification: Verification, terminal: Terminal) -> Iterator[str]:
    """Gain and price for each pair of runs. Two plain versions need none: their table has the changes."""
    runs = {run.label: run for run in verification.runs}
    if len(runs) < 3 and not verification.runs[-1].fixes:
        return
    for (old, new), group in groupby(verification.comparisons, lambda comparison: (comparison.old, comparison.new)):
        fixes = "; ".join(f"{fix.rule} on `{fix.field}`" for fix in runs[new].fixes)
        advice = f": {runs[new].fixes[0].help}" if len(runs[new].fixes) == 1 else ""
        yield terminal.wrap(f" ({fixes}{advice})" if fixes else "", f"{new} against {old}", "bold")
        moved = [comparison for comparison in group if round(comparison.delta, 9)]
        parts = {
            "gain": [one for one in moved if one.metric != "score" and is_gain(one.metric, one.delta)],
            "price": [one for one in moved if one.metric != "score" and not is_gain(one.metric, one.delta)],
            "net": [one for one in moved if one.metric == "score"],
        }
        for title, comparisons in parts.items():
            for text in map(_described, comparisons) if comparisons else ["none measured"]:
                yield terminal.wrap(text, f"{title + ':':7}", "dim", indent=2)


def _described(comparison: Comparison) -> str:
    return f"{subject_of(comparison)} {change_text(comparison)}, {comparison.verdict}"
