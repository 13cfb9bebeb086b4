"""Choose a token from masked logits."""

from random import Random

import torch

from schemalint.verify.decoding.request import Sampling


def choose(logits: torch.Tensor, sampling: Sampling, random: Random) -> int:
    """Each output has its own `random`, so that it does not depend on which others share its batch."""
    if not sampling.temperature:
        return int(logits.argmax())
    candidates = int(logits.isfinite().sum())
    best, tokens = logits.topk(min(sampling.top_k or candidates, candidates))
    cumulative = ((best - best[0]).double() / sampling.temperature).softmax(0).cumsum(0)
    nucleus = cumulative[: int(torch.searchsorted(cumulative, sampling.top_p)) + 1]
    return int(tokens[torch.searchsorted(nucleus, random.random() * float(nucleus[-1]))])
