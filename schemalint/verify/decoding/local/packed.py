"""Run a batch as one packed sequence: no padding, one copy of the prefix, and logits only where they are needed."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import torch
from transformers import AttentionInterface

from schemalint.verify.decoding.local.attention import Packing, packed_attention
from schemalint.verify.decoding.local.grammar import shared_length
from schemalint.verify.decoding.local.runner import PASS_TOKENS, Feed, is_faithful, whole_logits
from schemalint.verify.decoding.local.store import Store

_IMPLEMENTATION = "schemalint_packed"
# For all keys and values. A CUDA device gives half of its free memory instead.
_MEMORY_BYTES = 900_000_000
# What the rows keep of that, however long the prefix.
_ROWS_SHARE = 0.4
_SPARE_TOKENS = 24
# A model whose keys and values take more than this for a token would fill that memory with a few rows.
_WIDEST_TOKEN_BYTES = 200_000


class PackedRunner:
    def __init__(self, model: Any, batch_size: int) -> None:
        self._model = model
        self._batch_size = batch_size
        self.memory = torch.cuda.mem_get_info(model.device)[0] // 2 if model.device.type == "cuda" else _MEMORY_BYTES
        self._token_bytes = 0
        self._shared: list[int] = []
        self._prefix: Store | None = None
        self._dtype: torch.dtype | None = None
        self.share([])

    def narrow(self) -> None:
        """From now on keep keys and values in float16, so that as many tokens take half the memory."""
        self._dtype, self.memory, self._token_bytes = torch.float16, self.memory // 2, self._token_bytes // 2
        self.share([])

    @property
    def is_wide(self) -> bool:
        return self._token_bytes > _WIDEST_TOKEN_BYTES

    def fits(self, rows: int, length: int) -> bool:
        room = max(self.memory - len(self._shared) * self._token_bytes, self.memory * _ROWS_SHARE)
        return rows <= self._batch_size and rows * length * self._token_bytes <= room

    def share(self, prefix: list[int]) -> None:
        """Versions of a prompt mostly begin alike, so what the last prefix has in common with this one is kept."""
        store, known = self._prefix or Store(0, self._dtype), shared_length([self._shared, prefix])
        self._prefix, self._shared, self._rows = None, [], Store(_SPARE_TOKENS, self._dtype)
        if prefix:
            store.hold_one(len(prefix))
            for start in range(known, len(prefix), PASS_TOKENS):
                self._call([Feed(0, prefix[: start + PASS_TOKENS], start)], store)
            self._prefix, self._shared, self._token_bytes = store, prefix, store.token_bytes

    def forward(self, feeds: Sequence[Feed]) -> torch.Tensor:
        self._rows.arrange([feed.row for feed in feeds], max(len(feed.tokens) for feed in feeds))
        return self._call(feeds, self._rows)

    def _call(self, feeds: Sequence[Feed], store: Store) -> torch.Tensor:
        device = self._model.device
        packing = Packing(feeds, store, self._prefix, device)
        placed = zip(feeds, packing.offsets, strict=True)
        wanted = [offset + index - feed.start for feed, offset in placed for index in feed.wanted]
        return self._model(
            input_ids=torch.tensor([[token for feed in feeds for token in feed.tokens[feed.start :]]], device=device),
            position_ids=packing.places[None] + (self._prefix.capacity if self._prefix else 0),
            logits_to_keep=torch.tensor(wanted, dtype=torch.long, device=device),
            use_cache=False,
            packing=packing,
        ).logits[0]


def packed_runner(model: Any, batch_size: int) -> PackedRunner | None:
    """A runner for the model, if packing gives the logits that its own attention does. That is then replaced."""
    if not _attends_plainly(model):
        return None
    expected, original = whole_logits(model), model.config._attn_implementation
    AttentionInterface.register(_IMPLEMENTATION, packed_attention)
    with suppress(ValueError):
        model.set_attn_implementation(_IMPLEMENTATION)
    runner = PackedRunner(model, batch_size)
    if is_faithful(runner, expected, together=True):
        return runner
    model.set_attn_implementation(original)
    return None


def _attends_plainly(model: Any) -> bool:
    """Rule out what a short trial could miss: windows, caps, sinks, recurrence, and positions that rescale."""
    config = model.config.get_text_config()
    kinds = set(getattr(config, "layer_types", None) or ())
    windowed = kinds != {"full_attention"} if kinds else getattr(config, "sliding_window", None)
    rescaled = (getattr(config, "rope_parameters", None) or {}).get("rope_type") in ("dynamic", "longrope")
    unusual = getattr(config, "attn_logit_softcapping", None) or any("sinks" in n for n, _ in model.named_parameters())
    return bool(model.is_backend_compatible()) and not (windowed or rescaled or unusual)
