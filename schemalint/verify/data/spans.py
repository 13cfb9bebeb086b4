"""The envelopes of OpenTelemetry: spans and log records, as OTLP JSON or as an SDK's console exporter prints them."""

import re
from contextlib import suppress
from datetime import datetime

from schemalint.schema.pointer import Json
from schemalint.verify.data.exchanges import at, decoded, listed

_NESTINGS = (("resourceSpans", "scopeSpans", "spans"), ("resourceLogs", "scopeLogs", "logRecords"))
_OF_LOG_RECORDS = ("body", "eventName", "event_name", "observedTimeUnixNano")
_ERROR = (2, "ERROR", "STATUS_CODE_ERROR")


def spans_in(line: dict[str, Json]) -> list[Json] | None:
    """With any log records. None for a line that is not telemetry."""
    for resources, scopes, items in _NESTINGS:
        if resources in line:
            groups = (scope for resource in listed(line[resources]) for scope in listed(at(resource, scopes)))
            return [span for scope in groups for span in listed(at(scope, items))]
    if line.keys() & {"resourceMetrics", "resource_metrics"}:
        return []
    is_span = at(line, "context", "span_id") or line.keys() & {"spanId", "span_id", "traceId"}
    return [line] if (is_span and "attributes" in line) or is_about_ai(attributes(line)) else None


def is_about_ai(held: dict[str, Json]) -> bool:
    return any(key.startswith("gen_ai.") for key in held)


def is_log_record(item: Json) -> bool:
    return isinstance(item, dict) and any(key in item for key in _OF_LOG_RECORDS)


def span_id(item: Json) -> str:
    """Of a span, or of the one in which a log record was made. Empty if there is none."""
    return _id(at(item, "spanId") or at(item, "span_id") or at(item, "context", "span_id"))


def parent_id(span: Json) -> str:
    return _id(at(span, "parentSpanId") or at(span, "parent_id"))


def _id(spelling: Json) -> str:
    return str(spelling or "").removeprefix("0x").lstrip("0")


def event_name(event: Json) -> str:
    names = (at(event, "eventName"), at(event, "event_name"), attributes(event).get("event.name"), at(event, "name"))
    return str(next(filter(None, names), ""))


def event_body(event: Json) -> Json:
    """A span's event has no body, so its attributes stand for one."""
    held, body = attributes(event), at(event, "body")
    if at(body, "kvlistValue") or at(body, "stringValue"):
        body = _any_value(body)
    return decoded(body or held.get("gen_ai.event.content")) or held


def attributes(holder: Json) -> dict[str, Json]:
    held = at(holder, "attributes")
    return held if isinstance(held, dict) else _pairs(held)


def has_failed(span: Json) -> bool:
    return (at(span, "status", "code") or at(span, "status", "status_code")) in _ERROR


def seconds(span: Json) -> float | None:
    start, end = (_count(at(span, key)) for key in ("startTimeUnixNano", "endTimeUnixNano"))
    if start and end:
        return (end - start) / 1e9
    with suppress(TypeError, ValueError):
        began, ended = (datetime.fromisoformat(at(span, key)) for key in ("start_time", "end_time"))
        return (ended - began).total_seconds()
    return None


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
