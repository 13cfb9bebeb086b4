"""Put a schema and some outputs to an engine that runs in a worker process."""

import atexit
import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from subprocess import DEVNULL, PIPE, Popen
from threading import Event, Timer
from typing import Any

from msgspec import Struct

from schemalint.errors import SchemalintError, unknown_name
from schemalint.schema.pointer import Json
from schemalint.targets.engines.masks import PACKAGES

_TRIAL_SECONDS = 20.0
_START_SECONDS = 180.0


class EngineAnswer(Struct, frozen=True):
    """`refusal` is in the engine's words. `failure` follows its name, and says why it gave no answer."""

    admitted: Sequence[bool] = ()
    samples: Sequence[str] = ()
    grammar: str = ""
    refusal: str = ""
    failure: str = ""


def as_output(value: Json) -> str:
    """A value in the one spelling that every engine allows."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class EngineProcess:
    """The worker starts on first use, and again after one that hung or died."""

    def __init__(self, name: str, seconds: float = _TRIAL_SECONDS) -> None:
        if name not in PACKAGES:
            raise SchemalintError(unknown_name("engine", name, PACKAGES))
        self.name = name
        self.seconds = seconds
        self._package = PACKAGES[name]
        self._worker: Popen[str] | None = None
        if find_spec(self._package.module) is None:
            cure = f"run `pip install {self._package.distribution}` in the environment that holds schemalint"
            raise SchemalintError(f"the engine {name} is not installed; {cure}")

    @property
    def version(self) -> str:
        from importlib.metadata import version

        return version(self._package.distribution)

    def trial(
        self,
        document: Json,
        outputs: Sequence[str] = (),
        *,
        samples: int = 0,
        grammar: bool = False,
    ) -> EngineAnswer:
        """Compile a schema, say for each output whether the mask admits it, and draw random outputs through it."""
        if self._worker is None:
            self._start()
        request = {"schema": json.dumps(document), "outputs": outputs, "samples": samples, "grammar": grammar}
        return EngineAnswer(**self._exchange(json.dumps(request) + "\n", self.seconds))

    def close(self) -> None:
        if worker := self._worker:
            self._worker = None
            worker.kill()
            with suppress(OSError):
                worker.communicate()

    def _start(self) -> None:
        # Without -P, a file in the user's folder could stand in for a module, and be run.
        command = [sys.executable, "-P", "-m", "schemalint.targets.engines.worker", self.name]
        self._worker = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True)
        if trouble := self._exchange("", _START_SECONDS):
            self.close()
            cause = trouble.get("broken") or f"it {trouble['failure']}"
            raise SchemalintError(f"the engine {self.name} does not load ({cause}); install it again")

    def _exchange(self, request: str, seconds: float) -> dict[str, Any]:
        worker, is_late = self._worker, Event()
        assert worker and worker.stdin and worker.stdout

        def give_up() -> None:
            is_late.set()
            worker.kill()

        deadline, line = Timer(seconds, give_up), ""
        deadline.start()
        try:
            with suppress(OSError):
                worker.stdin.write(request)
                worker.stdin.flush()
                line = worker.stdout.readline()
        finally:
            deadline.cancel()
            if is_late.is_set() or not line.endswith("\n"):
                self.close()
        if not line.endswith("\n"):
            return {"failure": f"did not finish within {seconds:g} s" if is_late.is_set() else "crashed"}
        return dict(json.loads(line))


@cache
def shared_engine(name: str) -> EngineProcess:
    """One worker serves the whole process, since loading xgrammar takes seconds."""
    engine = EngineProcess(name)
    atexit.register(engine.close)
    return engine
