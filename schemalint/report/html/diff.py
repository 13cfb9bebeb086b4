"""The diff page: the two versions of each schema side by side, with changes in place and witnesses."""

from dataclasses import dataclass
from typing import Any

from schemalint.diff.model import Change, DiffResult, SchemaDiff
from schemalint.report.diff_summary import diff_tally, edits, evidence, not_compared, outcome_of
from schemalint.report.html.drawing import Drawing
from schemalint.wording import as_json


@dataclass(frozen=True)
class DiffCard:
    diff: SchemaDiff
    # By side. A remark is the number of a change, counted from 1.
    drawings: dict[str, Drawing[int]]
    fails: bool


def view(result: DiffResult) -> dict[str, Any]:
    cards = [_card(schema, result) for schema in result.schemas if schema.status != "unchanged"]
    return {
        "cards": sorted(cards, key=lambda card: not card.fails),
        "tally": diff_tally(result, edits(result)),
        "not_compared": not_compared(result),
        "outcome_of": outcome_of,
        "evidence": evidence,
        "as_json": as_json,
    }


def _card(diff: SchemaDiff, result: DiffResult) -> DiffCard:
    drawings: dict[str, Drawing[int]] = {
        side: Drawing(schema) for side, schema in (("old", diff.old), ("new", diff.new)) if schema
    }
    for number, change in enumerate(diff.changes, 1):
        for side, pointer in _places(change).items():
            if side in drawings:
                drawings[side].attach(pointer, number)
    return DiffCard(
        diff, drawings, result.replay_fails(diff) or any(result.fails(diff, change) for change in diff.changes)
    )


def _places(change: Change) -> dict[str, str]:
    both = dict(zip(("old", "new"), change.carriers[0], strict=True)) if change.carriers else {}
    return {side: pointer for side, pointer in both.items() if pointer} | {change.side: change.pointer}
