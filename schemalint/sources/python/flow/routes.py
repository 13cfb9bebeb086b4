"""Every route from a schema to a model, grown outwards from the calls to libraries."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

from schemalint.sources.python.flow.code.calls import Calls
from schemalint.sources.python.flow.code.evaluator import Evaluator
from schemalint.sources.python.flow.code.module import Callable
from schemalint.sources.python.flow.code.values import Frame, Invocation, Member, Parameter
from schemalint.sources.python.flow.feeders import Feeders
from schemalint.sources.python.flow.model import Link, Site, Slot
from schemalint.sources.python.flow.origins import Origins
from schemalint.sources.python.flow.spellings import Facts

_MAX_SITES = 200


class Routes:
    def __init__(self, evaluator: Evaluator, calls: Calls, sinks: Iterable[Link]) -> None:
        self._evaluator = evaluator
        self._feeders = Feeders(evaluator, calls)
        self._by_value: dict[tuple[ast.AST, Parameter | None], Link] = {}
        self.links: list[Link] = []
        # The links that pass each slot's value on, with what they add to the facts.
        self._onward: dict[Slot, list[tuple[Link, Facts]]] = defaultdict(list)
        for sink in sinks:
            self._add(sink, None)
        for link in self.links:
            self._extend(link)

    def _add(self, link: Link, forwarded: Parameter | None) -> Link:
        if (known := self._by_value.setdefault((link.node, forwarded), link)) is link:
            link.origins = [(forwarded, {})] if forwarded else list(Origins(self._evaluator).of(link.node))
            self.links.append(link)
        return known

    def _extend(self, link: Link) -> None:
        for origin, facts in link.origins:
            if isinstance(origin, Parameter | Member):
                if origin not in self._onward:
                    for feed in self._feeders.of(origin):
                        fed = Link(feed.node, feed.call, feed.reason, skipped=feed.skipped)
                        self._add(fed, feed.forwarded).feeds.append(origin)
                self._onward[origin].append((link, facts))

    def _next(self, link: Link) -> Iterator[tuple[Link, Facts]]:
        if link.facts is None or link.is_guess:
            for slot in link.feeds:
                yield from self._onward[slot]

    def ends(self, link: Link) -> list[tuple[Link, Facts]]:
        """The calls to libraries that a link leads to, each with the facts gathered on the way."""
        reached: dict[Link, Facts] = {link: {}}
        pending = [link]
        for current in pending:
            for following, facts in self._next(current):
                if following not in reached:
                    reached[following] = {**facts, **reached[current]}
                    pending.append(following)
        ends = [one for one in reached if one.facts is not None]
        innermost = [one for one in ends if not (one.is_guess and one.feeds)]
        return [(end, reached[end]) for end in innermost or ends]

    def sites(self, link: Link) -> list[Site]:
        """Where the outputs that a link asks for come back."""
        program = self._evaluator.program
        owner = None if link.call else program.enclosing(link.node, ast.ClassDef)
        found: list[Site] = []
        pending: list[tuple[Link, Frame | None, frozenset[Link]]] = [(link, None, frozenset([link]))]
        for current, frame, passed in pending:
            if len(pending) > _MAX_SITES:
                return [*found, Site(None, "nothing")]
            functions = self._functions_called(current)
            following = dict.fromkeys(one for one, _ in self._next(current) if one not in passed)
            # A call that may run any of several providers is taken for the model call itself.
            if not following or len(functions) > 1:
                found.append(Site(current.call, current.returns, (current.facts or {}).get("via"), frame, owner))
                continue
            if current.call and functions:
                frame = Frame(Invocation(current.call, current.skipped), functions[0], frame)
            pending += [(one, frame, passed | {one}) for one in following]
        return list(dict.fromkeys(found))

    def _functions_called(self, link: Link) -> list[Callable]:
        around = self._evaluator.program.scope_around
        owners = dict.fromkeys(around(slot.node).node for slot in link.feeds if isinstance(slot, Parameter))
        return [owner for owner in owners if isinstance(owner, Callable)]
