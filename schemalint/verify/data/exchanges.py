"""One request to a model and its replies, from the messages of any provider."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from schemalint.contracts.inputs import Messages, spelt
from schemalint.schema.pointer import Json

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human", "tool", "function"), "user"),
    **dict.fromkeys(("assistant", "model", "ai", "gpt"), "assistant"),
}
_TEXTS = ("text", "input_text", "output_text")
_CALLS = ("tool_use", "tool_call", "function_call", "function")
_RESULTS = ("tool_result", "tool_call_response", "function_call_output")
_THOUGHTS = ("thinking", "redacted_thinking", "reasoning")
_CUT = ("length", "max_tokens", "max_output_tokens", "model_context_window_exceeded")
_AMOUNT = re.compile(r"\d{1,15}(?:\.\d{1,30})?(?:e-\d+)?")
_DECLINED = ("content_filter", "refusal")


class Malformed(ValueError):
    """A line has the keys of a known format, and not its shape."""


@dataclass
class Said:
    """What one message holds. Thoughts are no part of it."""

    text: str = ""
    # The arguments of each call of a tool, as text.
    calls: list[str] = field(default_factory=list)
    refusal: str = ""
    # An image, a sound or a file.
    has_media: bool = False
    # Why the model stopped, in its provider's word.
    stop: str = ""

    @property
    def is_cut(self) -> bool:
        return self.stop in _CUT

    @property
    def is_refused(self) -> bool:
        return bool(self.refusal) or self.stop in _DECLINED


@dataclass
class Exchange:
    """Either half may be missing, as in the files of a batch."""

    id: str | None = None
    # As they were logged.
    messages: list[Json] = field(default_factory=list)
    replies: list[Said] = field(default_factory=list)
    failed: bool = False
    # Of a span that may or may not be a call of a model.
    unknown_operation: str | None = None
    # The top-level fields of the schema that the request asked for, where it says.
    asked_for: set[str] = field(default_factory=set)
    # Keys of a record: tokens, latency, and any labels.
    extras: dict[str, Json] = field(default_factory=dict)

    @property
    def has_media(self) -> bool:
        return any(said(message).has_media for message in self.messages)

    @property
    def conversation(self) -> Messages:
        """A tool's result counts as the user's turn. A prefilled start of the reply is dropped."""
        turns = [(role_of(message), said(message)) for message in self.messages]
        texts = [(role, "\n".join(filter(None, (one.text, *one.calls)))) for role, one in turns]
        while texts and texts[-1][0] == "assistant":
            texts.pop()
        return [{"role": role, "content": text} for role, text in texts if text]


def at(value: Json, *keys: str) -> Json:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def listed(value: Json) -> list[Json]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def amount(holder: Json, *keys: str) -> float | None:
    """A count or a time, under the first of some keys that has one. Exports may write it as text."""
    values = (at(holder, key) for key in keys)
    return next((float(value) for value in values if _AMOUNT.fullmatch(str(value))), None)


def decoded(value: Json) -> Json:
    """Loggers often store a structure as JSON text."""
    if not isinstance(value, str) or not value.lstrip().startswith(("{", "[")):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return value


def role_of(message: Json) -> str:
    kind = str(at(message, "type"))
    if kind in (*_CALLS, *_THOUGHTS):
        return "assistant"
    role = "user" if kind in _RESULTS else str(at(message, "role") or kind).strip().lower()
    if role not in _ROLES:
        raise Malformed("a message has no known `role`, such as system, user or assistant")
    return _ROLES[role]


def said(*messages: Json, stop: Json = None) -> Said:
    found = Said(stop=str(stop or "").lower())
    for part in (part for message in messages for part in _parts(message)):
        kind = "text" if isinstance(part, str) else at(part, "type") or ("text" if at(part, "text") else None)
        if kind in _TEXTS:
            found.text += part if isinstance(part, str) else spelt(part.get("text", part.get("content")) or "")
        elif kind in _CALLS:
            call = at(part, "function") or part
            found.calls.append(spelt(at(call, "input") if kind == "tool_use" else at(call, "arguments")))
        elif kind in _RESULTS:
            result = next((part[key] for key in ("content", "response", "result", "output") if key in part), "")
            found.text += said({"content": result}).text if kind == "tool_result" else spelt(result)
        elif kind == "refusal":
            found.refusal = spelt(part.get("refusal") or "refused")
        elif kind not in _THOUGHTS:
            found.has_media = True
    return found


def _parts(message: Json) -> Iterator[Json]:
    if not isinstance(message, dict):
        raise Malformed("a message should be an object with a `role` and a `content`")
    if message.get("type") in (*_CALLS, *_RESULTS, *_THOUGHTS) and "role" not in message:
        yield message
        return
    content = message.get("parts", message.get("content"))
    # Some loggers store the parsed output in place of its text.
    yield from [spelt(content)] if isinstance(content, dict) else listed(content)
    calls = (*listed(message.get("tool_calls")), *listed(message.get("function_call")))
    yield from ({"type": "function", "function": at(call, "function") or call} for call in calls)
    if message.get("refusal"):
        yield {"type": "refusal", "refusal": message["refusal"]}
