"""Run any causal model through its own cache, one row at a time."""

import copy
import inspect
from collections.abc import Sequence
from typing import Any

import torch

from schemalint.verify.decoding.local.runner import Feed, is_faithful, whole_logits

# What releases of transformers and their architectures call the cache.
_CACHE_NAMES = ("cache", "past_key_values", "cache_params", "state")


class PlainRunner:
    def __init__(self, model: Any) -> None:
        self._model = model
        parameters = inspect.signature(model.forward).parameters
        self._cache_name = next((name for name in _CACHE_NAMES if name in parameters), None)
        self._trims_logits = "logits_to_keep" in parameters
        # Some recurrent layers take several tokens at once only in their first pass.
        self._is_recurrent = False
        self._is_recurrent = not is_faithful(self, whole_logits(model), together=False)

    def fits(self, rows: int, length: int) -> bool:
        return rows == 1

    def share(self, prefix: list[int]) -> None:
        self._prefix = prefix
        self._row: int | None = None
        self._cache: Any = None
        self._known = 0
        if prefix and not self._is_recurrent:
            self._extend(prefix, 1)
        self._after_prefix = (self._cache, self._known)

    def forward(self, feeds: Sequence[Feed]) -> torch.Tensor:
        [feed] = feeds
        # Not every cache can be cut back, so a row whose split has changed starts again from the prefix.
        if feed.row != self._row or self._known > len(self._prefix) + feed.start:
            self._row = feed.row
            self._cache, self._known = copy.deepcopy(self._after_prefix)
        keep = len(feed.tokens) - min(feed.wanted, default=len(feed.tokens) - 1)
        logits = self._extend(self._prefix + feed.tokens, keep)
        return logits[[index - len(feed.tokens) for index in feed.wanted]]

    def _extend(self, tokens: list[int], keep: int) -> torch.Tensor:
        """Feed the tokens that the cache lacks, and return at least the last `keep` logits."""
        new = tokens[self._known :]
        chunks = [[token] for token in new] if self._is_recurrent and self._known else [new]
        logits = torch.cat([self._call(chunk, keep) for chunk in chunks])
        self._known = 0 if self._cache is None else len(tokens)
        return logits

    def _call(self, tokens: list[int], keep: int) -> torch.Tensor:
        options = {"logits_to_keep": keep} if self._trims_logits else {}
        if self._cache_name:
            options |= {self._cache_name: self._cache, "use_cache": True}
        output = self._model(input_ids=torch.tensor([tokens], device=self._model.device), **options)
        self._cache = output.get(self._cache_name)
        return output.logits[0]
