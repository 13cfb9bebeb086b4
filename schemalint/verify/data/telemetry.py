"""OpenTelemetry's spans and events for generative AI, as OTLP JSON or as an SDK's console exporter prints them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from schemalint.schema.pointer import Json
from schemalint.verify.data.exchanges import Exchange, Malformed, amount, at, decoded, listed, said

# Spans of agents and tools repeat the content of the calls inside them.
_INFERENCE = (None, "chat", "text_completion", "generate_content")
_MESSAGE_EVENT = re.compile(r"gen_ai\.(system|user|assistant|tool)\.message")
_ERROR = (2, "ERROR", "STATUS_CODE_ERROR")
_NESTINGS = (("resourceSpans", "scopeSpans", "spans"), ("resourceLogs", "scopeLogs", "logRecords"))


def spans_in(line: dict[str, Json]) -> list[Json] | None:
    """None for a line that is not telemetry."""
    for resources, scopes, items in _NESTINGS:
        if resources in line:
            groups = (scope for resource in listed(line[resources]) for scope in listed(at(resource, scopes)))
            return [span for scope in groups for span in listed(at(scope, items))]
    is_span = at(line, "context", "span_id") or line.keys() & {"spanId", "span_id", "traceId"}
    if (is_span and "attributes" in line) or any(key.startswith("gen_ai.") for key in _attributes(line)):
        return [line]
    return None


def exchange_of(span: Json) -> Exchange | None:
    """None for a span that is no call of a model. One whose content was not captured is empty."""
    held, events = _attributes(span), listed(at(span, "events"))
    for event in events:
        held = _attributes(event) | held
    if not any(key.startswith("gen_ai.") for key in held) or held.get("gen_ai.operation.name") not in _INFERENCE:
        return None
    system = _structured(held, "gen_ai.system_instructions")
    asked = _structured(held, "gen_ai.input.messages") or _older(held, "prompt", "user") or list(_told(events))
    answers = _structured(held, "gen_ai.output.messages") or _older(held, "completion", "assistant")
    answers = answers or list(_choices(events))
    reasons = [*listed(decoded(held.get("gen_ai.response.finish_reasons"))), *[None] * len(answers)]
    replies = [said(one, stop=at(one, "finish_reason") or why) for one, why in zip(answers, reasons, strict=False)]
    written = amount(held, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens")
    status = at(span, "status", "code") or at(span, "status", "status_code")
    return Exchange(
        messages=[*([{"role": "system", "parts": system}] if system else []), *asked],
        replies=replies,
        failed=status in _ERROR or "error.type" in held or any(reply.stop == "error" for reply in replies),
        extras={
            "tokens": written and written / max(1, len(replies)),
            "input_tokens": amount(held, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
            "latency_s": _seconds(span),
        },
    )


def _attributes(holder: Json) -> dict[str, Json]:
    held = at(holder, "attributes")
    return held if isinstance(held, dict) else _pairs(held)


def _pairs(pairs: Json) -> dict[str, Json]:
    return {str(at(pair, "key")): _any_value(at(pair, "value")) for pair in listed(pairs)}


def _any_value(value: Json) -> Json:
    """OTLP wraps each value in its type, and writes a 64-bit integer as text."""
    if not isinstance(value, dict):
        return value
    if "arrayValue" in value:
        return list(map(_any_value, listed(at(value, "arrayValue", "values"))))
    if "kvlistValue" in value:
        return _pairs(at(value, "kvlistValue", "values"))
    return _count(value["intValue"]) if "intValue" in value else next(iter(value.values()), None)


def _count(value: Json) -> int | None:
    return int(value) if re.fullmatch(r"-?\d{1,20}", str(value)) else None


def _structured(held: dict[str, Json], key: str) -> list[Json]:
    value = decoded(held.get(key))
    if isinstance(value, str) and value.lstrip().startswith("[") and key != "gen_ai.system_instructions":
        raise Malformed(f"`{key}` is cut short; raise the exporter's limit on the length of an attribute")
    return [decoded(one) for one in value] if isinstance(value, list) else listed(value)


def _older(held: dict[str, Json], kind: str, role: str) -> list[Json]:
    """Earlier conventions had all messages in one attribute, and many instrumentations number them."""
    if (whole := held.get(f"gen_ai.{kind}")) is not None:
        given = decoded(whole)
        is_messages = isinstance(given, list) and given and all(at(one, "role") for one in given)
        return given if is_messages else [{"role": role, "content": whole}]
    messages: dict[int, dict[str, Json]] = {}
    for key, value in held.items():
        if found := re.fullmatch(rf"gen_ai\.{kind}\.(\d{{1,6}})\.(.+)", key):
            message = messages.setdefault(int(found[1]), {"role": role, "tool_calls": []})
            if found[2].endswith("arguments"):
                message["tool_calls"].append({"arguments": value})
            elif found[2] != "tool_calls":
                message[found[2]] = value
    return [messages[index] for index in sorted(messages)]


def _body(event: Json) -> Json:
    held = _attributes(event)
    return decoded(held.get("gen_ai.event.content")) or held


def _told(events: list[Json]) -> Iterator[Json]:
    for event in events:
        if found := _MESSAGE_EVENT.fullmatch(str(at(event, "name"))):
            yield {"role": found[1], "content": at(_body(event), "content")}


def _choices(events: list[Json]) -> Iterator[Json]:
    for body in (_body(event) for event in events if at(event, "name") == "gen_ai.choice"):
        message = decoded(at(body, "message"))
        is_message = isinstance(message, dict) and message.keys() & {"content", "tool_calls"}
        yield (message if is_message else {"content": message}) | {"finish_reason": at(body, "finish_reason")}


def _seconds(span: Json) -> float | None:
    start, end = (_count(at(span, key)) for key in ("startTimeUnixNano", "endTimeUnixNano"))
    if start and end:
        return (end - start) / 1e9
    with suppress(TypeError, ValueError):
        began, ended = (datetime.fromisoformat(at(span, key)) for key in ("start_time", "end_time"))
        return (ended - began).total_seconds()
    return None
