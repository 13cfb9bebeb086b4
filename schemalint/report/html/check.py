"""The audit page: schemas ranked by need of attention, a schema-by-target matrix, and each schema drawn."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from schemalint.lint.finding import CheckResult, Finding, Gap
from schemalint.report.check_summary import coverage, tally
from schemalint.report.finding_groups import FindingGroup, group_findings
from schemalint.report.html.calls import call_map
from schemalint.report.html.drawing import Drawing
from schemalint.schema import Schema
from schemalint.targets.delivery import Delivery

Item = TypeVar("Item", Finding, Gap)


@dataclass(frozen=True)
class TargetCell:
    """What one target does with one schema. `tone` is a severity, "good" or "unknown"."""

    tone: str
    text: str
    detail: str
    in_use: bool


@dataclass(frozen=True)
class CheckCard:
    schema: Schema
    counts: Counter[str]
    drawing: Drawing[FindingGroup]
    order: str
    gaps: list[Gap]
    cells: list[TargetCell]

    @property
    def need(self) -> tuple[int, ...]:
        return self.counts["error"], self.counts["warning"], self.counts["note"], len(self.gaps)


class _Matrix:
    """What each target does with each schema."""

    def __init__(self, survey: CheckResult) -> None:
        self._deliveries = survey.deliveries
        self._findings, self._gaps = _by_schema(survey.findings), _by_schema(survey.unchecked)
        self.targets = list(dict.fromkeys(one.target for own in survey.deliveries.values() for one in own))

    def cell(self, schema_id: str, target: str, *, in_use: bool) -> TargetCell:
        if not any(delivery.target == target for delivery in self._deliveries[schema_id]):
            return TargetCell("unknown", "-", "", in_use)
        return TargetCell(*_verdict(target, self._findings[schema_id], self._gaps[schema_id]), in_use)


def view(result: CheckResult) -> dict[str, Any]:
    matrix = _Matrix(result.survey or result)
    findings, gaps = _by_schema(result.findings), _by_schema(result.unchecked)
    cards = [
        _card(schema, result.deliveries[schema.id], group_findings(findings[schema.id]), gaps[schema.id], matrix)
        for schema in result.schemas
    ]
    cards.sort(key=lambda card: card.need, reverse=True)
    shown = group_findings(result.findings)
    elsewhere = [entry for entry in shown if entry.lead.schema not in result.deliveries]
    numbered = {card.schema.id: (number, card.counts) for number, card in enumerate(cards, 1)}
    pipelines, lone_calls = call_map(result.calls, result.feeds, numbered)
    return {
        "pipelines": pipelines,
        "lone_calls": lone_calls,
        "cards": cards,
        "targets": matrix.targets,
        "elsewhere": elsewhere,
        "tally": tally(result, shown),
        "coverage": coverage(result),
    }


def _card(
    schema: Schema, deliveries: list[Delivery], shown: list[FindingGroup], gaps: list[Gap], matrix: _Matrix
) -> CheckCard:
    drawing: Drawing[FindingGroup] = Drawing(schema, deliveries[0].key_order) if deliveries else Drawing(schema)
    for entry in shown:
        drawing.attach(entry.lead.pointer, entry)
    in_use = {delivery.target for delivery in deliveries}
    cells = [matrix.cell(schema.id, target, in_use=target in in_use) for target in matrix.targets]
    order = f"in the order in which {deliveries[0].target} generates them" if deliveries else "in declared order"
    return CheckCard(schema, Counter(entry.lead.severity for entry in shown), drawing, order, gaps, cells)


def _by_schema(items: Iterable[Item]) -> defaultdict[str, list[Item]]:
    grouped = defaultdict(list)
    for item in items:
        grouped[item.schema].append(item)
    return grouped


def _verdict(target: str, findings: list[Finding], gaps: list[Gap]) -> tuple[str, str, str]:
    own = [finding for finding in findings if finding.target == target]
    detail = "; ".join(dict.fromkeys(finding.message for finding in own[:5]))
    if any(finding.severity == "error" for finding in own):
        return "error", "rejected", detail
    if any(finding.severity == "warning" for finding in own):
        is_refused = any(finding.severity == "warning" and finding.rule == "target-rejects" for finding in own)
        return "warning", "may be rejected" if is_refused else "weakened", detail
    if own:
        return "note", "see note", detail
    if unknown := [gap.reason for gap in gaps if gap.target in ("", target)]:
        return "unknown", "not all known", "; ".join(dict.fromkeys(unknown[:5]))
    return "good", "enforced", ""
