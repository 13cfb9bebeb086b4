"""Changes to the parts of a schema that cannot be read without running code."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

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


def edit_between(old: Sequence[Unknown], new: Sequence[Unknown]) -> Literal["shape", "text"] | None:
    """What an edit to some unread code can have changed, if there was one."""
    if not all(one.behind for one in (*old, *new)):
        if sorted(one.source or one.reason for one in old) == sorted(one.source or one.reason for one in new):
            return None
        return "text" if all(one.affects == "text" for one in (*old, *new)) else "shape"
    before, after = ([one.behind for one in side if one.behind and one.affects != "text"] for side in (old, new))
    if sorted(one.shape for one in before) != sorted(one.shape for one in after):
        return "shape"
    # A caller that is only added, or only removed, edits nothing for the others.
    was, now = (Counter(argument for one in side for argument in one.arguments) for side in (before, after))
    if was - now and now - was:
        return "shape"
    texts = [sorted(one.behind.text for one in side if one.behind) for side in (old, new)]
    return None if texts[0] == texts[1] else "text"


def unknown_changes(pair: Pair, old: Unknowns, new: Unknowns) -> Iterator[Change]:
    """The same source is taken to mean the same thing; an edited one could mean anything."""
    name, edits = subject(pair.path), {}
    for affects in ("text", "variant", "shape"):
        before, after = old.of(pair.old, affects), new.of(pair.new, affects)
        if edit := edit_between(before, after):
            edits[edit] = (after or before)[0].reason, after[0].pointer if after else pair.new.pointer
    if "shape" in edits:
        reason, pointer = edits["shape"]
        message = f"{name} was edited, and the effect cannot be told without running the code: {reason}"
        yield pair.change(Kind.UNDECIDED, message, ["readers", "stored"], pointer=pointer)
    if "text" in edits:
        message = f"the code that computes the text of {name} was edited"
        yield pair.change(Kind.DESCRIPTION_CHANGED, message, ["model"], pointer=edits["text"][1])
