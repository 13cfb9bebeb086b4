"""Attention for the tokens of many rows packed into one sequence, over a prefix that is stored once.

Each token attends to the prefix and to its own row separately, and the two results are merged by their weights.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch

from schemalint.verify.decoding.local.runner import Feed
from schemalint.verify.decoding.local.store import Store

# Rows that feed up to this many tokens attend together, padded to the longest. Others attend alone.
_SHORT_FEED = 8
# The most tokens of a long feed that attend at once. Their scores then stay in the processor's cache.
_BLOCK = 64


@dataclass(frozen=True)
class _Group:
    """Rows that attend in one product: a grid of their slots by their new tokens."""

    slots: slice
    length: int
    # For each cell of the grid, the packed token there. Padding repeats token 0, and its result is dropped.
    grid: torch.Tensor
    # For each cell, the row's tokens that lie in its future.
    hidden: torch.Tensor
    cells: torch.Tensor
    tokens: torch.Tensor


class Packing:
    """Where each token of one pass belongs."""

    def __init__(self, feeds: Sequence[Feed], store: Store, prefix: Store | None, device: Any) -> None:
        self.store, self.prefix, self._device = store, prefix, device
        self.offsets = [0, *accumulate(feed.count for feed in feeds)][:-1]
        self.slots = self._tensor([store.slots[feed.row] for feed in feeds for _ in range(feed.count)])
        self.places = self._tensor([place for feed in feeds for place in range(feed.start, len(feed.tokens))])
        placed = list(zip(feeds, self.offsets, strict=True))
        short = [(feed, offset) for feed, offset in placed if 0 < feed.count <= _SHORT_FEED]
        alone = [[block] for feed, offset in placed if feed.count > _SHORT_FEED for block in _blocks(feed, offset)]
        self.groups = [self._group(members) for members in (short, *alone) if members]

    def _tensor(self, values: list[int]) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.long, device=self._device)

    def _group(self, members: list[tuple[Feed, int]]) -> _Group:
        slots = [self.store.slots[feed.row] for feed, _ in members]
        first, rows = min(slots), max(slots) + 1 - min(slots)
        width = max(feed.count for feed, _ in members)
        length = max(len(feed.tokens) for feed, _ in members)
        tokens = self._tensor([offset + step for feed, offset in members for step in range(feed.count)])
        steps = self._tensor([step for feed, _ in members for step in range(feed.count)])
        cells = (self.slots[tokens] - first) * width + steps
        grid = self._tensor([0] * (rows * width)).index_copy(0, cells, tokens).view(rows, width)
        hidden = torch.arange(length, device=self._device) > self.places[grid][..., None]
        return _Group(slice(first, first + rows), length, grid, hidden[:, None, :, None], cells, tokens)


def _blocks(feed: Feed, offset: int) -> Iterator[tuple[Feed, int]]:
    for start in range(feed.start, len(feed.tokens), _BLOCK):
        yield Feed(feed.row, feed.tokens[: start + _BLOCK], start), offset + start - feed.start


def packed_attention(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    packing: Packing,
    scaling: float | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """In the form that transformers calls: tensors are 1 by heads by tokens by size."""
    _, heads, count, size = query.shape
    keys, values = packing.store.write(module.layer_idx, packing.slots, packing.places, key[0], value[0])
    queries = (query[0] * (scaling or size**-0.5)).transpose(0, 1).reshape(count, keys.shape[1], -1, size)
    mixed = queries.new_empty(*queries.shape[:-1], values.shape[-1])
    weight = queries.new_empty(*queries.shape[:-1], 1, dtype=torch.float32)
    for group in packing.groups:
        own_keys, own_values = (held[group.slots, :, : group.length].to(query.dtype) for held in (keys, values))
        parts = _attend(queries[group.grid], own_keys, own_values, group.hidden)
        mixed[group.tokens], weight[group.tokens] = (part[group.cells] for part in parts)
    if packing.prefix:
        prefix = [held.to(query.dtype) for held in packing.prefix.layers[module.layer_idx]]
        blocks = (_attend(block[None], *prefix) for block in queries.split(_BLOCK))
        shared, shared_weight = map(torch.cat, zip(*blocks, strict=True))
        mixed = torch.lerp(mixed, shared, (shared_weight - weight).sigmoid().to(mixed.dtype))
    return mixed.view(1, count, heads, -1), None


def _attend(
    queries: torch.Tensor, keys: torch.Tensor, values: torch.Tensor, hidden: torch.Tensor | None = None
) -> tuple[torch.Tensor, torch.Tensor]:
    """For each row and query, in order, the mixed values and the logarithm of their total weight.

    Queries are rows by tokens by key heads by the query heads that share one by size.
    """
    rows, width, key_heads, sharing, _ = queries.shape
    scores = queries.transpose(1, 2).flatten(2, 3) @ keys.transpose(2, 3)
    scores = scores.float().view(rows, key_heads, width, sharing, -1)
    if hidden is not None:
        scores.masked_fill_(hidden, -torch.inf)
    shares = scores.softmax(-1)
    weight = scores.amax(-1, keepdim=True) - shares.amax(-1, keepdim=True).log()
    mixed = (shares.flatten(2, 3).to(values.dtype) @ values).view(rows, key_heads, width, sharing, -1)
    return mixed.transpose(1, 2).flatten(0, 1), weight.transpose(1, 2).flatten(0, 1)
