"""The closing lines of a check, shared by the formats that people read."""

from collections import Counter
from collections.abc import Sequence

from schemalint.calls.model import UnresolvedCall
from schemalint.lint.finding import CheckResult
from schemalint.report.finding_groups import FindingGroup
from schemalint.schema import Schema
from schemalint.wording import count


def tally(result: CheckResult, shown: Sequence[FindingGroup]) -> str:
    severities = Counter(entry.lead.severity for entry in shown)
    found = ", ".join(count(severities[name], name) for name in ("error", "warning", "note") if severities[name])
    aside = [
        f"{n:,} {how}" for n, how in ((result.suppressed, "suppressed"), (result.baselined, "in the baseline")) if n
    ]
    if found:
        verdict = f"Found {found}"
    else:
        incomplete = result.errors or result.unchecked or result.unresolved
        verdict = "No findings in what could be checked" if incomplete else "No findings"
    return verdict + (f" ({', '.join(aside)})." if aside else ".")


def found_counts(schemas: Sequence[Schema], unresolved: Sequence[UnresolvedCall]) -> list[str]:
    partial = sum(schema.partial for schema in schemas)
    return [
        count(len(schemas), "schema") + (f" ({partial:,} read in part)" if partial else ""),
        f"{count(len(unresolved), 'model call')} unresolved",
    ]


def coverage(result: CheckResult) -> str:
    schemas, calls = found_counts(result.schemas, result.unresolved)
    parts = [schemas, f"{count(len({(gap.schema, gap.pointer) for gap in result.unchecked}), 'node')} unchecked", calls]
    if result.without_target:
        parts.append(f"{count(result.without_target, 'schema')} with no known target (name one with --target)")
    if unreadable := len({error.path for error in result.errors if error.path}):
        parts.append(f"{count(unreadable, 'file')} with errors")
    return f"Coverage: {', '.join(parts)}."
