"""Walk two versions of a schema side by side, and name what differs."""

import json
from collections.abc import Hashable, Iterator

from schemalint.diff.changes.annotations import annotation_changes
from schemalint.diff.changes.arrays import compare_arrays
from schemalint.diff.changes.objects import Objects
from schemalint.diff.changes.pair import Comparison, Pair, Step
from schemalint.diff.changes.scalars import scalar_changes
from schemalint.diff.changes.unions import match_variants, unmatched_changes
from schemalint.diff.changes.unknowns import Unknowns, edit_between, unknown_changes
from schemalint.diff.changes.values import TooComplex, Value, Variant
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change
from schemalint.records import replace

# Two recursive schemas can pair each node of one with many of the other.
_VISITS_PER_NODE = 20


class Walk:
    """The audiences of its changes are first guesses, made without the rest of the schema."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._unknowns = Unknowns(comparison.old), Unknowns(comparison.new)
        self._seen: set[Hashable] = set()
        # Whether a part that cannot be read was edited, so that the documents do not tell the whole story.
        self.is_blind = False

    def changes(self) -> list[Change]:
        """In the order of the old version's fields. An edit to a shared definition is listed once."""
        old, new = self._comparison.old.outline, self._comparison.new.outline
        budget = _VISITS_PER_NODE * (len(old.routes) + len(new.routes))
        found: dict[Hashable, list[Change]] = {}
        pending: list[Change | Step] = [Step((old.root,), (new.root,), "", ("", ""), None)]
        while pending:
            if isinstance(item := pending.pop(), Change):
                edit = item.kind, item.side, item.pointer, item.audiences, json.dumps([item.old, item.new])
                found.setdefault(edit, []).append(item)
            elif len(self._seen) >= budget:
                self._give_up()
            elif self._is_new((item.old, item.new)):
                pending.extend(reversed(self._visit(item)))
        return [
            replace(same[0], carriers=tuple(dict.fromkeys(carrier for change in same for carrier in change.carriers)))
            for same in found.values()
        ]

    def _is_new(self, key: Hashable) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _visit(self, step: Step) -> list[Change | Step]:
        try:
            return [] if self._is_untouched(step) else list(self._compare(Pair(self._comparison, step)))
        except TooComplex:
            self._give_up()
            return []

    def _give_up(self) -> None:
        """The verdict on the whole schema still covers a part that is not walked, but not its unread code."""
        self.is_blind |= edit_between(self._comparison.old.unknowns, self._comparison.new.unknowns) == "shape"

    def _is_untouched(self, step: Step) -> bool:
        """The same text means the same thing, unless it refers to something else or stands for unread code."""
        old, new = ([node.value for node in nodes] for nodes in (step.old, step.new))
        if old != new or (text := json.dumps(old)) != json.dumps(new) or '"$ref"' in text:
            return False
        return not (self._unknowns[0].any_within(step.old) or self._unknowns[1].any_within(step.new))

    def _compare(self, pair: Pair) -> Iterator[Change | Step]:
        unknown = list(unknown_changes(pair, *self._unknowns))
        yield from unknown
        if any(change.kind is Kind.UNDECIDED for change in unknown):
            self.is_blind = True
            if pair.old.is_anything or pair.new.is_anything:
                return
        yield from scalar_changes(pair)
        yield from annotation_changes(pair)
        if pair.old.is_anything != pair.new.is_anything and pair.old.families != pair.new.families:
            return
        for type_name in ("object", "array"):
            if (old := _open(pair.old, type_name)) and (new := _open(pair.new, type_name)):
                yield from self._containers(pair, type_name, old, new)

    def _containers(
        self, pair: Pair, type_name: str, old: list[Variant], new: list[Variant]
    ) -> Iterator[Change | Step]:
        matches = match_variants(old, new)
        yield from unmatched_changes(pair, old, new, matches)
        for before, after in matches.items():
            if self._is_new((type_name, before.nodes, after.nodes)):
                yield from (
                    Objects(pair, before, after).compare()
                    if type_name == "object"
                    else compare_arrays(pair, before, after)
                )


def _open(value: Value, type_name: str) -> list[Variant]:
    return [variant for variant in value.of(type_name) if variant.members is None]
