"""Decode only what no earlier run has decoded."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from schemalint.cache import Cache, digest
from schemalint.verify.decoding.request import Completion, Decoder, Request, Step

_KIND = "completions"

# Told what is being decoded, how many outputs are ready, and how many are needed.
Progress = Callable[[str, int, int], None]


class CachedDecoder:
    """Each completion is stored as it arrives, so that an interrupted run resumes. Errors are never stored."""

    def __init__(self, decoder: Decoder, cache: Cache, progress: Progress | None = None) -> None:
        self.decoder = decoder
        self._cache = cache
        self._progress = progress or (lambda label, done, total: None)
        self._known: dict[str, Completion] = {}

    def complete(self, requests: Sequence[Request], label: str) -> list[Completion]:
        identity = self.decoder.identity
        keys = [digest(identity, json.dumps(asdict(request))) for request in requests]
        for key in keys:
            if key not in self._known and (stored := self._cache.get(_KIND, key)):
                self._known[key] = _restore(stored)
        missing = {key: request for key, request in zip(keys, requests, strict=True) if key not in self._known}
        if missing:
            self._decode(list(missing), list(missing.values()), label)
        return [self._known[key] for key in keys]

    def _decode(self, keys: list[str], requests: list[Request], label: str) -> None:
        arriving = self.decoder.decode(requests)
        self._progress(label, 0, len(keys))
        for done, (index, completion) in enumerate(arriving, 1):
            self._known[keys[index]] = completion
            if completion.ending != "error":
                self._cache.put(_KIND, keys[index], asdict(completion))
            self._progress(label, done, len(keys))


def _restore(stored: dict[str, Any]) -> Completion:
    steps = tuple(Step(**{**step, "vetoed": tuple(map(tuple, step["vetoed"]))}) for step in stored["steps"])
    return Completion(**{**stored, "steps": steps})
