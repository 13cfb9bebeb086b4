"""How the decoding loop talks to a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import torch

# The most tokens in one forward pass, which bounds its working memory.
PASS_TOKENS = 512


@dataclass(frozen=True)
class Feed:
    """A row's part in one forward pass. Its `tokens` follow the shared prefix, and those before `start` are known."""

    row: int
    tokens: list[int]
    start: int
    # The indexes in `tokens` after which logits are needed.
    wanted: tuple[int, ...] = ()

    @property
    def count(self) -> int:
        return len(self.tokens) - self.start


class Runner(Protocol):
    def fits(self, rows: int, length: int) -> bool:
        """Whether so many rows of this length can be decoded at once."""
        ...

    def share(self, prefix: list[int]) -> None:
        """Forget all rows, and compute the tokens with which every later row begins."""
        ...

    def forward(self, feeds: Sequence[Feed]) -> torch.Tensor:
        """The wanted logits, in order. A row that has no feed here is forgotten."""
        ...
