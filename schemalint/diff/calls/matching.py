"""Pair each model call with its other version, through moves, renames and renumbering."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from schemalint.calls.model import ModelCall, Payload
from schemalint.diff.moved_schemas import overlap
from schemalint.schema import Schema

_MAX_PAIRS = 10_000
_LEAST_LIKENESS = 0.5


class Sent(Struct, frozen=True, eq=False):
    """A payload with its schema. `key` is the same for both versions of a schema, and None if it is unresolved."""

    payload: Payload
    schema: Schema | None
    key: str | None

    @property
    def is_answer(self) -> bool:
        return not self.payload.routes or any(route.asks_for_answer for route in self.payload.routes)

    @property
    def form(self) -> Hashable:
        behind = self.payload.unread and self.payload.unread.behind
        return self.key, self.payload.wrappers, behind and behind.shape


class Call(Struct, frozen=True, eq=False, dict=True):
    call: ModelCall
    sent: tuple[Sent, ...]

    @property
    def scope(self) -> str:
        """Its id without the number, which changes when an earlier call of the function comes or goes."""
        path, _, name = self.call.id.partition("::")
        return f"{path}::{name.partition('#')[0]}"

    @property
    def name(self) -> str:
        return self.scope.partition("::")[2]

    @property
    def path(self) -> str:
        return self.call.location.path

    @cached_property
    def forms(self) -> Hashable:
        return frozenset(one.form for one in self.sent)

    @cached_property
    def routes(self) -> Hashable:
        return frozenset(self.call.routes)


def with_schemas(calls: Sequence[ModelCall], schemas: Mapping[str, Schema], keys: Mapping[str, str]) -> list[Call]:
    """A payload whose schema is excluded, or in a broken file, is left out."""

    def sent(payload: Payload) -> Sent:
        if payload.schema is None:
            return Sent(payload, None, None)
        return Sent(payload, schemas[payload.schema], keys[payload.schema])

    return [
        Call(call, tuple(sent(one) for one in call.payloads if one.schema is None or one.schema in schemas))
        for call in calls
    ]


def pair_calls(old: Sequence[Call], new: Sequence[Call]) -> dict[Call, Call]:
    """The surest evidence is used first. A call that is left over was added or removed."""
    pairs: dict[Call, Call] = {}
    gone, come = dict.fromkeys(old), dict.fromkeys(new)

    def join(before: Call, after: Call) -> None:
        pairs[before] = after
        del gone[before], come[after]

    def by(key_of: Callable[[Call], Hashable], *, evenly: bool = False) -> None:
        """In the order of the source. With `evenly`, only where as many came as went."""
        groups: dict[Hashable, tuple[list[Call], list[Call]]] = defaultdict(lambda: ([], []))
        for side, calls in enumerate((gone, come)):
            for call in calls:
                groups[key_of(call)][side].append(call)
        for key, (before, after) in groups.items():
            if key is not None and not (evenly and len(before) != len(after)):
                for pair in zip(before, after, strict=False):
                    join(*pair)

    sizes = [Counter(call.scope for call in side) for side in (old, new)]
    by(lambda call: (call.scope, call.forms, call.routes))
    by(lambda call: (call.scope, call.forms))
    # What a function's only call sends is what its callers get, wherever the old schema has gone.
    by(lambda call: call.scope if sizes[0][call.scope] == sizes[1][call.scope] == 1 else None)
    by(lambda call: (call.name, call.forms, call.routes))
    by(lambda call: (call.forms, call.routes))
    by(lambda call: (call.name, call.forms))
    by(lambda call: (call.path, call.forms))
    by(lambda call: call.forms)
    for before, after in _alike(list(gone), list(come)):
        if before in gone and after in come:
            join(before, after)
    by(lambda call: call.scope, evenly=True)
    by(lambda call: (call.path.rpartition("/")[2], call.name), evenly=True)
    return pairs


def _alike(gone: list[Call], come: list[Call]) -> Iterator[tuple[Call, Call]]:
    """Those that send much the same, the likeliest first."""
    if len(gone) * len(come) > _MAX_PAIRS:
        return
    scores = {}
    for old in gone:
        for new in come:
            content = max((likeness(one, other) for one in old.sent for other in new.sent), default=0)
            nearness = (old.name == new.name) + (old.path == new.path)
            if content >= (_LEAST_LIKENESS if nearness else 1):
                scores[old, new] = nearness + content
    yield from sorted(scores, key=lambda pair: -scores[pair])


def likeness(old: Sent, new: Sent) -> float:
    """From 0 to 1, which only the same schema, or the same unread code, reaches."""
    if old.schema and new.schema:
        same_name = old.schema.short_name == new.schema.short_name
        return 1 if old.key == new.key else min(0.9, overlap(old.schema, new.schema) + _LEAST_LIKENESS * same_name)
    before, after = (None if one.schema else one.payload.unread for one in (old, new))
    return _LEAST_LIKENESS if before and after and before.source == after.source else 0


def pair_payloads(old: Sequence[Sent], new: Sequence[Sent]) -> list[tuple[Sent, Sent]]:
    """A tool, or one of several alternatives, may come and go freely."""
    pairs: list[tuple[Sent, Sent]] = []
    gone, come = list(old), list(new)
    tests: tuple[Callable[[Sent, Sent], bool], ...] = (
        lambda one, other: one.form == other.form,
        lambda one, other: one.key == other.key,
        lambda one, other: likeness(one, other) >= _LEAST_LIKENESS,
    )
    for fits in tests:
        for one in list(gone):
            if other := next((each for each in come if fits(one, each)), None):
                pairs.append((one, other))
                gone.remove(one)
                come.remove(other)
    if len(old) == len(new) == 1:
        return [(old[0], new[0])]
    answers = [one for one in old if one.is_answer]
    gone, come = ([one for one in side if one.is_answer] for side in (gone, come))
    if len(answers) == 1:
        # The code that gets the answer was written for this one schema.
        return [*pairs, *((answers[0], other) for other in come)]
    return [*pairs, *(zip(gone, come, strict=True) if len(gone) == len(come) else ())]
