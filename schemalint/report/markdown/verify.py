"""Verification results in Markdown."""

from collections.abc import Iterator

from schemalint.report.markdown.escaping import code, folded_table, text
from schemalint.report.verify_derived import proofs
from schemalint.report.verify_figures import MEANINGS, figures
from schemalint.report.verify_story import headline
from schemalint.report.verify_summary import (
    MetricRow,
    chain_text,
    change_text,
    floor_text,
    metric_name,
    prompt_text,
    rate_text,
    rows,
    scope_text,
)
from schemalint.verify.model import Verification, VerifyResult


def lines(result: VerifyResult) -> Iterator[str]:
    yield from ("### Verification", "", text(scope_text(result)))
    for verification in result.schemas:
        yield from ("", *_of_schema(verification))
    if remarks := [
        *map(chain_text, result.chains),
        *(finding.message for finding in result.findings),
        *(f"Not available: {name}" for name in result.unavailable),
    ]:
        yield from ("", *(f"- {text(remark)}" for remark in remarks))


def _of_schema(verification: Verification) -> Iterator[str]:
    verdict = f": **{verification.verdict}**" if verification.verdict else ""
    yield from (f"{code(verification.name)}{verdict}", "", f"{text(headline(verification)[1])}.", "")
    header = ("Field", "Measure", *(text(run.label) for run in verification.runs), "Change")
    # The gate comes first, since only the first rows are open.
    failing = verification.regressions
    ordered = sorted(rows(verification), key=lambda row: row.metric != "score" and row.comparison not in failing)
    notable = (figure for figure in figures(verification) if figure.is_notable and figure.measure in MEANINGS)
    others = [(code(figure.field or ""), figure.measure, *figure.cells, "") for figure in notable]
    yield from folded_table(header, [*map(_cells, ordered), *others])
    shots = ", ".join(f"{run.shots} for {run.label}" for run in verification.runs if run.shots_offered)
    remarks = [*map(floor_text, verification.missed_floors), *verification.warnings]
    remarks += [*(f"Derived: {proof}." for proof in proofs(verification)), *filter(None, [prompt_text(verification)])]
    if remarks := remarks + ([f"Worked examples: {shots}."] if shots else []):
        yield from ("", *(f"- {text(remark)}" for remark in remarks))


def _cells(row: MetricRow) -> tuple[str, ...]:
    change = f"{change_text(row.comparison)}, {row.comparison.verdict}" if row.comparison else ""
    return code(row.field or ""), metric_name(row.metric), *map(rate_text, row.rates), change
