"""The table of a schema's runs side by side, and what its measures mean."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from schemalint.report.terminal import Terminal
from schemalint.report.text.verify.grid import Cell, grid
from schemalint.report.text.verify.verdicts import STYLES
from schemalint.report.verify_figures import MEANINGS, figures, short_rate
from schemalint.report.verify_story import is_loss
from schemalint.report.verify_summary import MetricRow, metric_name, rows
from schemalint.verify.model import Metric, Verification


@dataclass(frozen=True)
class Line:
    field: str | None
    measure: str
    cells: Sequence[Cell]
    # Whether it moved or, in a run by itself, is worth a look.
    is_news: bool
    is_loss: bool = False


def header(verification: Verification) -> list[Cell]:
    return ["", *(run.label for run in verification.runs), *["change in points"] * (len(verification.runs) == 2)]


def measure_table(verification: Verification) -> list[Line]:
    """The measures of whole outputs, and then those of each field."""
    scored = {(row.field, row.metric): row for row in rows(verification)}
    lines = [_scored(row, verification, scored) for row in scored.values() if _says_something(row, verification)]
    for figure in figures(verification):
        is_news = figure.is_notable and (len(figure.cells) == 1 or len(set(figure.cells)) > 1)
        lines.append(Line(figure.field, figure.measure, figure.cells, is_news))
    paths = dict.fromkeys([None, *(path for run in reversed(verification.runs) for path in run.fields)])
    places = {path: place for place, path in enumerate(paths)}
    return sorted(lines, key=lambda line: places[line.field])


def measure_lines(verification: Verification, terminal: Terminal) -> Iterator[str]:
    table: list[Sequence[Cell]] = [header(verification)]
    field = None
    for line in measure_table(verification):
        if line.field != field:
            table.append([(line.field or "", "bold")])
        field = line.field
        table.append(["  " * bool(field) + line.measure, *line.cells])
    return grid(table, terminal)


def legend_lines(measures: Iterable[str], terminal: Terminal) -> Iterator[str]:
    for name in dict.fromkeys(measures):
        if name in MEANINGS:
            yield terminal.wrap(MEANINGS[name], f"{name}: ", "dim")


def _says_something(row: MetricRow, verification: Verification) -> bool:
    """No version can abstain wrongly if none can abstain."""
    if row.metric != "false_abstention" or any(rate and rate.hits for rate in row.rates):
        return True
    return any(field.has_escape for run in verification.runs if (field := run.fields.get(row.field or "")))


def _scored(row: MetricRow, verification: Verification, others: dict[tuple[str | None, Metric], MetricRow]) -> Line:
    cells: list[Cell] = [short_rate(rate) or "-" for rate in row.rates]
    change = row.comparison
    if len(verification.runs) == 2 and change and (change.rose or change.fell):
        points = f"{change.delta * 100:+.0f} ({change.low * 100:+.0f} to {change.high * 100:+.0f})"
        cells.append((f"{points} {change.verdict}", STYLES[change.verdict]))
    if len(verification.runs) == 1:
        is_news = row.metric not in ("false_abstention", "missed_items") or any(one and one.hits for one in row.rates)
    else:
        is_news = len(set(cells)) > 1
    # With no absent value accuracy is the score, and with no forbidden output parsed is valid.
    twin = others.get((row.field, "score" if row.field else "valid"))
    is_repeat = twin is not None and twin is not row and twin.rates == row.rates
    return Line(row.field, metric_name(row.metric), cells, is_news and not is_repeat, bool(change and is_loss(change)))
