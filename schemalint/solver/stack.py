"""Room to recurse, for the rare search that follows a long chain of definitions."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Result = TypeVar("_Result")

_FRAMES = 30_000
_STACK_BYTES = 128 * 1024 * 1024
# Both settings belong to the whole process.
_settings = threading.Lock()


def with_deep_stack(job: Callable[[], _Result]) -> _Result:
    with _settings:
        frames, stack_bytes = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
        sys.setrecursionlimit(max(frames, _FRAMES))
        try:
            with ThreadPoolExecutor(max_workers=1) as pool:
                return pool.submit(job).result()
        finally:
            sys.setrecursionlimit(frames)
            threading.stack_size(stack_bytes)
