"""Changes to the parts of a schema that cannot be read without running code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from schemalint.diff.changes.pair import Pair
from schemalint.diff.changes.values import Conjunction, Value
from schemalint.diff.changes.wording import subject
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change
from schemalint.schema import Schema, Unknown
from schemalint.schema.pointer import lineage


class Unknowns:
    """One schema's unknown parts, by the node that holds each."""

    def __init__(self, schema: Schema) -> None:
        self._held: dict[str, list[Unknown]] = defaultdict(list)
        for unknown in schema.unknowns:
            self._held[_holder(schema, unknown.pointer)].append(unknown)
        self._above = {pointer for held in self._held for pointer in lineage(held)}

    def any_within(self, nodes: Conjunction) -> bool:
        return any(node.pointer in self._above for node in nodes)

    def of(self, value: Value, affects: str) -> list[Unknown]:
        return [gap for node in value.reached for gap in self._held.get(node.pointer, ()) if gap.affects == affects]


def _holder(schema: Schema, pointer: str) -> str:
    """The nearest node that a comparison visits. One under `not` or `if` is not."""
    outline = schema.outline
    return next((known for known in lineage(pointer) if outline.at(known) in outline.routes), "")


def sources(unknowns: Iterable[Unknown]) -> list[str]:
    def code(unknown: Unknown) -> str:
        if unknown.behind:
            return unknown.behind.text if unknown.affects == "text" else unknown.behind.shape
        return unknown.source or unknown.reason

    return sorted(map(code, unknowns))


def unknown_changes(pair: Pair, old: Unknowns, new: Unknowns) -> Iterator[Change]:
    """The same source is taken to mean the same thing; an edited one could mean anything."""
    name = subject(pair.path)
    for affects in ("shape", "text"):
        before, after = old.of(pair.old, affects), new.of(pair.new, affects)
        if sources(before) == sources(after):
            continue
        reason, pointer = (after or before)[0].reason, after[0].pointer if after else pair.new.pointer
        if affects == "shape":
            message = f"{name} was edited, and the effect cannot be told without running the code: {reason}"
            yield pair.change(Kind.UNDECIDED, message, ["readers", "stored"], pointer=pointer)
        else:
            message = f"the code that computes the text of {name} was edited"
            yield pair.change(Kind.DESCRIPTION_CHANGED, message, ["model"], pointer=pointer)
