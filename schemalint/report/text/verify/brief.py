"""One schema on one screen: the verdict, the rates that moved, and the cases that broke."""

from collections.abc import Iterator, Sequence

from schemalint.contracts.inputs import question
from schemalint.report.terminal import Terminal
from schemalint.report.text.verify.grid import grid
from schemalint.report.text.verify.measures import Line, header, legend_lines, measure_table
from schemalint.report.text.verify.verdicts import fix_text, verdict_lines
from schemalint.report.verify_story import incidents, pairs_of, reason
from schemalint.verify.model import Verification
from schemalint.wording import count, shown

# Of 40, the rest are the report's last lines.
_MOST_LINES = 35
# The most rates, cases, notes and pairs of runs, tried in turn until the lines fit.
_ALLOWANCES = ((16, 6, 8, 8), (12, 5, 5, 5), (9, 4, 4, 4), (6, 3, 3, 3), (4, 2, 2, 2), (2, 1, 1, 1), (1, 1, 0, 0))
_DECIDING = ("valid", "parsed", "score")


def brief_lines(verification: Verification, terminal: Terminal, explained: set[str]) -> list[str]:
    """`explained` holds the measures that the report has explained, and gains those that these lines do."""
    table = [line for line in measure_table(verification) if line.is_news]
    ranked = sorted(table, key=lambda line: (line.measure not in _DECIDING, not line.is_loss))
    title, cases = incidents(verification)
    listed = [
        terminal.wrap(f"  {one.what}{_quoted(question(one.case.input))}", one.case.id, "dim", indent=2)
        for one in cases[: _ALLOWANCES[0][1]]
    ]
    pairs = list(_pair_lines(verification, terminal))
    for most_rates, most_cases, most_notes, most_pairs in _ALLOWANCES:
        kept = [line for line in table if line in ranked[:most_rates]]
        sections = [
            list(verdict_lines(verification, terminal, most_notes)),
            _cut(pairs[:most_pairs], len(pairs) - most_pairs, "comparison", terminal),
            _cut(_rate_lines(verification, kept, terminal), len(table) - most_rates, "rate", terminal),
            [terminal.wrap("", title, "bold")] * bool(cases)
            + _cut(listed[:most_cases], len(cases) - most_cases, "case", terminal),
            list(legend_lines([line.measure for line in kept if line.measure not in explained], terminal)),
        ]
        lines = [line for section in sections if section for line in (*section, "")]
        if sum(line.count("\n") + 1 for line in lines) <= _MOST_LINES:
            break
    explained.update(line.measure for line in kept)
    return lines


def _quoted(text: str) -> str:
    return f"  {shown(text, 50)}" if text else ""


def _cut(lines: list[str], left_out: int, noun: str, terminal: Terminal) -> list[str]:
    return [*lines, terminal.paint(f"  and {count(left_out, f'more {noun}')}", "dim")] if left_out > 0 else lines


def _rate_lines(verification: Verification, kept: Sequence[Line], terminal: Terminal) -> list[str]:
    rows = [[f"`{line.field}` {line.measure}" if line.field else line.measure, *line.cells] for line in kept]
    return list(grid([header(verification), *rows], terminal)) if rows else []


def _pair_lines(verification: Verification, terminal: Terminal) -> Iterator[str]:
    """The first line speaks for the pair that is judged, or for the only one."""
    runs, pairs = {run.label: run for run in verification.runs}, pairs_of(verification)
    for (old, new), comparisons in pairs.items():
        fixes = f" ({fix_text(runs[new])})" if runs[new].fixes else ""
        if len(pairs) == 1 or (old, new) == verification.judged:
            yield from [terminal.wrap(fixes, new, "bold")] * bool(fixes)
        else:
            yield terminal.wrap(f"{fixes}: {reason(verification, comparisons)}", f"{new} against {old}", "bold")
