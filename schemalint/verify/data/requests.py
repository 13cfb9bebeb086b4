"""Logs of chat messages, of prompts and completions, and of OpenAI's and Anthropic's requests and responses."""

from schemalint.contracts.inputs import spelt
from schemalint.schema.pointer import Json
from schemalint.verify.data.exchanges import Exchange, Malformed, Said, amount, at, decoded, listed, role_of, said

# Where a logger, OpenAI's batches and Anthropic's batches put each half.
_REQUEST_KEYS = ("request", "request_body", "body", "params", "kwargs")
_RESPONSE_KEYS = ("response", "response_body", "result", "completion", "output")
_EXTRAS = ("expected", "absent", "shot", "latency_ms", "latency_s", "duration_ms", "tokens", "input_tokens")


def exchange_in(line: dict[str, Json]) -> Exchange | None:
    """None for a line in none of these formats."""
    request = next(filter(_is_request, _candidates(line, _REQUEST_KEYS)), None)
    response = next(filter(_is_response, _candidates(line, _RESPONSE_KEYS)), None)
    # A record of our own may have other keys too.
    if response is None and "output" in line and line.keys() & {"id", "input"}:
        return None
    if request is None and response is not None and response is not line and "input" in line:
        request = line
    if request is None and response is None and not ("custom_id" in line and _has_failed(line)):
        return None
    exchange = Exchange(extras={key: line[key] for key in _EXTRAS if key in line}, failed=_has_failed(line))
    exchange.id = None if line.get("custom_id") is None else str(line["custom_id"])
    if request is not None:
        exchange.messages, exchange.asked_for = _messages(request), _asked_for(request)
    if response is not None:
        exchange.replies = _replies(response)
        exchange.failed |= response.get("status") in ("failed", "cancelled", "queued", "in_progress")
    elif not exchange.failed:
        _take_bare_reply(exchange, line)
    exchange.extras |= _usage(at(response, "usage") or line.get("usage"), len(exchange.replies))
    return exchange


def _candidates(line: dict[str, Json], keys: tuple[str, ...]) -> list[dict[str, Json]]:
    held = [decoded(line.get(key)) for key in keys]
    inner = [decoded(at(value, key)) for value in held for key in ("body", "message")]
    return [value for value in (*held, *inner, line) if isinstance(value, dict)]


def _is_request(body: dict[str, Json]) -> bool:
    if isinstance(decoded(body.get("messages")), list):
        return True
    if "input" in body:
        return "model" in body and not body.keys() & {"output", "expected", "absent"}
    return isinstance(body.get("prompt"), str | list)


def _is_response(body: dict[str, Json]) -> bool:
    if body.get("object") == "chat.completion.chunk":
        raise Malformed("this is one chunk of a stream; log each whole response")
    choices = body.get("choices")
    if isinstance(choices, list) and choices:
        return all(at(choice, "message") or at(choice, "finish_reason") for choice in choices)
    is_message = body.get("role") == "assistant" and "content" in body
    return is_message or (body.get("object") == "response" and isinstance(body.get("output"), list))


def _has_failed(line: dict[str, Json]) -> bool:
    status = at(line, "response", "status_code") or line.get("status_code")
    is_refused = isinstance(status, int) and status >= 400
    has_error = line.get("error") or at(line, "response", "error") or at(line, "response", "body", "error")
    return bool(has_error or is_refused or at(line, "result", "type") in ("errored", "canceled", "expired"))


def _messages(request: dict[str, Json]) -> list[Json]:
    system = request.get("system") or request.get("instructions")
    given = decoded(request["messages"]) if "messages" in request else request.get("input", request.get("prompt"))
    turns = given if isinstance(given, list) else [{"role": "user", "content": given}]
    return [*([{"role": "system", "content": system}] if system else []), *turns]


def _asked_for(request: dict[str, Json]) -> set[str]:
    formats = (
        at(request, "response_format", "json_schema"),
        at(request, "text", "format"),
        at(request, "output_config", "format"),
        request.get("output_format"),
    )
    return {name for one in formats if isinstance(found := at(one, "schema", "properties"), dict) for name in found}


def _replies(response: dict[str, Json]) -> list[Said]:
    if "choices" in response:
        return [
            said(at(choice, "message") or {"content": at(choice, "text")}, stop=at(choice, "finish_reason"))
            for choice in listed(response["choices"])
        ]
    if response.get("object") == "response":
        items = [item for item in response["output"] if at(item, "phase") != "commentary"]
        reason = at(response, "incomplete_details", "reason")
        is_cut = response.get("status") == "incomplete" and reason != "content_filter"
        return [said(*items, stop="length" if is_cut else reason)]
    return [said(response, stop=response.get("stop_reason"))]


def _take_bare_reply(exchange: Exchange, line: dict[str, Json]) -> None:
    """The reply is beside the request with no envelope, or else is the conversation's last message."""
    stop = line.get("finish_reason") or line.get("stop_reason")
    reply = next((line[key] for key in _RESPONSE_KEYS if line.get(key) is not None), None)
    if isinstance(reply, list) and reply and all(at(one, "role") == "assistant" for one in reply):
        exchange.replies = [said(*reply, stop=stop)]
    elif reply is not None:
        exchange.replies = [said({"content": spelt(reply)}, stop=stop)]
    elif "messages" in line and "model" not in line and exchange.messages:
        if role_of(exchange.messages[-1]) == "assistant":
            exchange.replies = [said(exchange.messages.pop(), stop=stop)]
    # A request that ends with the assistant's turn is prefilled, unless that turn is a whole answer.
    elif exchange.messages and role_of(last := exchange.messages[-1]) == "assistant":
        answer = said(last, stop=stop)
        exchange.replies = [answer] if answer.calls or decoded(answer.text) is not answer.text else []


def _usage(usage: Json, replies: int) -> dict[str, Json]:
    found: dict[str, Json] = {}
    # Anthropic counts cached input apart, and OpenAI counts all choices together.
    cached = sum(amount(usage, key) or 0 for key in ("cache_read_input_tokens", "cache_creation_input_tokens"))
    if (read := amount(usage, "prompt_tokens", "input_tokens")) is not None:
        found["input_tokens"] = read + cached
    if (written := amount(usage, "completion_tokens", "output_tokens")) is not None:
        found["tokens"] = written / max(1, replies)
    return found
