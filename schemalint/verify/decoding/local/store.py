"""The keys and values of the rows in a batch, written in place."""

from collections.abc import Sequence

import torch


class Store:
    """Each layer holds two tensors of slots by heads by `capacity` tokens by size."""

    def __init__(self, spare: int, dtype: torch.dtype | None = None) -> None:
        """The tensors grow by `spare` tokens more than is needed, so that they seldom have to."""
        self._dtype = dtype
        self.layers: dict[int, tuple[torch.Tensor, torch.Tensor]] = {}
        # The slot of each row.
        self.slots: dict[int, int] = {}
        self.capacity = 0
        self._slot_count = 0
        self._spare = spare

    @property
    def token_bytes(self) -> int:
        return sum(held[0, :, 0].nbytes for layer in self.layers.values() for held in layer)

    def arrange(self, rows: Sequence[int], length: int) -> None:
        """Give a slot of some length to each of these rows, and free all others."""
        self.slots = {row: self.slots[row] for row in rows if row in self.slots}
        if length > self.capacity or not self._slot_count // 2 < len(rows) <= self._slot_count:
            self._resize(len(rows), length + self._spare)
        free = iter(sorted(set(range(self._slot_count)).difference(self.slots.values())))
        self.slots |= {row: next(free) for row in rows if row not in self.slots}

    def hold_one(self, length: int) -> None:
        """Keep row 0 alone, cut or grown to just this length."""
        self.slots = {0: 0}
        if length != self.capacity:
            self._resize(1, length)

    def _resize(self, slot_count: int, capacity: int) -> None:
        live, kept = list(self.slots.values()), min(capacity, self.capacity)
        self._slot_count, self.capacity = slot_count, capacity
        self.slots = {row: slot for slot, row in enumerate(self.slots)}
        for index, (keys, values) in self.layers.items():
            self.layers[index] = (self._blank(keys[0]), self._blank(values[0]))
            for new, old in zip(self.layers[index], (keys, values), strict=True):
                new[: len(live), :, :kept] = old[live, :, :kept]

    def _blank(self, like: torch.Tensor) -> torch.Tensor:
        # Zeros, since unwritten places still take part in products, with a weight of 0.
        return like.new_zeros(self._slot_count, like.shape[0], self.capacity, like.shape[2], dtype=self._dtype)

    def write(
        self, layer: int, slots: torch.Tensor, places: torch.Tensor, keys: torch.Tensor, values: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Put each token's keys and values (heads by tokens by size) at its slot and place, and return the layer."""
        if layer not in self.layers:
            self.layers[layer] = (self._blank(keys), self._blank(values))
        for held, new in zip(self.layers[layer], (keys, values), strict=True):
            held[slots, :, places] = new.transpose(0, 1).to(held.dtype)
        return self.layers[layer]
