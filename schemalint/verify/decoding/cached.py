"""Decode only what no earlier run has decoded, where its answer is known to still hold."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from schemalint.cache import Cache, digest
from schemalint.records import replace
from schemalint.verify.decoding.request import Completion, Decoder, Request

_KIND = "completions"
# A run that stopped longer ago than this was given up, not interrupted.
_RESUME_SECONDS = 24 * 60 * 60

# Told what is being decoded, how many outputs are ready, and how many are needed.
Progress = Callable[[str, int, int], None]


class CachedDecoder:
    """Each completion is stored as it arrives, so that an interrupted run resumes. Errors are never stored.

    A server can change behind its address, so once their run has finished its answers are used only with `reuse`.
    """

    def __init__(self, decoder: Decoder, cache: Cache, progress: Progress | None = None, reuse: bool = False) -> None:
        self.decoder = decoder
        self._cache = cache
        self._progress = progress or (lambda label, done, total: None)
        self._is_served = decoder.info.source == "endpoint"
        self._reuse = reuse
        self._known: dict[str, Completion] = {}

    def complete(self, requests: Sequence[Request], label: str) -> list[Completion]:
        identity = self.decoder.identity
        keys = [digest(identity, json.dumps(asdict(request))) for request in requests]
        for key in keys:
            if key not in self._known and (stored := self._cache.get(_KIND, key)) and self._still_holds(stored):
                self._known[key] = replace(stored["completion"], reused=self._is_served)
        missing = {key: request for key, request in zip(keys, requests, strict=True) if key not in self._known}
        if missing:
            self._decode(list(missing), list(missing.values()), label)
        return [self._known[key] for key in keys]

    def finish(self) -> None:
        """Mark the run as over, unless requests failed, which the next one is to make up."""
        if self._is_served and all(completion.ending != "error" for completion in self._known.values()):
            for key in self._known:
                self._store(key, resumable_until=0)

    def _still_holds(self, stored: dict[str, Any]) -> bool:
        return not self._is_served or self._reuse or time.time() < stored["resumable_until"]

    def _decode(self, keys: list[str], requests: list[Request], label: str) -> None:
        arriving = self.decoder.decode(requests)
        self._progress(label, 0, len(keys))
        for done, (index, completion) in enumerate(arriving, 1):
            self._known[keys[index]] = completion
            if completion.ending != "error":
                self._store(keys[index], time.time() + _RESUME_SECONDS)
            self._progress(label, done, len(keys))

    def _store(self, key: str, resumable_until: float) -> None:
        self._cache.put(_KIND, key, {"completion": self._known[key], "resumable_until": resumable_until})
