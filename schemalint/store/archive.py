"""What is known of a project, and what is left of that when its files change."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from schemalint.cache import Cache
from schemalint.store.facts import Digests, Facts, Question
from schemalint.tree import Tree

_KIND = "analysis"
# Facts, and the names of other results.
Reads = set[Question | str]


@dataclass
class State:
    facts: dict[Question, Any] = field(default_factory=dict)
    reads: dict[str, Reads] = field(default_factory=dict)
    encoded: dict[str, bytes] = field(default_factory=dict)
    digests: Digests = field(default_factory=dict)
    # These last as long as the process.
    values: dict[str, Any] = field(default_factory=dict)
    is_saved: bool = True

    def under(self, facts: dict[Question, Any]) -> "State":
        """What is left when the facts are these."""
        stale: Reads = {question for question, known in self.facts.items() if facts[question] != known}
        readers = defaultdict(list)
        for name, read in self.reads.items() if stale else ():
            for each in read:
                readers[each].append(name)
        pending = list(stale)
        while pending:
            fresh = set(readers[pending.pop()]) - stale
            stale |= fresh
            pending += fresh
        # A search that nothing read would be mended for ever.
        unused = {question for question in facts if stale and question[0] == "search" and not readers[question]}
        return State(
            {question: answer for question, answer in facts.items() if question not in unused},
            {name: set(read) for name, read in self.reads.items() if name not in stale},
            {name: data for name, data in self.encoded.items() if name not in stale},
            self.digests,
            {name: value for name, value in self.values.items() if name not in stale},
            self.is_saved and not stale,
        )


@dataclass
class Archive:
    """The latest state of one project. Each version of its files starts from that, so work follows what changed."""

    cache: Cache = field(default_factory=Cache)
    key: str = ""
    # Only a comparison of versions needs fingerprints of all the code behind each unread part, and they are costly.
    compares: bool = True
    # More than one forks, which only the program's owner can allow.
    processes: int = 1
    latest: State | None = None
    # The versions that were opened, and the digests that they used.
    versions: int = 0
    _tree: Tree | None = None
    _digests: Digests = field(default_factory=dict)

    def open(self, tree: Tree) -> tuple[State, Facts]:
        earlier = self._sound() or self._stored()
        facts = Facts(tree, self.compares, earlier.digests, self._digests)
        self.latest, self._tree = earlier.under(facts.answer_again(earlier.facts)), tree
        self.versions += 1
        return self.latest, facts

    def _sound(self) -> State | None:
        """What was worked out while a file changed belongs to neither version of it."""
        return None if self._tree and self._tree.is_torn else self.latest

    def _stored(self) -> State:
        """Comparing and checking keep a state each, or each would undo the other's. The first run borrows."""
        stored = (self.cache.get(_KIND, f"{self.key}-{compares}") for compares in (self.compares, not self.compares))
        return next(filter(None, stored), State())

    def save(self) -> None:
        if (state := self._sound()) and not (state.is_saved and self._digests.keys() <= state.digests.keys()):
            state.digests, state.is_saved = dict(self._digests), True
            stored = State(state.facts, state.reads, state.encoded, state.digests)
            self.cache.put(_KIND, f"{self.key}-{self.compares}", stored)
