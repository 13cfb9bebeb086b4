"""Share work among forked copies of this process, which inherit everything that has been read so far."""

import gc
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import chain
from select import select
from typing import BinaryIO, Generic, TypeVar

Answer = TypeVar("Answer")

# Reading and reporting stay in one process, so more would gain little.
_MAX_PROCESSES = 4
_MAX_GROWTH_KB = 80_000


def usable_processes() -> int:
    """Only on Linux: Windows cannot fork, and the system libraries of macOS do not survive it."""
    return min(len(os.sched_getaffinity(0)), _MAX_PROCESSES) if sys.platform == "linux" else 1


def side_by_side(job: Callable[[Iterable[int]], Answer], parts: int, count: int) -> list[Answer]:
    """The answers of this process and of its children, `count` in all. Each takes a part's number when it is free."""
    with _tickets(range(count, parts)) as later, ExitStack() as cleanup:
        own, *others = (partial(job, chain([first], later)) for first in range(count))
        children = [cleanup.enter_context(closing(Child(other))) for other in others]
        return [own(), *(child.answer() for child in children)]


def in_turns(job: Callable[[Iterable[int]], Answer], parts: int, count: int) -> list[Answer]:
    """The same, from children alone. One that has grown large gives way to another, and its memory is freed."""
    children: list[Child[Answer]] = []
    with _tickets(range(parts)) as left, ExitStack() as cleanup:
        for first in left:
            children.append(cleanup.enter_context(closing(Child(partial(job, _until_large(first, left))))))
            if len(running := {child.pipe: child for child in children if child.pipe}) >= count:
                running[select(list(running), [], [])[0][0]].answer()
        return [child.answer() for child in children]


@contextmanager
def _tickets(numbers: range) -> Iterator[Iterator[int]]:
    """Each number goes to the one process that asks for it first."""
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as outlet:
        outlet.write(bytes(numbers))
    with os.fdopen(reading, "rb", buffering=0) as left:
        yield (ticket[0] for ticket in iter(partial(left.read, 1), b""))


def _until_large(first: int, later: Iterator[int]) -> Iterator[int]:
    from resource import RUSAGE_SELF, getpagesize, getrusage

    start = getrusage(RUSAGE_SELF)
    for number in chain([first], later):
        yield number
        now = getrusage(RUSAGE_SELF)
        # Only the faults tell of inherited pages that it has made its own, and only the size of huge ones.
        if (
            max(now.ru_maxrss - start.ru_maxrss, (now.ru_minflt - start.ru_minflt) * getpagesize() // 1024)
            > _MAX_GROWTH_KB
        ):
            return


class Child(Generic[Answer]):
    """Only the answer comes back, so nothing may depend on the job's side effects. No other thread may be running."""

    def __init__(self, job: Callable[[], Answer]) -> None:
        self._job = job
        self._answers: list[Answer] = []
        # None once it is over, or when the system has no process to spare.
        self.pipe: BinaryIO | None = None
        reading, writing = os.pipe()
        with os.fdopen(writing, "wb") as outlet:
            try:
                self._id = os.fork()
            except OSError:
                os.close(reading)
                return
            if not self._id:
                try:
                    os.close(reading)
                    # The collector would write to all that was inherited, and so copy it.
                    gc.freeze()
                    outlet.write(pickle.dumps(job()))
                    outlet.flush()
                finally:
                    # Whatever happens, a child must never carry on as a second copy of the program.
                    os._exit(0)
        self.pipe = os.fdopen(reading, "rb")

    def meanwhile(self, steps: Iterable[object]) -> None:
        """Take steps until the answer is there."""
        left = iter(steps)
        with suppress(StopIteration):
            while self.pipe and not select([self.pipe], [], [], 0)[0]:
                next(left)

    def answer(self) -> Answer:
        """If the child delivers none, the job is done here."""
        if self.pipe:
            with suppress(EOFError, pickle.UnpicklingError):
                self._answers.append(pickle.load(self.pipe))
            self.close()
        self._answers = self._answers or [self._job()]
        return self._answers[0]

    def close(self) -> None:
        if self.pipe:
            self.pipe.close()
            self.pipe = None
            # Where the caller's shell ignores SIGCHLD, the system has reaped it already.
            with suppress(ChildProcessError):
                os.waitpid(self._id, 0)
