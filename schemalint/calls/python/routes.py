"""Every route from a schema to a model, grown outwards from the calls to libraries."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from schemalint.calls.python.linking import Linker
from schemalint.calls.python.model import Link, Site, Slot
from schemalint.calls.spellings import Facts
from schemalint.languages.python.nodes import FunctionOrLambda
from schemalint.languages.python.program import Anchor, Program
from schemalint.languages.python.values import Frame, Invocation

_MAX_SITES = 200

# Links, each with what is learnt of the request on the way to it.
Reached = list[tuple[Link, Facts]]


class Routes:
    def __init__(self, program: Program, linker: Linker) -> None:
        self._program = program
        self.links = list({link.key: link for link in linker.first_links()}.values())
        # The slots that each link feeds, and the links that pass each slot's value on.
        self._feeds: dict[str, list[Slot]] = {link.key: [] for link in self.links}
        self._onward: dict[Slot, Reached] = defaultdict(list)
        self._ends: dict[tuple[Slot, ...], Reached] = {}
        for link in self.links:
            for slot, facts in link.slots:
                for feeder in linker.feeding(slot) if slot not in self._onward else ():
                    if feeder.key not in self._feeds:
                        self.links.append(feeder)
                    self._feeds.setdefault(feeder.key, []).append(slot)
                self._onward[slot].append((link, facts))

    def _slots_of(self, link: Link) -> tuple[Slot, ...]:
        return tuple(self._feeds[link.key]) if link.facts is None or link.is_guess else ()

    def _next(self, slots: tuple[Slot, ...]) -> Iterator[tuple[Link, Facts]]:
        return (step for slot in slots for step in self._onward[slot])

    def ends(self, link: Link) -> Reached:
        """The calls to libraries that a link leads to."""
        slots = self._slots_of(link)
        if slots not in self._ends:
            reached = list({following.key: (following, facts) for following, facts in self._next(slots)}.values())
            seen = {one.key for one, _ in reached}
            for current, gathered in reached:
                for following, facts in self._next(self._slots_of(current)):
                    if following.key not in seen:
                        seen.add(following.key)
                        reached.append((following, {**facts, **gathered}))
            ends = [(one, facts) for one, facts in reached if one.facts is not None]
            self._ends[slots] = [(one, facts) for one, facts in ends if not self._slots_of(one)] or ends
        return self._ends[slots] or [(link, {})]

    def sites(self, link: Link) -> list[Site]:
        """Where the outputs that a link asks for come back."""
        owner = self._program.node_at(link.owner) if link.owner else None
        assert owner is None or isinstance(owner, ast.ClassDef)
        found: list[Site] = []
        pending: list[tuple[Link, Frame | None, frozenset[str]]] = [(link, None, frozenset([link.key]))]
        for current, frame, passed in pending:
            if len(pending) > _MAX_SITES:
                return [*found, Site(None, "nothing")]
            slots, call = self._slots_of(current), self._call(current.call)
            functions = list(dict.fromkeys(slot.function for slot in slots if slot.function))
            following = {one.key: one for one, _ in self._next(slots) if one.key not in passed}
            # A call that may run any of several providers is taken for the model call itself.
            if not following or len(functions) > 1:
                found.append(Site(call, current.returns, (current.facts or {}).get("via"), frame, owner))
                continue
            if call and functions and isinstance(function := self._program.node_at(functions[0]), FunctionOrLambda):
                frame = Frame(Invocation(call, current.skipped), function, frame)
            pending += [(one, frame, passed | {key}) for key, one in following.items()]
        return list(dict.fromkeys(found))

    def _call(self, anchor: Anchor | None) -> ast.Call | None:
        node = self._program.node_at(anchor) if anchor else None
        return node if isinstance(node, ast.Call) else None
