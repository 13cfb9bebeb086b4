"""Share work among forked copies of this process, which inherit everything that has been read so far."""

import os
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import BinaryIO, TypeVar, cast

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# Reading and reporting stay in one process, so more would gain little.
_MAX_PROCESSES = 4


def usable_processes() -> int:
    """Only on Linux: Windows cannot fork, and the system libraries of macOS do not survive it."""
    return min(len(os.sched_getaffinity(0)), _MAX_PROCESSES) if sys.platform == "linux" else 1


@contextmanager
def _in_child(job: Callable[[], Answer]) -> Iterator[Callable[[], Answer]]:
    """Start a job, and give the function that waits for its answer. If the child delivers none, that does the job.

    Only the answer comes back, so nothing may depend on the job's side effects. No other thread may be running.
    """
    with ExitStack() as cleanup:
        pipe = _start(job, cleanup)

        def answer() -> Answer:
            if pipe:
                with suppress(EOFError, pickle.UnpicklingError):
                    return cast("Answer", pickle.load(pipe))
            return job()

        yield answer


def in_shares(job: Callable[[Sequence[Item]], Answer], items: Sequence[Item], count: int) -> list[Answer]:
    """The job's answer for each of `count` shares of the items. All shares but the first go to children."""
    own, *others = (items[start::count] for start in range(count))
    with ExitStack() as children:
        answers = [children.enter_context(_in_child(partial(job, share))) for share in others]
        return [job(own), *(answer() for answer in answers)]


def _start(job: Callable[[], object], cleanup: ExitStack) -> BinaryIO | None:
    """The pipe on which a child will answer, or None when the system has no process to spare."""
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as outlet:
        pipe = os.fdopen(reading, "rb")
        try:
            child = os.fork()
        except OSError:
            pipe.close()
            return None
        if not child:
            try:
                pipe.close()
                outlet.write(pickle.dumps(job()))
                outlet.flush()
            finally:
                # Whatever happens, a child must never carry on as a second copy of the program.
                os._exit(0)
    cleanup.callback(_reap, child)
    return cleanup.enter_context(pipe)


def _reap(child: int) -> None:
    # Where the caller's shell ignores SIGCHLD, the system has done it already.
    with suppress(ChildProcessError):
        os.waitpid(child, 0)
