"""Read a server's reply to a chat completion, which may be anything."""

import math
from dataclasses import dataclass
from itertools import accumulate

from pydantic import BaseModel, Field, ValidationError

from schemalint.verify.decoding.escapes import escape_probabilities, openings
from schemalint.verify.decoding.request import Completion, Request
from schemalint.verify.decoding.spans import tokens_by_field


class _Token(BaseModel):
    token: str
    logprob: float
    spelling: list[int] | None = Field(None, alias="bytes")
    top_logprobs: list["_Token"] | None = None

    @property
    def piece(self) -> bytes:
        return bytes(byte % 256 for byte in self.spelling) if self.spelling else self.token.encode(errors="replace")

    @property
    def probability(self) -> float:
        return math.exp(min(0.0, self.logprob))


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    reasoning: object = None
    reasoning_content: object = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _Details(BaseModel):
    reasoning_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    completion_tokens_details: _Details | None = None


class _Body(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None
    system_fingerprint: object = None


@dataclass(frozen=True)
class Reply:
    """A completion, and what came with it that says something of the server."""

    completion: Completion
    has_thought: bool = False
    prompt_tokens: int | None = None
    is_from_ollama: bool = False


def read_reply(text: str, request: Request) -> Reply:
    try:
        body = _Body.model_validate_json(text)
    except ValidationError:
        return Reply(Completion(f"the reply is not a chat completion: {text}", "error"))
    choice, usage = body.choices[0], body.usage or _Usage()
    completion = _completion(choice, usage.completion_tokens, request)
    return Reply(completion, _has_thought(choice, usage), usage.prompt_tokens, body.system_fingerprint == "fp_ollama")


def _has_thought(choice: _Choice, usage: _Usage) -> bool:
    message, details = choice.message, usage.completion_tokens_details
    content = (message.content or "").strip()
    shown = any(str(thought or "").strip() for thought in (message.reasoning, message.reasoning_content))
    # A server that hides its thoughts shows them by reaching the limit with nothing written.
    hidden = (details and details.reasoning_tokens) or (choice.finish_reason == "length" and not message.content)
    return bool(shown or hidden or content.startswith("<think>"))


def _completion(choice: _Choice, count: int | None, request: Request) -> Completion:
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Completion(choice.message.refusal or "stopped by the server's content filter", "refused", count)
    is_cut = choice.finish_reason == "length"
    if choice.finish_reason in ("abort", "error") or (choice.message.content is None and not is_cut):
        return Completion(f"the server gave no answer (finish reason: {choice.finish_reason})", "error")
    tokens = _of_answer((choice.logprobs.content if choice.logprobs else None) or [], choice.message.content or "")
    return Completion(
        choice.message.content or "",
        "truncated" if is_cut else "complete",
        count,
        tokens_by_field([token.piece for token in tokens]),
        _escapes(tokens, request),
    )


def _of_answer(tokens: list[_Token], answer: str) -> list[_Token]:
    """The last run of tokens that spells the answer, or none. SGLang lists those of the reasoning too."""
    wanted, pieces = answer.strip().encode(errors="replace"), [token.piece for token in tokens]
    if not wanted or (start := b"".join(pieces).rfind(wanted)) < 0:
        return []
    spans = zip(tokens, pieces, accumulate(map(len, pieces)), strict=True)
    return [token for token, piece, end in spans if start < end and end - len(piece) < start + len(wanted)]


def _escapes(tokens: list[_Token], request: Request) -> dict[str, float]:
    """Servers do not say whether they report probabilities before the mask, so only allowed escapes are read."""
    pieces, readings = [token.piece for token in tokens], {}
    watches = [watch for watch in request.watches if watch.is_allowed]
    for position, opening in openings(pieces, watches):
        if position < len(tokens) and (likeliest := tokens[position].top_logprobs):
            settling = sum(other.probability for other in likeliest if opening.is_settled_by(other.piece))
            readings[position] = (tokens[position].probability, settling)
    return escape_probabilities(pieces, watches, readings)
