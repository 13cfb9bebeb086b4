"""What a verification concludes, in sentences."""

from collections.abc import Iterator
from itertools import groupby

from schemalint.report.terminal import Style, Terminal
from schemalint.report.verify_derived import proofs
from schemalint.report.verify_story import headline
from schemalint.report.verify_summary import change_text, floor_text, prompt_text, subject_of
from schemalint.verify.model import Comparison, Run, Verification
from schemalint.verify.rates import is_gain
from schemalint.wording import count

STYLES: dict[str, Style] = {"better": "good", "worse": "error", "inconclusive": "dim"}


def verdict_lines(verification: Verification, terminal: Terminal, most_notes: int | None = None) -> Iterator[str]:
    word, sentence = headline(verification)
    yield terminal.wrap(sentence, f"{word}: ", STYLES.get(word, "bold"))
    proved = list(proofs(verification))
    shown = proved if most_notes is None else proved[: max(most_notes - 1, 1)]
    yield from (terminal.wrap(proof, "derived: ", "bold") for proof in shown)
    if prompt := prompt_text(verification):
        yield terminal.wrap(prompt)
    notes = [terminal.wrap(floor_text(check), "floor missed: ", "error") for check in verification.missed_floors]
    notes += [
        terminal.wrap(f"{floor_text(check)}; too few cases to tell", "floor inconclusive: ", "warning")
        for check in verification.floors
        if check.verdict == "inconclusive" and check.rate.total
    ]
    notes += [terminal.wrap(warning, "note: ", "note") for warning in verification.warnings]
    # A missed floor fails the run, so one always shows.
    kept = notes if most_notes is None else notes[: max(most_notes, bool(verification.missed_floors))]
    yield from kept
    if left_out := len(notes) - len(kept) + len(proved) - len(shown):
        yield terminal.paint(f"and {count(left_out, 'more note')}", "dim")


def fix_text(run: Run) -> str:
    fixes = "; ".join(dict.fromkeys(f"{fix.rule} on `{fix.field}`" for fix in run.fixes))
    return f"{fixes}: {run.fixes[0].help}" if len(run.fixes) == 1 else fixes


def pair_lines(verification: Verification, terminal: Terminal) -> Iterator[str]:
    """Gain and price for each pair of runs. Two plain versions need none: their table has the changes."""
    runs = {run.label: run for run in verification.runs}
    if len(runs) < 3 and not verification.runs[-1].fixes:
        return
    for (old, new), group in groupby(verification.comparisons, lambda comparison: (comparison.old, comparison.new)):
        yield terminal.wrap(f" ({fix_text(runs[new])})" if runs[new].fixes else "", f"{new} against {old}", "bold")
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
