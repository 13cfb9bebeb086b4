"""Track what each result read, and keep those that a change to the files leaves true."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from schemalint.cache import Cache, decode, encode
from schemalint.store.facts import Facts, Question, Suffixes
from schemalint.tree import Tree

T = TypeVar("T")
_KIND = "analysis"


@dataclass
class State:
    facts: dict[Question, Any] = field(default_factory=dict)
    # For each result, the facts and the other results that it read.
    reads: dict[str, set[Question | str]] = field(default_factory=dict)
    encoded: dict[str, bytes] = field(default_factory=dict)
    # These last as long as the process.
    values: dict[str, Any] = field(default_factory=dict)
    is_saved: bool = True

    def under(self, facts: dict[Question, Any]) -> "State":
        """What is left when the facts are these."""
        stale: set[Question | str] = {question for question, known in self.facts.items() if facts[question] != known}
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
    latest: State | None = None

    def state_for(self, facts: Facts) -> State:
        earlier = self.latest or self.cache.get(_KIND, self.key) or State()
        self.latest = earlier.under(facts.answer_again(earlier.facts))
        return self.latest

    def save(self) -> None:
        if (state := self.latest) and not state.is_saved:
            self.cache.put(_KIND, self.key, State(state.facts, state.reads, state.encoded))
            state.is_saved = True


class Store:
    """One version of a project's files, and the results that hold for it.

    Analysis reads files only through this. What it caches by itself hides reads from later results, so such a cache
    must be a `memo`, or else be filled while the reads are `charged_to` something that those results `depend_on`.
    """

    def __init__(self, tree: Tree, archive: Archive | None = None) -> None:
        self.root_name = tree.root.name
        self._tree = tree
        self._facts = Facts(tree)
        archive = archive or Archive()
        self._state = archive.state_for(self._facts)
        self.compares = archive.compares
        self._encodes = archive.cache.folder is not None
        self._memos: dict[str, Any] = {}
        self._searched: set[Suffixes] = set()
        self._reading: set[Question | str] = set()

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A result that is plain data, which later runs can use too. Nobody may change it."""
        name, state = repr(key), self._state
        if name in state.encoded and name not in state.values:
            state.values[name] = decode(state.encoded[name])
        is_new = name not in state.values
        value = self._once(state.values, name, compute)
        if is_new and self._encodes:
            state.encoded[name], state.is_saved = encode(value), False
        return value

    def hold(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A result, such as a syntax tree, that other versions of the files can use within this process."""
        return self._once(self._state.values, repr(key), compute)

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A result that is tied to this version of the files."""
        return self._once(self._memos, repr(key), compute)

    def _once(self, table: dict[str, Any], name: str, compute: Callable[[], T]) -> T:
        if name in table:
            self._reading.add(name)
        else:
            with self.charged_to(name):
                table[name] = compute()
        return cast("T", table[name])

    def depend_on(self, name: str) -> None:
        """The running result reads all that is ever charged to a name."""
        self._reading.add(name)

    @contextmanager
    def charged_to(self, name: str) -> Iterator[None]:
        outer, self._reading = self._reading, self._state.reads.setdefault(name, set())
        outer.add(name)
        try:
            yield
        finally:
            self._reading = outer

    def _fact(self, *question: Any) -> Any:
        self._reading.add(question)
        return self._known(question)

    def _known(self, question: Question) -> Any:
        if question not in self._state.facts:
            self._state.facts[question] = self._facts.answer(question)
        return self._state.facts[question]

    def text(self, path: str) -> str:
        """Raises `SchemalintError` for a file that cannot be read."""
        self._fact("content", path)
        return self._tree.read_text(path)

    def rough_text(self, path: str) -> str:
        """The text or, of a file that cannot be read, what can be made out."""
        self._fact("content", path)
        return self._facts.rough_text(path)

    def is_file(self, path: str) -> bool:
        """Whether a path is a file inside the project, listed or not."""
        return cast("bool", self._fact("is_file", path))

    def listing(self, suffixes: Suffixes) -> list[str]:
        """A result that reads this is lost with every file that is added, so prefer `named` and `files_with`."""
        return cast("list[str]", self._fact("listing", suffixes))

    def named(self, suffixes: Suffixes, name: str) -> list[str]:
        """The listed files, and the folders above them, that have this name."""
        return cast("list[str]", self._fact("named", suffixes, name))

    def files_with(self, suffixes: Suffixes, word: str, pattern: str = "") -> list[str]:
        """The listed files that hold a word and match a pattern."""
        if suffixes not in self._searched:
            # A search is mended from the files that changed, so each of them needs a digest.
            self._searched.add(suffixes)
            for path in self._known(("listing", suffixes)):
                self._known(("content", path))
        return cast("list[str]", self._fact("search", suffixes, word, pattern))
