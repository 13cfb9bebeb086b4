"""The text report of `verify`: for each schema the verdict and what is behind it, in brief or in full."""

from collections.abc import Iterator

from schemalint.report.finding_groups import group_findings
from schemalint.report.terminal import Terminal
from schemalint.report.text.check import entry_lines
from schemalint.report.text.verify.brief import brief_lines
from schemalint.report.text.verify.details import detail_lines, trace_lines
from schemalint.report.text.verify.measures import legend_lines, measure_lines, measure_table
from schemalint.report.text.verify.verdicts import pair_lines, verdict_lines
from schemalint.report.verify_summary import chain_text, scope_text
from schemalint.verify.model import VerifyResult

_IN_FULL = (verdict_lines, measure_lines, pair_lines, detail_lines)
_SOURCES = {"recorded": "recorded outputs", "function": "a function"}


def lines(result: VerifyResult, terminal: Terminal) -> Iterator[str]:
    if not result.schemas:
        return
    explained: set[str] = set()
    for verification in result.schemas:
        if not terminal.verbose:
            yield from brief_lines(verification, terminal, explained)
        for section in (*_IN_FULL * terminal.verbose, trace_lines):
            if written := list(section(verification, terminal)):
                yield from (*written, "")
    if terminal.verbose:
        measures = (line.measure for verification in result.schemas for line in measure_table(verification))
        yield from (*legend_lines(measures, terminal), "")
    for chain in result.chains:
        yield from (terminal.wrap(chain_text(chain), "chain: ", "bold"), "")
    for entry in group_findings(result.findings):
        yield from (*entry_lines(entry, result, terminal), "")
    is_recorded = result.model is not None and result.model.source == "recorded"
    if not terminal.verbose:
        yield terminal.wrap("--verbose shows every measure and case.")
    elif result.unavailable and result.model:
        source = _SOURCES.get(result.model.source, "this server")
        yield terminal.wrap(f"Not available from {source}: {', '.join(result.unavailable)}.")
    yield terminal.wrap("Intervals are in brackets." if is_recorded else scope_text(result))
