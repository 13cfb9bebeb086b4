"""Read a server's reply to a chat completion, which may be anything."""

import math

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


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _Usage(BaseModel):
    completion_tokens: int | None = None


class _Reply(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def read_reply(body: str, request: Request) -> Completion:
    try:
        reply = _Reply.model_validate_json(body)
    except ValidationError:
        return Completion(f"the reply is not a chat completion: {body}", "error")
    choice, count = reply.choices[0], reply.usage.completion_tokens if reply.usage else None
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Completion(choice.message.refusal or "stopped by the server's content filter", "refused", count)
    is_cut = choice.finish_reason == "length"
    if choice.finish_reason in ("abort", "error") or (choice.message.content is None and not is_cut):
        return Completion(f"the server gave no answer (finish reason: {choice.finish_reason})", "error")
    tokens = (choice.logprobs.content if choice.logprobs else None) or []
    return Completion(
        choice.message.content or "",
        "truncated" if is_cut else "complete",
        count,
        tokens_by_field([token.piece for token in tokens]),
        _escapes(tokens, request),
    )


def _escapes(tokens: list[_Token], request: Request) -> dict[str, float]:
    """Servers do not say whether they report probabilities before the mask, so only allowed escapes are read."""
    pieces, readings = [token.piece for token in tokens], {}
    watches = [watch for watch in request.watches if watch.is_allowed]
    for position, opening in openings(pieces, watches):
        if position < len(tokens) and (likeliest := tokens[position].top_logprobs):
            settling = sum(other.probability for other in likeliest if opening.is_settled_by(other.piece))
            readings[position] = (tokens[position].probability, settling)
    return escape_probabilities(pieces, watches, readings)
