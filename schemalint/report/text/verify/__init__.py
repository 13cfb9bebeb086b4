"""The text report of `verify`: for each schema the verdict, the versions side by side, and the details."""

from collections.abc import Iterator

from schemalint.report.finding_groups import group_findings
from schemalint.report.terminal import Terminal
from schemalint.report.text.check import entry_lines
from schemalint.report.text.verify.details import detail_lines, trace_lines
from schemalint.report.text.verify.measures import measure_lines
from schemalint.report.text.verify.verdicts import pair_lines, verdict_lines
from schemalint.report.verify_summary import scope_text
from schemalint.verify.model import VerifyResult


def lines(result: VerifyResult, terminal: Terminal) -> Iterator[str]:
    if not result.schemas:
        return
    for verification in result.schemas:
        for section in (verdict_lines, measure_lines, pair_lines, detail_lines, trace_lines):
            if written := list(section(verification, terminal)):
                yield from (*written, "")
    for entry in group_findings(result.findings):
        yield from (*entry_lines(entry, result, terminal), "")
    is_recorded = result.model is not None and result.model.source == "recorded"
    if result.unavailable:
        source = "recorded outputs" if is_recorded else "this server"
        yield terminal.wrap(f"Not available from {source}: {', '.join(result.unavailable)}.")
    yield terminal.wrap("Intervals are in brackets." if is_recorded else scope_text(result))
