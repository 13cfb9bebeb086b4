"""The text report of `check`."""

from collections.abc import Iterator

from schemalint.lint.finding import CheckResult
from schemalint.lint.fixes.outcome import FixResult
from schemalint.report.check_summary import coverage, tally
from schemalint.report.finding_groups import FindingGroup, group_findings
from schemalint.report.terminal import Terminal
from schemalint.report.text import fixes
from schemalint.report.text.excerpt import excerpt, place
from schemalint.result import Result
from schemalint.wording import count

# The same advice this many times over is one habit, and is explained once.
_HABIT = 3


def lines(result: CheckResult, terminal: Terminal) -> Iterator[str]:
    if not result.schemas and not result.findings:
        return
    if isinstance(result, FixResult) and result.is_preview:
        yield from fixes.lines(result, terminal)
        return
    shown = group_findings(result.findings)
    for first, *repeats in _habits(shown):
        yield from entry_lines(first, result, terminal)
        if repeats:
            yield terminal.wrap(f"the same in {count(len(repeats), 'more place')}:", indent=2)
        for lead in (repeat.lead for repeat in repeats):
            subject = ".".join(filter(None, (lead.owner, lead.field)))
            yield f"    {terminal.paint(place(result.tree, lead.location))}  {terminal.paint(subject, 'dim')}".rstrip()
        yield ""
    if terminal.verbose:
        yield from _gap_lines(result, terminal)
    if isinstance(result, FixResult):
        yield from fixes.lines(result, terminal)
    yield terminal.wrap(" ".join([tally(result, shown), *_next_steps(result, shown)]))
    yield terminal.wrap(coverage(result))


def entry_lines(entry: FindingGroup, result: Result, terminal: Terminal) -> Iterator[str]:
    lead = entry.lead
    yield terminal.wrap(lead.message, f"{lead.severity}[{entry.rules}]: ", lead.severity)
    notes = [*(("also", finding.message) for finding in entry.also), *(("help", advice) for advice in entry.advice)]
    notes += [("source", address) for address in entry.sources]
    yield from excerpt(result.tree, lead.location, terminal, lead.severity, lead.related, notes)


def _habits(shown: list[FindingGroup]) -> list[list[FindingGroup]]:
    by_wording: dict[object, list[FindingGroup]] = {}
    for entry in shown:
        said = tuple((finding.rule, finding.severity, finding.message) for finding in (entry.lead, *entry.also))
        by_wording.setdefault(said, []).append(entry)
    groups = [
        part for same in by_wording.values() for part in ([same] if len(same) >= _HABIT else [[one] for one in same])
    ]
    return sorted(groups, key=lambda group: group[0].lead.location)


def _next_steps(result: CheckResult, shown: list[FindingGroup]) -> Iterator[str]:
    fixable = sum(entry.lead.repair is not None for entry in shown)
    if fixable and not isinstance(result, FixResult):
        yield f"{fixable:,} may be fixable: preview with --diff --unsafe-fixes."


def _gap_lines(result: CheckResult, terminal: Terminal) -> Iterator[str]:
    schemas = {schema.id: schema for schema in result.schemas}
    for gap in result.unchecked:
        where = place(result.tree, schemas[gap.schema].locate(gap.pointer))
        yield terminal.wrap(f"{where}: {gap.reason}", "unchecked: ", "note")
    for call in result.unresolved:
        yield terminal.wrap(f"{place(result.tree, call.location)}: {call.reason}", "unresolved: ", "note")
