"""Which object of the schema each JSON example in a prompt stands for."""

from collections.abc import Iterator
from typing import NamedTuple

from schemalint.lint import Context
from schemalint.lint.passages import Passage, Quote
from schemalint.meaning.roles import element
from schemalint.meaning.samples import Entry, Sample
from schemalint.schema import Node

_OF_A_SCHEMA = frozenset({"properties", "$defs", "$schema", "$ref"})


class Shown(NamedTuple):
    """An object in an example of the reply, and the one in the schema that it stands for."""

    sample: Sample
    owner: Node
    passage: Passage
    # It stands in an example of the whole reply, and not of a part that is being explained.
    is_whole: bool

    def key(self, entry: Entry) -> Quote:
        return self.passage.quote(entry.start, entry.start + len(entry.key))

    @property
    def opening(self) -> Quote:
        return self.passage.quote(self.sample.start, self.sample.end)


def replies(context: Context) -> Iterator[tuple[Sample, Passage]]:
    """The outermost samples that may show the reply."""
    for passage in context.instructions:
        for sample in passage.samples:
            is_a_turn = passage.role == "assistant" and not sample.lead.strip()
            if (is_a_turn or sample.purpose in ("reply", "example")) and _OF_A_SCHEMA.isdisjoint(sample.keys):
                yield sample, passage


def objects_in(sample: Sample) -> list[Sample]:
    return [one for one in sample.items or [sample] if one.kind == "object"]


def shown_objects(context: Context) -> list[Shown]:
    found: list[Shown] = []
    roots = element(context.outline.root).branches
    for outermost, passage in replies(context):
        for sample in objects_in(outermost):
            owner = _likest(sample, context.outline.objects)
            shared = _shared(sample, owner) if owner else 0
            is_announced = outermost.purpose != "example"
            if owner and (shared * 2 >= len(sample.keys) if is_announced else shared * 3 >= len(sample.keys) * 2):
                found += _within(Shown(sample, owner, passage, owner in roots))
    return found


def _shared(sample: Sample, owner: Node) -> int:
    return len({field.name for field in owner.fields}.intersection(sample.keys))


def _likest(sample: Sample, owners: list[Node]) -> Node | None:
    """None if it shares no key with any, or as many with two."""
    ranked = sorted(owners, key=lambda owner: -_shared(sample, owner))
    best, second, *_ = [*(_shared(sample, owner) for owner in ranked[:2]), 0, 0]
    return ranked[0] if best > second else None


def _within(shown: Shown) -> Iterator[Shown]:
    yield shown
    nodes = {field.name: field.node for field in shown.owner.fields}
    for entry in shown.sample.entries:
        owners = [one for one in element(nodes[entry.key]).branches if one.fields] if entry.key in nodes else []
        for sample in objects_in(entry.value):
            if sample.entries and (owner := owners[0] if len(owners) == 1 else _likest(sample, owners)):
                yield from _within(shown._replace(sample=sample, owner=owner))
