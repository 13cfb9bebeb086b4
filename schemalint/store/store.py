"""Work out results, and track what each of them read."""

import json
import os
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar, cast

from schemalint.cache import decode, digest, encode
from schemalint.store.archive import MOVABLE, Archive, Reads
from schemalint.store.facts import DERIVED, Digests, Group, Suffixes
from schemalint.store.forking import Child, in_turns, side_by_side
from schemalint.store.moving import layout_of
from schemalint.tree import Tree
from schemalint.tree.recording import Question, RecordingTree

T = TypeVar("T")
Item = TypeVar("Item")
_LONGEST_NAME = 100
# Several times as quick as `repr` on named tuples.
_spelt = json.JSONEncoder(check_circular=False, default=repr).encode
# Syntax trees take forty times the room of their text, so a long job is left to processes that end.
_SHARES_IN_A_LONG_JOB = 20
_MAX_PARTS = 128


class _Learnt(NamedTuple):
    """What a forked process added to its copy of the store."""

    facts: dict[Question, Any]
    reads: dict[str, Reads]
    encoded: dict[str, bytes]
    own_reads: Reads
    recorded: dict[Question, Any]
    digests: Digests


class Store:
    """One version of a project's files, and the results that hold for it.

    Analysis reads files only through this. What it caches by itself hides reads from later results, so such a cache
    must be a `memo`, or else be filled by `noting` and have each later use `read_again`.
    """

    def __init__(self, tree: Tree, archive: Archive | None = None) -> None:
        self.root_name = tree.root.name
        self._tree = tree
        archive = archive or Archive()
        self._state, self._facts = archive.open(tree)
        self._encodes = archive.cache.folder is not None
        self._processes, self._while_waiting = archive.processes, archive.while_waiting
        self._charged: set[str] = set()
        self._memos: dict[str, Any] = {}
        self._searched: set[Group] = set()
        self._questions: dict[Question, Question] = {}
        self._reading: Reads = set()

    def close(self) -> None:
        """Free this version's texts and indexes now. They lie in cycles, which the collector is slow to find."""
        vars(self).clear()

    def remember(self, key: object, compute: Callable[[], T]) -> T:
        """A result that is plain data, which later runs can use too. Nobody may change it."""
        name, state = _name(key), self._state
        if name in state.encoded and name not in state.values:
            state.values[name] = decode(state.encoded[name])
        is_new = name not in state.values
        value = self._once(state.values, name, compute)
        if is_new and self._encodes:
            state.encoded[name], state.is_saved = encode(value), False
        return value

    def remember_each(self, computes: Mapping[Any, Callable[[], object]], least: int) -> None:
        """Work out, side by side, the results that are about to be asked for. A process is worth `least` of them."""
        missing = self._missing(computes) if len(computes) >= 2 * least else []
        self.in_shares(partial(self._work_out, computes), missing, least)

    @contextmanager
    def remembering_beside(
        self, computes: Mapping[Any, Callable[[], object]], least: int, most: int | None = None
    ) -> Iterator[None]:
        """The same for the first `most`, in one other process while this one does something else."""
        missing = self._missing(computes)[:most] if self._processes > 1 and len(computes) >= least else []
        if len(missing) < least:
            yield
            return
        home, job = os.getpid(), partial(self._work_out, computes, missing)
        with closing(Child(lambda: None if os.getpid() == home else self._as_guest(job)[1])) as child:
            yield
            child.meanwhile(self._while_waiting)
            if learnt := child.answer():
                self._take_in(learnt._replace(own_reads=set()))

    def _missing(self, keys: Iterable[object]) -> list[object]:
        known = self._state.values.keys() | self._state.encoded.keys()
        return [key for key in keys if _name(key) not in known]

    def _work_out(self, computes: Mapping[Any, Callable[[], object]], keys: Sequence[object]) -> None:
        for key in keys:
            self.remember(key, computes[key])

    def in_shares(self, job: Callable[[Sequence[Item]], T], items: Sequence[Item], least: int) -> list[T]:
        """The job's answer for each run of the items, in order. What it remembers elsewhere is kept here too."""
        count = min(self._processes, len(items) // least)
        if count < 2:
            return [job(items)]
        is_long, number = len(items) > count * least * _SHARES_IN_A_LONG_JOB, min(len(items), _MAX_PARTS)
        parts = [items[len(items) * at // number : len(items) * (at + 1) // number] for at in range(number)]
        home, allowed, self._processes = os.getpid(), self._processes, 1

        def run(numbers: Iterable[int]) -> tuple[dict[int, T], _Learnt | None]:
            def own() -> dict[int, T]:
                return {at: job(parts[at]) for at in numbers}

            return (own(), None) if os.getpid() == home else self._as_guest(own)

        answers: dict[int, T] = {}
        try:
            for own, learnt in (in_turns if is_long else side_by_side)(run, number, count):
                answers |= own
                if learnt:
                    self._take_in(learnt)
            # A child that died took its parts with it.
            return [answers[at] if at in answers else job(part) for at, part in enumerate(parts)]
        finally:
            self._processes = allowed

    def _as_guest(self, job: Callable[[], T]) -> tuple[T, _Learnt]:
        state, tree = self._state, self._tree
        recorded = tree.answers if isinstance(tree, RecordingTree) else {}
        sizes = len(state.facts), len(state.encoded), len(recorded), len(self._facts.digests)
        self._encodes, self._charged, self._processes = True, set(), 1
        answer = job()
        if tree.is_torn:
            raise RuntimeError("the share goes back to the first process, which must know that a file changed")
        reads = {name: state.reads[name] for name in self._charged}
        facts, encoded = _after(state.facts, sizes[0]), _after(state.encoded, sizes[1])
        recorded, digests = _after(recorded, sizes[2]), _after(self._facts.digests, sizes[3])
        return answer, _Learnt(facts, reads, encoded, self._reading, recorded, digests)

    def _take_in(self, learnt: _Learnt) -> None:
        state = self._state
        if isinstance(self._tree, RecordingTree):
            self._tree.take_in(learnt.recorded)
        self._facts.digests |= learnt.digests
        derived = {question: found for question, found in learnt.facts.items() if question[0] in DERIVED}
        # A file may have changed since the other process read it.
        if any(self._known(question) != was for question, was in learnt.facts.items() if question not in derived):
            return
        state.facts |= derived
        state.encoded |= learnt.encoded
        state.is_saved &= not learnt.encoded
        for name, read in learnt.reads.items():
            self._note(name, read)
        self._reading |= learnt.own_reads

    def hold(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A result, such as a syntax tree, that other versions of the files can use within this process."""
        return self._once(self._state.values, _name(key), compute)

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A result that is tied to this version of the files."""
        return self._once(self._memos, _name(key), compute)

    def _once(self, table: dict[str, Any], name: str, compute: Callable[[], T]) -> T:
        self._reading.add(name)
        if name not in table:
            outer, self._reading = self._reading, set()
            self._charged.add(name)
            try:
                table[name] = compute()
            finally:
                self._note(name, self._reading)
                self._reading = outer
        return table[name]  # type: ignore[no-any-return]

    def _note(self, name: str, read: Reads) -> None:
        reads = self._state.reads
        reads[name] = reads[name] | read if name in reads else read

    def noting(self, compute: Callable[[], T]) -> tuple[T, Reads]:
        """An answer and what it read, for a cache of small answers that are too many to name."""
        outer, self._reading = self._reading, set()
        try:
            return compute(), self._reading
        finally:
            outer |= self._reading
            self._reading = outer

    def read_again(self, reads: Reads) -> None:
        self._reading |= reads

    def read_only_code(self, path: str, in_strings: Iterable[int]) -> None:
        """Say that the result at hand took nothing from the comments and blank lines of a text that it has read."""
        if (question := ("layout", path)) not in self._state.facts:
            content = self._known(("content", path))
            self._state.facts[question] = layout_of(self._tree.read_text(path), content, in_strings)
        self._reading.discard(("content", path))
        self._fact(*question)

    def move_with_code(self, *, except_in: Iterable[str]) -> None:
        """Say that where code only moves, the result at hand changes only in its places. See `moving.moved`.

        `except_in` are the files of the places in its key, under which nobody would ask for it again.
        """
        self._reading.add(MOVABLE)
        for path in except_in:
            self._fact("content", path)

    def _fact(self, *question: Any) -> Any:
        # One object for equal questions is stored once.
        self._reading.add(self._questions.setdefault(question, question))
        return self._known(question)

    def _known(self, question: Question) -> Any:
        if question not in self._state.facts:
            self._state.facts[question] = self._facts.answer(question)
        return self._state.facts[question]

    @property
    def compares(self) -> bool:
        return cast("bool", self._fact("compares"))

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
        self._known(("listing", suffixes))
        return cast("list[str]", self._fact("named", suffixes, name))

    def files_with(self, suffixes: Suffixes, word: str, pattern: str = "", *, tests: bool = False) -> list[str]:
        """The listed files that hold a word and match a pattern. What surely is a test counts only with `tests`."""
        found = self._search((suffixes, False), word, pattern)
        return sorted([*found, *self._search((suffixes, True), word, pattern)]) if tests else found

    def _search(self, group: Group, word: str, pattern: str) -> list[str]:
        if group not in self._searched:
            # A search is mended from the files that changed, so each of them needs a digest.
            self._searched.add(group)
            for path in self._known(("members", group)):
                self._known(("content", path))
        return cast("list[str]", self._fact("search", group, word, pattern))


def _name(key: Any) -> str:
    try:
        return _short_name(key)
    except TypeError:  # It holds a list.
        return _short_name.__wrapped__(key)


@lru_cache(maxsize=2**14)
def _short_name(key: Any) -> str:
    """Every result that reads another stores its name."""
    return sys.intern(name if len(name := _spelt(key)) <= _LONGEST_NAME else digest(name))


def _after(table: dict[Item, T], size: int) -> dict[Item, T]:
    """What was added since it had this size."""
    return dict(islice(table.items(), size, None))
