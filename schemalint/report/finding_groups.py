"""Findings as a person wants to read them: those that say one thing about one place form one group."""

from collections.abc import Iterable
from dataclasses import dataclass

from schemalint.lint.finding import SEVERITY_RANK, Finding
from schemalint.records import replace

_TARGET_RULES = ("target-rejects", "target-ignores", "sdk-weakens")


@dataclass(frozen=True)
class FindingGroup:
    """`lead` is the most severe finding, reworded to speak for the others where they say the same."""

    lead: Finding
    # What other findings at this place add.
    also: tuple[Finding, ...] = ()

    @property
    def rules(self) -> str:
        return ", ".join(dict.fromkeys(finding.rule for finding in (self.lead, *self.also)))

    @property
    def advice(self) -> list[str]:
        return list(dict.fromkeys(finding.help for finding in (self.lead, *self.also) if finding.help))

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(finding.source for finding in (self.lead, *self.also) if finding.source))

    @property
    def message(self) -> str:
        return "; ".join(finding.message for finding in (self.lead, *self.also))

    @property
    def help(self) -> str:
        return "; ".join(self.advice)


def group_findings(findings: Iterable[Finding]) -> list[FindingGroup]:
    """A class that several schemas share is reported once, and so is a node that several targets object to."""
    by_place: dict[object, list[Finding]] = {}
    for finding in findings:
        subject = "targets" if finding.rule in _TARGET_RULES else finding.rule
        by_place.setdefault((finding.location, finding.field, subject), []).append(finding)
    return _with_unread_evidence_merged([_merged(group) for group in by_place.values()])


def _merged(group: list[Finding]) -> FindingGroup:
    if len(group) == 1:
        return FindingGroup(group[0])
    by_claim: dict[tuple[str, str], list[Finding]] = {}
    # Two routes to one target may give the same message, of which the more severe stands.
    said: dict[str, Finding] = {}
    for finding in sorted(group, key=lambda finding: -SEVERITY_RANK[finding.severity]):
        if said.setdefault(finding.message, finding).severity != finding.severity:
            continue
        by_claim.setdefault((finding.severity, finding.message.removeprefix(finding.target or "")), []).append(finding)
    lead, *also = (_naming_all(same, claim) for (_, claim), same in by_claim.items())
    return FindingGroup(lead, tuple(also))


def _naming_all(same: list[Finding], claim: str) -> Finding:
    first = same[0]
    targets = list(dict.fromkeys(finding.target for finding in same if finding.target))
    if len(targets) < 2:
        return first
    names = f"{', '.join(targets[:-1])} and {targets[-1]}"
    return replace(first, message=f"{claim} (on {names})" if claim == first.message else names + claim)


def _with_unread_evidence_merged(merged: list[FindingGroup]) -> list[FindingGroup]:
    """Evidence that comes after the decision and that nothing reads has one cure: move it or drop it."""
    unread = {entry.lead.location: entry for entry in merged if entry.lead.rule == "unused-field"}
    absorbed: set[int] = set()
    for index, entry in enumerate(merged):
        if entry.lead.rule == "conclusion-before-evidence":
            for unused in (unread[spot] for spot, _ in entry.lead.related if spot in unread):
                advice = f"move it or drop it: {entry.lead.help}, or delete `{unused.lead.field}`"
                merged[index] = FindingGroup(
                    replace(entry.lead, help=advice), (*entry.also, replace(unused.lead, help=""))
                )
                absorbed.add(id(unused))
    return [entry for entry in merged if id(entry) not in absorbed]
