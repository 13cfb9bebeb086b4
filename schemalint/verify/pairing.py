"""Pair the expected items of a list with an output's, without trying every one against every other.

Each item has keys that sort its values, by path. Only items that lie close in some sorting are compared.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

Key = tuple[Fraction, str]
Keys = Mapping[str, Key]
# Of a value that is left out, or is an escape.
NO_VALUE: Key = (Fraction(0), "\0")

# Up to this many items, all of them are tried.
_FEW = 12
# How far to each side of its place in a sorting an item looks.
_REACH = 2
_ROUNDS = 3


@dataclass
class Pairing:
    """`likeness` says, for an expected item and one of the output's, how many values are right and out of how many."""

    wanted: Sequence[Keys]
    got: Sequence[Keys]
    likeness: Callable[[int, int], tuple[int, int]]

    def best(self) -> dict[int, int]:
        """For each expected item, the output's item that is most like it, if half of its values are right."""
        partners: dict[int, int] = {}
        # Most items have an exact twin, which one look finds.
        if len(self.got) > _FEW:
            twins = _Neighbours(self, range(len(self.wanted)), range(len(self.got))).twins()
            self._take((pair for pair in twins if self._is_right(*pair)), partners)
        for _ in range(_ROUNDS):
            wanted = [index for index in range(len(self.wanted)) if index not in partners]
            near = _Neighbours(self, wanted, sorted(set(range(len(self.got))).difference(partners.values())))
            if not self._take(((one, other) for one in wanted for other in near.of(one)), partners):
                break
        return partners

    def exact(self, start: Mapping[int, int]) -> dict[int, int] | None:
        """A pairing of all the items in which every value is right, if there is one. `start` is a first try."""
        if len(self.wanted) != len(self.got):
            return None
        partners = {one: other for one, other in start.items() if self._is_right(one, other)}
        owners = {other: one for one, other in partners.items()}
        near = _Neighbours(self, range(len(self.wanted)), range(len(self.got)))
        single = [index for index in range(len(self.wanted)) if index not in partners]
        return partners if all(self._make_room(index, near, partners, owners) for index in single) else None

    def _is_right(self, wanted: int, got: int) -> bool:
        right, total = self.likeness(wanted, got)
        return right == total

    def _take(self, pairs: Iterable[tuple[int, int]], partners: dict[int, int]) -> bool:
        """Add the most alike of some pairs of free items first. False if there is none to add."""
        ranked, taken = [], set()
        for wanted, got in pairs:
            right, total = self.likeness(wanted, got)
            if 2 * right >= total:
                ranked.append((-right / total if total else -1, -right, abs(wanted - got), wanted, got))
        for *_, wanted, got in sorted(ranked):
            if wanted not in partners and got not in taken:
                partners[wanted] = got
                taken.add(got)
        return bool(ranked)

    def _make_room(self, first: int, near: "_Neighbours", partners: dict[int, int], owners: dict[int, int]) -> bool:
        """Find an item a partner by moving others along: with a tolerance, the first fit may be another's only one."""
        reached_from: dict[int, int] = {}
        queue = deque([first])
        while queue:
            wanted = queue.popleft()
            for got in near.of(wanted):
                if got in reached_from or not self._is_right(wanted, got):
                    continue
                reached_from[got] = wanted
                if got not in owners:
                    _shift(got, reached_from, partners, owners)
                    return True
                queue.append(owners[got])
        return False


def _shift(free: int | None, reached_from: dict[int, int], partners: dict[int, int], owners: dict[int, int]) -> None:
    while free is not None:
        owners[free] = wanted = reached_from[free]
        partners[wanted], free = free, partners.get(wanted)


@dataclass
class _Neighbours:
    """Among some of the items, which of the output's are worth comparing with each expected one."""

    items: Pairing
    wanted: Sequence[int]
    got: Sequence[int]

    def of(self, wanted: int) -> Sequence[int]:
        return self.got if len(self.got) <= _FEW else sorted(self._near[wanted])

    def twins(self) -> Iterator[tuple[int, int]]:
        """The items with equal keys: those at the same place, and then the others in order."""
        shapes = defaultdict(list)
        for index in self.wanted:
            shapes[tuple(sorted(self.items.wanted[index]))].append(index)
        # The items with the most labels have the fewest twins to choose from.
        free = dict.fromkeys(self.got)
        for paths in sorted(shapes, key=len, reverse=True):
            keys = {index: _keys_at(self.items.got[index], paths) for index in free}
            own = {index: _keys_at(self.items.wanted[index], paths) for index in shapes[paths]}
            pairs = {index: index for index, key in own.items() if keys.get(index) == key}
            waiting = defaultdict[tuple[Key, ...], deque[int]](deque)
            for index in (index for index in free if index not in pairs):
                waiting[keys[index]].append(index)
            pairs |= {
                index: waiting[key].popleft() for index, key in own.items() if index not in pairs and waiting[key]
            }
            for got in pairs.values():
                del free[got]
            yield from pairs.items()

    @cached_property
    def _near(self) -> dict[int, set[int]]:
        near = {index: set(_around(self.got, rank)) for rank, index in enumerate(self.wanted)}
        for wanted, got in self.twins():
            near[wanted].add(got)
        for path in {path for index in self.wanted for path in self.items.wanted[index]}:
            column = sorted((self.items.got[index].get(path, NO_VALUE), index) for index in self.got)
            keys, order = [key for key, _ in column], [index for _, index in column]
            labelled = sorted((self.items.wanted[i][path], i) for i in self.wanted if path in self.items.wanted[i])
            seen = Counter[Key]()
            for rank, (key, index) in enumerate(labelled):
                # Items with one key spread over those that share it, so that they do not all want the same few.
                place = min(bisect_left(keys, key) + seen[key], bisect_right(keys, key))
                near[index].update(_around(order, place), order[rank : rank + 1])
                seen[key] += 1
        return near


def _keys_at(keys: Keys, paths: Sequence[str]) -> tuple[Key, ...]:
    return tuple(keys.get(path, NO_VALUE) for path in paths)


def _around(order: Sequence[int], place: int) -> Sequence[int]:
    return order[max(0, place - _REACH) : place + _REACH + 1]
