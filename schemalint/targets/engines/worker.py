"""The process in which an engine runs, so that a hang or an abort costs one schema and not the run.

It writes one line when the engine is loaded, and then answers each line of JSON with one.
"""

import json
import os
import re
import sys
from contextlib import suppress
from functools import lru_cache
from typing import Any

from schemalint.targets.engines.masks import PACKAGES, MaskCompiler
from schemalint.targets.engines.sampling import samples

_MEMORY_BYTES = 4 << 30
_LONGEST_CAUSE = 200
# xgrammar starts a message with the time of day and a line of its own source.
_LOG_PREFIX = re.compile(r"^\[[\d:]+\] \S+:\d+: (Check failed: .*? is false: )?")


def serve(name: str) -> None:
    # Engines print from native code, so the answers get a descriptor of their own.
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as answers:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        try:
            compile_schema = lru_cache(maxsize=2)(PACKAGES[name].load())
        except Exception as error:  # A broken installation fails in any way it likes.
            print(json.dumps({"broken": _cause(error)}), file=answers, flush=True)
            return
        _limit_memory()
        print("{}", file=answers, flush=True)
        for line in sys.stdin:
            print(json.dumps(_answer(compile_schema, json.loads(line))), file=answers, flush=True)


def _answer(compile_schema: MaskCompiler, request: dict[str, Any]) -> dict[str, Any]:
    try:
        mask = compile_schema(request["schema"])
    except MemoryError:
        return {"failure": "ran out of memory"}
    except BaseException as error:  # A panic in Rust is not an `Exception`.
        return {"refusal": _cause(error)}
    return {
        "admitted": [mask.admits(output.encode("utf-8", "backslashreplace")) for output in request["outputs"]],
        "samples": samples(mask, request["samples"]),
        "grammar": mask.grammar() if request["grammar"] else "",
    }


def _cause(error: BaseException) -> str:
    cause = " ".join(_LOG_PREFIX.sub("", str(error).strip()).split()) or type(error).__name__
    return cause if len(cause) <= _LONGEST_CAUSE else cause[:_LONGEST_CAUSE] + "..."


def _limit_memory() -> None:
    """An automaton can grow exponentially with its schema. Not every system can set this limit."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


if __name__ == "__main__":
    serve(sys.argv[1])
