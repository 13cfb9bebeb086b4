"""The table of a schema's runs side by side."""

from collections.abc import Callable, Iterator, Sequence

from schemalint.report.terminal import Terminal
from schemalint.report.text.verify.grid import Cell, grid
from schemalint.report.text.verify.verdicts import STYLES
from schemalint.report.verify_summary import MetricRow, metric_name, rows
from schemalint.verify.model import FieldResult, Rate, Run, Verification


def measure_lines(verification: Verification, terminal: Terminal) -> Iterator[str]:
    runs, scored = verification.runs, list(rows(verification))
    compares = len(runs) == 2
    table: list[Sequence[Cell]] = [["", *(run.label for run in runs), *["change in points"][:compares]]]
    table += [_scored(row, "", compares) for row in scored if row.field is None]
    table += _of_outputs(runs)
    for path in dict.fromkeys(path for run in reversed(runs) for path in run.fields):
        fields = [run.fields.get(path) for run in runs]
        table.append([(path, "bold")])
        for row in (row for row in scored if row.field == path and _says_something(row, fields)):
            table.append(_scored(row, "  ", compares))
            if row.metric == "accuracy":
                table.append(_row("  commonest answer", fields, _baseline))
        table += _of_field(fields)
    return grid(table, terminal)


def _rate(rate: Rate | None) -> str:
    return f"{rate.hits}/{rate.total} ({rate.low * 100:.0f}-{rate.high:.0%})" if rate and rate.total else ""


def _says_something(row: MetricRow, fields: Sequence[FieldResult | None]) -> bool:
    """No version can abstain wrongly if none can abstain."""
    return row.metric != "false_abstention" or any(rate and rate.hits for rate in row.rates) or _can_abstain(fields)


def _can_abstain(fields: Sequence[FieldResult | None]) -> bool:
    return any(field and field.has_escape for field in fields)


def _scored(row: MetricRow, indent: str, compares: bool) -> list[Cell]:
    cells: list[Cell] = [indent + metric_name(row.metric), *(_rate(rate) or "-" for rate in row.rates)]
    if compares and (change := row.comparison) and (change.rose or change.fell):
        figures = f"{change.delta * 100:+.0f} ({change.low * 100:+.0f} to {change.high * 100:+.0f})"
        cells.append((f"{figures} {change.verdict}", STYLES[change.verdict]))
    return cells


def _of_outputs(runs: Sequence[Run]) -> Iterator[list[str]]:
    rare = {
        "truncated": [run.truncated for run in runs],
        "refused": [run.refused for run in runs],
        "parsed but forbidden": [run.forbidden for run in runs],
    }
    yield from ([name, *map(_rate, rates)] for name, rates in rare.items() if any(rate.hits for rate in rates))
    yield ["target", *(run.target or "" for run in runs)]
    yield ["worked examples", *(f"{run.shots} of {run.shots_offered}" if run.shots_offered else "" for run in runs)]
    yield ["tokens per output", *(_mean(run.tokens) for run in runs)]


def _of_field(fields: Sequence[FieldResult | None]) -> Iterator[list[str]]:
    if _can_abstain(fields):
        yield _row("  in the escape", fields, lambda field: _rate(field.in_escape))
    if any(field and field.not_in_input.hits for field in fields):
        yield _row("  not in the input", fields, lambda field: _rate(field.not_in_input))
    if any(field and {"absent", "present"} <= field.escape_probability.keys() for field in fields):
        yield _row("  P(escape) absent", fields, lambda field: _probability(field, "absent"))
        yield _row("  P(escape) present", fields, lambda field: _probability(field, "present"))
    else:
        yield _row("  P(escape)", fields, lambda field: _probability(field, "all"))
    yield _row("  tokens", fields, lambda field: _mean(field.tokens))


def _row(name: str, fields: Sequence[FieldResult | None], cell: Callable[[FieldResult], str]) -> list[str]:
    return [name, *(cell(field) if field else "" for field in fields)]


def _baseline(field: FieldResult) -> str:
    return _rate(field.baseline.accuracy) if field.baseline else ""


def _mean(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"


def _probability(field: FieldResult, group: str) -> str:
    value = field.escape_probability.get(group)
    return "" if value is None else f"{value:.2f}" + ("" if field.has_escape else " forbidden")
