"""How the decoding loop talks to a model, and a short trial of whether a way of running it suits that model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import torch

# The most tokens in one forward pass, which bounds its working memory.
PASS_TOKENS = 512

_TRIAL_PREFIX = [111, 112, 113]
_TRIAL_ROWS = ([114, 115], [116, 117])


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


def whole_logits(model: Any) -> torch.Tensor:
    """What the trial should give: the model's logits for each sequence, read whole."""
    sequences = torch.tensor([_TRIAL_PREFIX + row for row in _TRIAL_ROWS], device=model.device)
    return model(input_ids=sequences, use_cache=False).logits[:, -1]


def is_faithful(runner: Runner, expected: torch.Tensor, *, together: bool) -> bool:
    feeds = [Feed(row, tokens, 0, (len(tokens) - 1,)) for row, tokens in enumerate(_TRIAL_ROWS)]
    try:
        runner.share(_TRIAL_PREFIX)
        logits = runner.forward(feeds) if together else torch.cat([runner.forward([feed]) for feed in feeds])
        tolerance = 1e-3 if expected.dtype == torch.float32 else 5e-2
        return bool((logits - expected).abs().max() <= tolerance * expected.abs().max())
    except (AttributeError, LookupError, RuntimeError, TypeError, ValueError):
        return False
