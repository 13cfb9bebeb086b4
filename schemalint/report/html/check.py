"""The audit page: schemas ranked by need of attention, a schema-by-target matrix, and each schema drawn."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from schemalint.lint.finding import CheckResult, Finding, Gap
from schemalint.report.entries import Entry, entries
from schemalint.report.html.drawing import Drawing
from schemalint.report.summary import coverage, tally
from schemalint.schema import Schema

Item = TypeVar("Item", Finding, Gap)


@dataclass(frozen=True)
class Cell:
    """What one target does with one schema. `tone` is a severity, "good" or "unknown"."""

    tone: str
    text: str
    detail: str
    in_use: bool


@dataclass(frozen=True)
class Card:
    schema: Schema
    counts: Counter[str]
    drawing: Drawing[Entry]
    order: str
    gaps: list[Gap]
    cells: list[Cell]

    @property
    def need(self) -> tuple[int, ...]:
        return self.counts["error"], self.counts["warning"], self.counts["note"], len(self.gaps)


def view(result: CheckResult) -> dict[str, Any]:
    survey = result.survey or result
    targets = list(dict.fromkeys(d.target for deliveries in survey.deliveries.values() for d in deliveries))
    findings, gaps = _by_schema(result.findings), _by_schema(result.unchecked)
    surveyed, unsurveyed = _by_schema(survey.findings), _by_schema(survey.unchecked)
    cards = []
    for schema in result.schemas:
        deliveries = result.deliveries[schema.id]
        shown = entries(findings[schema.id])
        drawing: Drawing[Entry] = Drawing(schema, deliveries[0].key_order) if deliveries else Drawing(schema)
        for entry in shown:
            drawing.attach(entry.lead.pointer, entry)
        judged = {delivery.target for delivery in survey.deliveries[schema.id]}
        cells = [
            Cell(
                *_verdict(target, surveyed[schema.id], unsurveyed[schema.id])
                if target in judged
                else ("unknown", "-", ""),
                in_use=any(delivery.target == target for delivery in deliveries),
            )
            for target in targets
        ]
        order = f"in the order in which {deliveries[0].target} generates them" if deliveries else "in declared order"
        cards.append(Card(schema, Counter(e.lead.severity for e in shown), drawing, order, gaps[schema.id], cells))
    cards.sort(key=lambda card: card.need, reverse=True)
    shown = entries(result.findings)
    elsewhere = [entry for entry in shown if entry.lead.schema not in result.deliveries]
    return {
        "cards": cards,
        "targets": targets,
        "elsewhere": elsewhere,
        "tally": tally(result, shown),
        "coverage": coverage(result),
    }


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
