"""A tokenizer, seen as bytes: prompts in, pieces out, and the tokens that could continue some text."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import torch
import xgrammar

from schemalint.verify.decoding.escapes import Opening
from schemalint.verify.decoding.local.chat import chat_text
from schemalint.verify.decoding.request import Message

# How the turns are set out for a model that has no chat template.
_PLAIN_TURNS = {"system": "{}\n\n", "user": "Input: {}\nOutput:\n", "assistant": "{}\n\n"}
_NEXT_PLAIN_TURN = b"\nInput:"


class Vocabulary:
    def __init__(self, tokenizer: Any, size: int, stops: list[int]) -> None:
        self.tokenizer = tokenizer
        self.stops = stops
        # A model that only continues text goes on to invent the next case.
        self.stop_text = None if tokenizer.chat_template else _NEXT_PLAIN_TURN
        info = xgrammar.TokenizerInfo.from_huggingface(tokenizer, vocab_size=size, stop_token_ids=stops)
        self.compiler = xgrammar.GrammarCompiler(info)
        self.pieces: list[bytes] = info.decoded_vocab
        self.pieces += [b""] * (size - len(self.pieces))
        self._sorted_pieces = sorted(self.pieces)
        self._sorted_tokens = torch.tensor(sorted(range(len(self.pieces)), key=self.pieces.__getitem__))
        self._tokens = {piece: token for token, piece in enumerate(self.pieces)}
        self._settling: dict[Opening, list[int]] = {}
        self._line_start = len(self._encode("\n"))

    def _encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def prompt(self, messages: Sequence[Message]) -> list[int]:
        if not self.tokenizer.chat_template:
            return list(self.tokenizer.encode("".join(_PLAIN_TURNS[m.role].format(m.content) for m in messages)))
        return self._encode(chat_text(self.tokenizer, messages))

    def text(self, tokens: Sequence[int]) -> bytes:
        return b"".join(self.pieces[token] for token in tokens)

    def split(self, text: bytes) -> list[int] | None:
        """An output as the tokenizer would split it, or None where no split spells it exactly."""
        # The line feed keeps a tokenizer from adding the space that it puts at the start of a text.
        tokens = self._encode("\n" + text.decode(errors="replace"))[self._line_start :]
        return tokens if self.text(tokens) == text else None

    def extending(self, text: bytes) -> torch.Tensor:
        """The tokens that begin with a text and go on."""
        first, end = (bisect_left(self._sorted_pieces, text + bound) for bound in (b"\0", b"\xff\xff"))
        return self._sorted_tokens[first:end]

    def settling(self, opening: Opening) -> list[int]:
        """The tokens that would make an open value its escape."""
        if opening not in self._settling:
            texts = [space + remainder for remainder in opening.remainders for space in (b"", b" ")]
            near = {token for text in texts for token in self.extending(text).tolist()}
            starts = (text[:length] for text in texts for length in range(1, len(text) + 1))
            near.update(self._tokens[start] for start in starts if start in self._tokens)
            self._settling[opening] = sorted(token for token in near if opening.is_settled_by(self.pieces[token]))
        return self._settling[opening]
