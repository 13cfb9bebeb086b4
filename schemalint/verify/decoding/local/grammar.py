"""The mask over one output, and the text that it forces."""

from collections.abc import Sequence
from typing import Any

import numpy
import torch
import xgrammar

from schemalint.verify.decoding.local.vocabulary import Vocabulary
from schemalint.verify.decoding.request import UnusableSchema


def shared_length(sequences: Sequence[list[int]]) -> int:
    """How many tokens some sequences have in common at their start."""
    first, last = min(sequences), max(sequences)
    return next((index for index, token in enumerate(first) if token != last[index]), len(first))


def compile_schema(schema: str, vocabulary: Vocabulary, free_whitespace: bool = False) -> Any:
    try:
        return vocabulary.compiler.compile_json_schema(schema, any_whitespace=free_whitespace)
    except (RuntimeError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0].rpartition(".cc:")[2].lstrip("0123456789: ")
        raise UnusableSchema(f"xgrammar cannot compile the schema: {cause}") from None


class Grammar:
    """Can be asked about any prefix of the output: the matcher moves there first."""

    def __init__(self, compiled: Any, vocabulary: Vocabulary) -> None:
        self._matcher = xgrammar.GrammarMatcher(compiled)
        self._vocabulary = vocabulary
        self._bitmask = xgrammar.allocate_token_bitmask(1, len(vocabulary.pieces))
        self._accepted: list[int] = []

    def _seek(self, tokens: list[int]) -> bool:
        kept = shared_length([self._accepted, tokens])
        if kept < len(self._accepted):
            self._matcher.rollback(len(self._accepted) - kept)
            del self._accepted[kept:]
        for token in tokens[kept:]:
            if token in self._vocabulary.stops or not self._matcher.accept_token(token):
                return False
            self._accepted.append(token)
        return True

    def allowed(self, tokens: list[int]) -> torch.Tensor:
        """For each token of the vocabulary, whether it may come next."""
        self._seek(tokens)
        self._matcher.fill_next_token_bitmask(self._bitmask)
        bits = numpy.unpackbits(self._bitmask.numpy().view(numpy.uint8), bitorder="little")
        return torch.from_numpy(bits[: len(self._vocabulary.pieces)].view(numpy.bool_))

    def is_finished(self, tokens: list[int]) -> bool:
        """Whether nothing but the end may follow. A whole number, for one, could still grow."""
        if not self._seek(tokens) or not self._matcher.is_completed():
            return False
        allowed = self.allowed(tokens)
        return bool(allowed.sum() == allowed[self._vocabulary.stops].sum())

    def with_forced(self, tokens: list[int]) -> list[int]:
        """The output followed by the text that must come next, split afresh as the tokenizer would split it."""
        self._seek(tokens)
        if not (forced := self._matcher.find_jump_forward_string().encode()):
            return tokens
        written = self._vocabulary.text(tokens)
        extended = self._vocabulary.split(written + forced)
        if extended is None or not self._seek(extended):
            return tokens
        return self._without_open_end(extended, written + forced, len(written))

    def _without_open_end(self, tokens: list[int], text: bytes, chosen: int) -> list[int]:
        """Leave the end of the forced text to the model if one token could spell it and more.

        `"city": ` ends in a space that the tokenizer would join to whatever follows, be it `"` or `null`.
        """
        offset = 0
        for position, token in enumerate(tokens):
            longer = self._vocabulary.extending(text[offset:]) if offset >= chosen else ()
            if len(longer) and self.allowed(tokens[:position])[longer].any():
                return tokens[:position]
            offset += len(self._vocabulary.pieces[token])
        return tokens
