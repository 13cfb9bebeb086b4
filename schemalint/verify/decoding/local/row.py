"""One output while it is being decoded."""

import math
from dataclasses import dataclass
from random import Random

import torch

from schemalint.records import replace
from schemalint.verify.decoding.escapes import Opening, escape_probabilities, openings
from schemalint.verify.decoding.local.grammar import Grammar, shared_length
from schemalint.verify.decoding.local.runner import Feed
from schemalint.verify.decoding.local.sampling import choose
from schemalint.verify.decoding.local.vocabulary import Vocabulary
from schemalint.verify.decoding.request import Completion, Ending, Request, Step
from schemalint.verify.decoding.spans import token_fields, tokens_by_field

_VETOES_SHOWN = 3
_LEAST_VETO = 0.001


@dataclass(frozen=True)
class Task:
    """A request with its prompt, less the shared prefix, and the most tokens that its output may have."""

    index: int
    request: Request
    prompt: list[int]
    limit: int


class Row:
    """A position is an index in `output`. The logits that decide it come from the token before it."""

    def __init__(self, task: Task, vocabulary: Vocabulary, grammar: Grammar | None, feed_forced: bool) -> None:
        self.task = task
        self.output: list[int] = []
        # How many tokens of the prompt and output the runner holds.
        self.fed = 0
        self._vocabulary = vocabulary
        self._grammar = grammar
        self._feed_forced = feed_forced
        self._random = Random(task.request.sampling.seed)
        self._ending: Ending | None = None
        self._openings: dict[int, Opening] = {}
        self._readings: dict[int, tuple[float, float]] = {}
        self._steps: dict[int, Step] = {}
        self._move_to([])

    @property
    def length(self) -> int:
        return len(self.task.prompt) + len(self.output)

    @property
    def is_done(self) -> bool:
        return self._ending is not None and not self._unread()

    def _unread(self) -> list[int]:
        """The positions that need logits: the next choice, and forced tokens at which something is measured."""
        measured = range(len(self.output)) if self.task.request.traced else self._openings
        forced = [position for position in measured if position < len(self.output) and position not in self._readings]
        return sorted(forced) + ([] if self._ending else [len(self.output)])

    def next_feed(self, most: int) -> Feed:
        wanted = [len(self.task.prompt) + position - 1 for position in self._unread()]
        start = min(self.fed, wanted[0])
        self.fed = min(wanted[-1] + 1, start + most)
        tokens = (self.task.prompt + self.output)[: self.fed]
        return Feed(self.task.index, tokens, start, tuple(index for index in wanted if index < self.fed))

    def receive(self, index: int, logits: torch.Tensor) -> None:
        position = index + 1 - len(self.task.prompt)
        forced = position < len(self.output)
        if not forced:
            self._choose(logits)
        measured = self.task.request.traced or position in self._openings
        # If the choice changed how earlier text is split, these logits follow tokens that are gone.
        if measured and index < self.fed and position < len(self.output):
            self._read(position, logits.softmax(0), forced)

    def _choose(self, logits: torch.Tensor) -> None:
        if self._grammar:
            logits = logits.masked_fill(~self._grammar.allowed(self.output), -math.inf)
        if not logits.isfinite().any():
            self._ending = "error"
        elif (token := choose(logits, self.task.request.sampling, self._random)) in self._vocabulary.stops:
            self._ending = "complete"
        else:
            self._move_to([*self.output, token])

    def _move_to(self, output: list[int]) -> None:
        if self._grammar and self._feed_forced:
            output = self._grammar.with_forced(output)
        kept = shared_length([self.output, output])
        self.output = output[: self.task.limit]
        self.fed = min(self.fed, len(self.task.prompt) + kept)
        self._readings = {position: reading for position, reading in self._readings.items() if position < kept}
        self._openings = {position: opening for position, opening in self._openings.items() if position < kept}
        self._openings.update(openings(self._pieces(), self.task.request.watches, kept))
        if self._is_finished():
            self._ending = "complete"
        elif len(self.output) == self.task.limit:
            self._ending = "truncated"

    def _is_finished(self) -> bool:
        if self._grammar:
            return self._grammar.is_finished(self.output)
        stop = self._vocabulary.stop_text
        return stop is not None and stop in self._vocabulary.text(self.output)

    def _pieces(self) -> list[bytes]:
        return [self._vocabulary.pieces[token] for token in self.output]

    def _read(self, position: int, probabilities: torch.Tensor, forced: bool) -> None:
        token, opening = self.output[position], self._openings.get(position)
        settling = float(probabilities[self._vocabulary.settling(opening)].sum()) if opening else 0.0
        self._readings[position] = (float(probabilities[token]), settling)
        if self.task.request.traced:
            self._steps[position] = self._step(position, probabilities, forced)

    def _step(self, position: int, probabilities: torch.Tensor, forced: bool) -> Step:
        token = self.output[position]
        allowed = self._grammar.allowed(self.output[:position]) if self._grammar else probabilities >= 0
        lost = probabilities.masked_fill(allowed, 0)
        likeliest = zip(*(part.tolist() for part in lost.topk(_VETOES_SHOWN)), strict=True)
        vetoed = tuple((self._show(other), round(mass, 4)) for mass, other in likeliest if mass >= _LEAST_VETO)
        kept = round(float(probabilities[allowed].sum()), 4)
        return Step(self._show(token), round(float(probabilities[token]), 4), kept, vetoed, forced)

    def _show(self, token: int) -> str:
        return self._vocabulary.pieces[token].decode(errors="backslashreplace")

    def completion(self) -> Completion:
        if self._ending in (None, "error"):
            return Completion("the grammar allows no token here, or the model's logits are not numbers", "error")
        pieces, request = self._pieces(), self.task.request
        text = b"".join(pieces)
        if not self._grammar and self._vocabulary.stop_text:
            text = text.partition(self._vocabulary.stop_text)[0]
        fields = token_fields(pieces) if request.traced else []
        return Completion(
            text.decode(errors="replace"),
            self._ending,
            len(pieces),
            tokens_by_field(pieces),
            escape_probabilities(pieces, request.watches, self._readings),
            tuple(replace(self._steps[position], field=path) for position, path in enumerate(fields)),
        )
