"""The calls of a model in OpenTelemetry's spans and events for generative AI."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from schemalint.schema.pointer import Json
from schemalint.verify.data.exchanges import Exchange, Malformed, amount, at, decoded, listed, said
from schemalint.verify.data.spans import (
    attributes,
    event_body,
    event_name,
    has_failed,
    is_about_ai,
    is_log_record,
    parent_id,
    seconds,
    span_id,
)

_OPERATION = "gen_ai.operation.name"
_INFERENCE = ("chat", "text_completion", "generate_content")
# Spans of agents and tools repeat the content of the calls inside them.
_NO_CALLS = ("create_agent", "invoke_agent", "invoke_workflow", "execute_tool", "embeddings", "retrieval")
_MESSAGE_EVENT = re.compile(r"gen_ai\.(system|user|assistant|tool)\.message")
_CHOICE_EVENT = "gen_ai.choice"

# A span or a log record, with its line.
Placed = tuple[int, Json]


def one_span_each(items: Sequence[Placed]) -> Iterator[Placed]:
    """A call's content may be in its span, in log records, or in both. Those records become the span's events."""
    spans = [(line, item) for line, item in items if not is_log_record(item)]
    logged = _logged_calls([(line, item) for line, item in items if is_log_record(item)])
    by_id = {span_id(span): attributes(span) for _, span in spans if span_id(span)}
    for line, span in spans:
        held, calls = attributes(span), logged.get(span_id(span), [])
        if len(calls) == 1 and span_id(span) and _may_own_records(held):
            yield line, {**span, "events": [*listed(span.get("events")), *calls.pop()[1]["events"]]}
        elif not _repeats(held, by_id.get(parent_id(span), {})):
            yield line, span
    yield from (call for calls in logged.values() for call in calls)


def _logged_calls(records: Sequence[Placed]) -> dict[str, list[Placed]]:
    """By span. A record is a whole call or, in the older conventions, one of its messages."""
    calls, pieces = defaultdict[str, list[Placed]](list), dict[str, Placed]()
    for line, record in records:
        if _MESSAGE_EVENT.fullmatch(name := event_name(record)) or name == _CHOICE_EVENT:
            pieces.setdefault(span_id(record), (line, {"events": []}))[1]["events"].append(record)
        elif attributes(record).keys() & {_OPERATION, "gen_ai.input.messages", "gen_ai.output.messages"}:
            calls[span_id(record)].append((line, {"events": [record]}))
    return calls | {span: [call] for span, call in pieces.items() if span not in calls}


def _may_own_records(held: dict[str, Json]) -> bool:
    return is_about_ai(held) and held.get(_OPERATION) in (None, "embeddings", *_INFERENCE)


def _repeats(inner: dict[str, Json], outer: dict[str, Json]) -> bool:
    """Where a framework and the SDK under it both trace a call, its span has another inside."""
    reply = inner.get("gen_ai.response.id")
    has_content = "gen_ai.output.messages" in outer and outer.get(_OPERATION) in _INFERENCE
    return has_content and bool(reply) and reply == outer.get("gen_ai.response.id")


def exchange_of(span: Json) -> Exchange | None:
    """None for a span that is no call of a model. One whose content was not captured is empty."""
    held, events = attributes(span), listed(at(span, "events"))
    for event in events:
        held = attributes(event) | held
    records = list(filter(is_log_record, events))
    if not (records or is_about_ai(held)) or (operation := held.get(_OPERATION)) in _NO_CALLS:
        return None
    if operation not in (None, *_INFERENCE):
        return Exchange(unknown_operation=str(operation))
    _check_one_call(records)
    system = _structured(held, "gen_ai.system_instructions")
    asked = _structured(held, "gen_ai.input.messages") or _older(held, "prompt", "user") or list(_told(events))
    answers = _structured(held, "gen_ai.output.messages") or _older(held, "completion", "assistant")
    answers = answers or list(_choices(events))
    reasons = listed(decoded(held.get("gen_ai.response.finish_reasons")))
    if len(reasons) != len(answers):
        reasons = [None] * len(answers)
    replies = [said(one, stop=why or at(one, "finish_reason")) for one, why in zip(answers, reasons, strict=True)]
    written = amount(held, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens")
    fields = at(decoded(held.get("gen_ai.request.structured_output_schema")), "properties")
    return Exchange(
        messages=[*([{"role": "system", "parts": system}] if system else []), *asked],
        replies=replies,
        failed=has_failed(span) or "error.type" in held or any(reply.stop == "error" for reply in replies),
        asked_for=set(fields) if isinstance(fields, dict) else set(),
        extras={
            "tokens": written and written / max(1, len(replies)),
            "input_tokens": amount(held, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
            "latency_s": seconds(span),
        },
    )


def _check_one_call(records: list[Json]) -> None:
    places = [str(at(event_body(one), "index")) for one in records if event_name(one) == _CHOICE_EVENT]
    if len(set(places)) < len(places):
        raise Malformed(
            "the log events of several calls share a span, or have none, so they cannot be told apart; "
            "have the instrumentation record content in its spans"
        )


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


def _told(events: list[Json]) -> Iterator[Json]:
    for event in events:
        found = _MESSAGE_EVENT.fullmatch(event_name(event))
        if found and (message := _captured(event_body(event))):
            yield {"role": found[1], **message}


def _choices(events: list[Json]) -> Iterator[Json]:
    for body in (event_body(event) for event in events if event_name(event) == _CHOICE_EVENT):
        message = decoded(at(body, "message"))
        if not isinstance(message, dict) or (message and not message.keys() & {"role", "content", "tool_calls"}):
            message = {"content": message}
        if captured := _captured({"tool_calls": at(body, "tool_calls"), **message}):
            yield captured | {"finish_reason": at(body, "finish_reason")}


def _captured(message: Json) -> dict[str, Json] | None:
    """Without content these events are still sent, with only roles and the names of tools."""
    calls = [call for call in listed(at(message, "tool_calls")) if at(at(call, "function") or call, "arguments")]
    content = at(message, "content")
    return {"content": content, "tool_calls": calls} if calls or content is not None else None
