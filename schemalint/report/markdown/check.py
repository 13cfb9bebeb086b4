"""Findings in Markdown."""

from collections.abc import Iterator

from schemalint.lint.finding import SEVERITY_RANK, CheckResult
from schemalint.report.check_summary import coverage, tally
from schemalint.report.finding_groups import group_findings
from schemalint.report.markdown.escaping import code, folded_table, text


def lines(result: CheckResult) -> Iterator[str]:
    shown = sorted(group_findings(result.findings), key=lambda entry: -SEVERITY_RANK[entry.lead.severity])
    yield from ("### Findings", "", f"**{text(tally(result, shown))}** {text(coverage(result))}")
    rows = [
        (
            f"{entry.lead.severity} {code(entry.rules)}",
            code(result.tree.place(entry.lead.location.path, entry.lead.location.line)),
            text(entry.message),
            text(entry.help),
        )
        for entry in shown
    ]
    if rows:
        yield from ("", *folded_table(("Rule", "Where", "What goes wrong", "Repair"), rows))
