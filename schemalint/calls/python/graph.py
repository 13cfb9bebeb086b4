"""Every way from a schema to a model, grown outwards from the calls to libraries."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from schemalint.calls.python.linking import Linker
from schemalint.calls.python.links import Handling, Link, Site, Slot, Step
from schemalint.calls.python.standing import standing

_MAX_SITES = 200


class End(NamedTuple):
    """A link at a library, with all that is done to the schema on the way there."""

    link: Link
    handling: Handling = Handling()
    # Each slot that was passed, with the link that takes the value out of it.
    path: tuple[tuple[Slot, Link], ...] = ()

    def steps(self, start: Link) -> tuple[Step, ...]:
        hops = zip((start, *(link for _, link in self.path)), self.path, strict=False)
        return tuple(
            Step(link.call, link.skipped, slot.function) for link, (slot, _) in hops if link.call and slot.function
        )


class LinkGraph:
    def __init__(self, linker: Linker) -> None:
        first: dict[Hashable, Link] = {}
        for link in linker.first_links():
            first.setdefault(link.key, link)
        self.links = list(first.values())
        # The slots that each link feeds, and the links that pass each slot's value on.
        self._feeds: dict[Hashable, list[Slot]] = {key: [] for key in first}
        self._onward: dict[Slot, list[tuple[Link, Handling]]] = defaultdict(list)
        self._ends: dict[tuple[Slot, ...], list[End]] = {}
        for link in self.links:
            for slot, handling in link.slots:
                for feeder in linker.feeding(slot) if slot not in self._onward else ():
                    if feeder.key not in self._feeds:
                        self.links.append(feeder)
                    self._feeds.setdefault(feeder.key, []).append(slot)
                self._onward[slot].append((link, handling))
        self.links = standing(self.links, lambda link: [end.link for end in self.ends(link)])
        self._fed = {slot for slots in self._feeds.values() for slot in slots}

    def is_starved(self, link: Link) -> bool:
        """Whether a link passes on what its callers must give it, and none of them was found."""
        slots = [slot for slot, _ in link.slots]
        return any(slot.is_required for slot in slots) and self._fed.isdisjoint(slots) and not link.outputs

    def _slots_of(self, link: Link) -> tuple[Slot, ...]:
        return tuple(self._feeds[link.key]) if not link.routes or link.is_guess else ()

    def _next(self, link: Link) -> Iterator[tuple[Slot, Link, Handling]]:
        return ((slot, *onward) for slot in self._slots_of(link) for onward in self._onward[slot])

    def ends(self, link: Link) -> list[End]:
        """The calls to libraries that a link leads to, each by the shortest way."""
        slots = self._slots_of(link)
        if slots not in self._ends:
            reached, seen = [End(link)], set()
            for current, inner, path in reached:
                for slot, following, handling in self._next(current):
                    if following.key not in seen:
                        seen.add(following.key)
                        reached.append(End(following, handling.around(inner), (*path, (slot, following))))
            ends = [end for end in reached[1:] if end.link.routes]
            self._ends[slots] = [end for end in ends if not self._slots_of(end.link)] or ends
        return self._ends[slots] or [End(link)]

    def requests(self, link: Link) -> list[Site]:
        """The same, as the places that hold a request's other arguments."""
        return [_site(end.link, end.steps(link), link) for end in self.ends(link)]

    def sites(self, link: Link) -> list[Site]:
        """Where the outputs that a link asks for come back."""
        found: list[Site] = []
        pending: list[tuple[Link, tuple[Step, ...], frozenset[Hashable]]] = [(link, (), frozenset([link.key]))]
        for current, steps, passed in pending:
            if len(pending) > _MAX_SITES:
                return [*found, Site(None, "nothing")]
            functions = list(dict.fromkeys(slot.function for slot in self._slots_of(current) if slot.function))
            following = {one.key: one for _, one, _ in self._next(current) if one.key not in passed}
            # A call that may run any of several providers is taken for the model call itself.
            if not following or len(functions) > 1:
                found.append(_site(current, steps, link))
                continue
            if current.call and functions:
                steps = (*steps, Step(current.call, current.skipped, functions[0]))
            pending += [(one, steps, passed | {key}) for key, one in following.items()]
        return list(dict.fromkeys(found))


def _site(link: Link, steps: tuple[Step, ...], start: Link) -> Site:
    return Site(link.call, link.returns, link.routes[0].via if link.routes else None, steps, start.owner)
