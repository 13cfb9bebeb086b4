"""The changes that were made at a call, and not to a schema."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct, field

from schemalint.calls.model import ModelCall
from schemalint.diff.calls.dropped import schemaless_successor
from schemalint.diff.calls.matching import Call, Sent, pair_calls, pair_payloads
from schemalint.diff.calls.wrapping import spelled, whole
from schemalint.diff.changes.unknowns import edit_between
from schemalint.diff.compare import Comparer
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change, SchemaDiff
from schemalint.diff.sides import Sides
from schemalint.records import replace
from schemalint.schema import Schema, Unknown
from schemalint.schema.location import TableMap
from schemalint.schema.model import Language
from schemalint.tree.base import PYTHON_SUFFIXES

if TYPE_CHECKING:
    from schemalint.diff.calls.enforcement import Enforcement


class CallEdit(Struct):
    """One edit, however many calls it reaches. `diff.old` is what they sent, and `diff.new` what they send."""

    diff: SchemaDiff
    calls: list[ModelCall] = field(default_factory=list)


class CallChanges:
    def __init__(self, sides: Sides, comparer: Comparer) -> None:
        self._sides = sides
        self._comparer = comparer
        self._edits: dict[Hashable, CallEdit] = {}

    @cached_property
    def _enforcement(self) -> "Enforcement":
        from schemalint.diff.calls.enforcement import Enforcement

        return Enforcement(self._sides.new)

    def between(self, old: Sequence[Call], new: Sequence[Call]) -> list[CallEdit]:
        pairs = pair_calls(old, new)
        for before, after in pairs.items():
            self._compare(before, after)
        sending = {(call.path, call.call.location.line) for call in new}
        for call in old:
            answer = next((one for one in call.sent if one.is_answer), None)
            if answer and call not in pairs and (place := schemaless_successor(call, self._sides, sending)):
                self._dropped(answer, replace(call.call, location=place, payloads=()))
        return list(self._edits.values())

    def _compare(self, old: Call, new: Call) -> None:
        unions = [[one for one in call.sent if "union" in one.payload.wrappers and one.schema] for call in (old, new)]
        if any(unions):
            before, after = ([one for one in call.sent if one.is_answer and one.schema] for call in (old, new))
            if before and after:
                self._shapes(before, after, new.call)
        for was, now in pair_payloads(old.sent, new.sent):
            if was.schema and now.schema:
                if not (any(unions) and was.is_answer):
                    self._shapes([was], [now], new.call)
                routes = [route for one in old.sent if one.key == was.key for route in one.payload.routes]
                is_moved = not set(now.payload.routes).issubset(routes)
                for change in self._enforcement.losses(was.schema, now.schema, routes, now.payload) if is_moved else ():
                    key = now.schema.id, change.pointer, change.message
                    self._add(key, SchemaDiff(now.schema, now.schema, changes=(change,)), new.call)
            self._unread(was, now, old.call, new.call)
        answers = [[one for one in call.sent if one.is_answer] for call in (old, new)]
        kept = {one.key for one in new.sent}
        is_gone = answers[0] and not answers[1] and kept.isdisjoint(one.key for one in answers[0])
        if is_gone and kept and {one.key for one in old.sent} > kept:
            self._dropped(answers[0][0], new.call)

    def _add(self, key: Hashable, diff: SchemaDiff, call: ModelCall) -> None:
        self._edits.setdefault(key, CallEdit(diff)).calls.append(call)

    def _shapes(self, old: Sequence[Sent], new: Sequence[Sent], call: ModelCall) -> None:
        """A schema that is sent on both sides stands here in its new version: its own edits are told elsewhere."""
        kept = {one.key: one.schema for one in new}
        was = list(dict.fromkeys(filter(None, (kept.get(one.key, one.schema) for one in old))))
        now = list(dict.fromkeys(filter(None, kept.values())))
        before, after = (tuple(one for one in side[0].payload.wrappers if one != "union") for side in (old, new))
        key = frozenset(was), before, frozenset(now), after
        if key[:2] == key[2:]:
            return
        if key in self._edits:
            self._edits[key].calls.append(call)
            return
        is_bare_swap = before == after and len(was) == len(now) == 1
        place = new[0].payload.location
        versions = (was[0], now[0]) if is_bare_swap else (whole(was, before, place), whole(now, after, place))
        compared = self._comparer.compare(*versions)
        names = [[one.short_name for one in side] for side in (was, now)]
        if names[0] == names[1] and was != now:
            names = [[self._sides.new.tree.display(one.id) for one in side] for side in (was, now)]
        lead = f"the call now sends {spelled(names[1], after)} in place of {spelled(names[0], before)}"
        changes = [replace(one, message=f"{lead}: {one.message}", versions=versions) for one in compared.changes]
        if not is_bare_swap:
            cause = f"{before} to {after}" if was == now else ""
            changes = [_at_call(change, was[0] if len(was) == 1 else None, cause) for change in changes]
        owner = next((schema for schema in now if schema in was), now[0])
        self._add(
            key, replace(compared, old=owner if owner in was else was[0], new=owner, changes=tuple(changes)), call
        )

    def _unread(self, old: Sent, new: Sent, old_call: ModelCall, call: ModelCall) -> None:
        """Code that converts a schema on its way, or that stands where no schema can be read."""
        before, after = ([one.payload.unread] if one.payload.unread else [] for one in (old, new))
        edit = edit_between(before, after)
        if not (old.schema or new.schema) and old.payload.wrappers != new.payload.wrappers:
            edit = "shape"
        if edit is None:
            return
        place, reason = new.payload.location, (after or before)[0].reason
        if edit == "shape":
            message = f"what the call sends was edited, and the effect cannot be told without running it: {reason}"
            change = Change(Kind.UNDECIDED, "", message, ("readers", "stored"), "new", "", place)
        else:
            message = "the code that computes the text of what the call sends was edited"
            change = Change(Kind.DESCRIPTION_CHANGED, "", message, ("model",), "new", "", place)
        was, now = old.schema or _stand_in(old_call, before[0]), new.schema or _stand_in(call, after[0])
        key = edit, *(tuple(one.behind or one.source for one in side) for side in (before, after))
        # With a schema on one side only, the unread code does not say which schema it replaced.
        swapped = (old.key, new.key) if not (old.schema and new.schema) else None
        self._add((key, swapped), SchemaDiff(now if old.schema and new.schema else was, now, changes=(change,)), call)

    def _dropped(self, old: Sent, call: ModelCall) -> None:
        name = f"`{old.schema.short_name}`" if old.schema else "a schema"
        message = f"the call no longer asks for {name}, so nothing holds the reply to it"
        change = Change(Kind.ENFORCEMENT_LOST, "", message, ("readers",), "new", "", call.location, untraced=True)
        schema = old.schema or _stand_in(call, old.payload.unread)
        self._add(("dropped", call.id), SchemaDiff(schema, schema, changes=(change,)), call)


def _at_call(change: Change, old: Schema | None, cause: str) -> Change:
    """A change between two wrapped forms, whose pointers become those of the one schema that was sent, if any."""
    assert change.versions is not None
    carriers = tuple((was.removeprefix("/$defs/0"), now) for was, now in change.carriers) if old else ()
    return replace(
        change,
        side="new",
        pointer="",
        carriers=carriers,
        versions=(old or change.versions[0], change.versions[1]),
        untraced=change.is_break,
        cause=cause and f"{cause}: {change.field}",
    )


def _stand_in(call: ModelCall, unread: Unknown | None) -> Schema:
    """What an unresolved call sends, under the call's id, so that it can be reported and released as a schema is."""
    path, _, name = call.id.partition("::")
    language: Language = "python" if path.lower().endswith(PYTHON_SUFFIXES) else "zod"
    return Schema(path, name, {}, language, TableMap({"": call.location}), unknowns=(unread,) if unread else ())
