import json

import anthropic.types
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openai.types.chat import ChatCompletion
from openai.types.responses import ResponseOutputMessage

from schemalint.errors import SchemalintError
from tests.samples import closed
from tests.verify.data.samples import prompt, read, records
from tests.verify.samples import CLOSED, STRING, comparison, counts, jsonl

ANSWER = '{"topic": "billing"}'
SYSTEM, USER = {"role": "system", "content": "Route it."}, {"role": "user", "content": "Ticket: Hi"}
PROMPTS = [prompt(system="Route it.", user="Ticket: |text|")]


def chat(finish_reason="stop", **message):
    """Through the SDK's own types, so that the samples have the shape that it logs."""
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", **message}}
    usage = {"prompt_tokens": 30, "completion_tokens": 7, "total_tokens": 37}
    return ChatCompletion(
        id="c", object="chat.completion", created=1, model="m", choices=[choice], usage=usage
    ).to_dict()


def claude(*content, stop_reason="end_turn"):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 20, "output_tokens": 7}
    fixed = {"id": "m", "type": "message", "role": "assistant", "model": "m"}
    return anthropic.types.Message(**fixed, content=content, stop_reason=stop_reason, usage=usage).to_dict()


def response(**keys):
    content = [{"type": "output_text", "text": ANSWER, "annotations": []}]
    message = ResponseOutputMessage(id="m", type="message", role="assistant", status="completed", content=content)
    return {"id": "r", "object": "response", "output": [{"type": "reasoning"}, message.to_dict()], **keys}


def parts(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def otlp(*spans):
    def attributes(held):
        kinds = {int: "intValue", str: "stringValue"}
        return [{"key": key, "value": {kinds[type(value)]: str(value)}} for key, value in held.items()]

    times = {"startTimeUnixNano": "1000000000", "endTimeUnixNano": "2500000000"}
    return {"resourceSpans": [{"scopeSpans": [{"spans": [{**times, "attributes": attributes(one)} for one in spans]}]}]}


SPAN = {
    "gen_ai.operation.name": "chat",
    "gen_ai.system_instructions": json.dumps([{"type": "text", "content": "Route it."}]),
    "gen_ai.input.messages": json.dumps([parts("user", "Ticket: Hi")]),
    "gen_ai.output.messages": json.dumps([{**parts("assistant", ANSWER), "finish_reason": "stop"}]),
    "gen_ai.usage.input_tokens": 30,
    "gen_ai.usage.output_tokens": 7,
}


def printed(held, span="0x0a", parent=None, **keys):
    """As the console exporter prints a span."""
    times = {"start_time": "2025-01-01T00:00:01.000000Z", "end_time": "2025-01-01T00:00:02.500000Z"}
    return {"name": "chat m", "context": {"span_id": span}, "parent_id": parent, **times, "attributes": held, **keys}


def event(name, body=None, held=None, span="0x0a"):
    """As the console exporter prints a log record."""
    return {"body": body, "attributes": held or {"gen_ai.system": "openai"}, "span_id": span, "event_name": name}


def wrapped(value):
    if not isinstance(value, dict):
        return {"stringValue": value}
    return {"kvlistValue": {"values": [{"key": key, "value": wrapped(held)} for key, held in value.items()]}}


def otlp_logs(*events):
    found = [{"spanId": "0a", "eventName": one["event_name"], "body": wrapped(one["body"])} for one in events]
    return {"resourceLogs": [{"scopeLogs": [{"logRecords": found}]}]}


BARE = {key: value for key, value in SPAN.items() if "usage" in key or "operation" in key}
DETAILS = event("gen_ai.client.inference.operation.details", held=SPAN)
ANSWERED = {**SPAN, "gen_ai.response.id": "r1"}
PIECES = [
    event("gen_ai.system.message", {"content": "Route it."}),
    event("gen_ai.user.message", {"content": "Ticket: Hi"}),
    event("gen_ai.choice", {"finish_reason": "stop", "message": {"role": "assistant", "content": ANSWER}}),
]
REQUEST = {"model": "m", "messages": [SYSTEM, USER]}
BLOCKS = {"model": "m", "system": [{"type": "text", "text": "Route it."}], "messages": [USER]}
CALL = {"id": "1", "type": "function", "function": {"name": "route", "arguments": ANSWER}}
THOUGHT = {"type": "thinking", "thinking": "Hmm", "signature": ""}
USE = {"type": "tool_use", "id": "1", "name": "route", "input": {"topic": "billing"}}
LOGS = {
    "messages": [{"messages": [SYSTEM, USER, {"role": "assistant", "content": ANSWER}]}],
    "pair": [{"prompt": "Ticket: Hi", "completion": ANSWER}],
    "pair of messages": [{"prompt": [SYSTEM, USER], "completion": [{"role": "assistant", "content": ANSWER}]}],
    "chat": [{"request": REQUEST, "response": chat(content=ANSWER)}],
    "chat as text": [{"request": json.dumps(REQUEST), "response": json.dumps(chat(content=ANSWER))}],
    "tool call": [{**REQUEST, "response": chat("tool_calls", content="Routing.", tool_calls=[CALL])}],
    "responses": [
        {"request": {"model": "m", "instructions": "Route it.", "input": "Ticket: Hi"}, "response": response()}
    ],
    "openai batch": [
        {"custom_id": "a", "response": {"status_code": 200, "body": chat(content=ANSWER)}, "error": None},
        {"custom_id": "a", "method": "POST", "url": "/v1/chat/completions", "body": REQUEST},
    ],
    "anthropic": [{"request": BLOCKS, "response": claude(THOUGHT, {"type": "text", "text": ANSWER})}],
    "anthropic batch": [
        {"custom_id": "a", "params": BLOCKS},
        {"custom_id": "a", "result": {"type": "succeeded", "message": claude({"type": "text", "text": "So:"}, USE)}},
    ],
    "otlp": [otlp({"http.method": "GET"}, {**SPAN, "gen_ai.operation.name": "invoke_agent"}, SPAN)],
    "console": [{"name": "GET", "context": {"span_id": "1"}, "attributes": {}}, {"attributes": SPAN}],
    "event": [DETAILS, printed(BARE)],
    "span and event": [DETAILS, printed(SPAN), {"resourceMetrics": []}],
    "event in an agent's span": [DETAILS, printed({**SPAN, "gen_ai.operation.name": "invoke_agent"})],
    "traced twice": [printed(ANSWERED, "0x0b", parent="0x0a"), printed(ANSWERED)],
    "an event for each message": [*PIECES, printed(BARE)],
    "those events as otlp": [otlp_logs(*PIECES)],
    "numbered attributes": [otlp({"gen_ai.prompt.0.content": "Ticket: Hi", "gen_ai.completion.0.content": ANSWER})],
}


def log(lines, need="output", **options):
    return records(jsonl(lines).decode(), "log.jsonl", need, **{"schema": CLOSED, "prompts": PROMPTS, **options})


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize("need", ["input", "output"])
def test_each_format_gives_the_input_and_the_output(name, need):
    [record] = log(LOGS[name], need)
    assert (record["input"], record["output"]) == ({"text": "Hi"}, ANSWER)


@pytest.mark.parametrize("name", ["chat", "anthropic", "otlp", "an event for each message"])
def test_tokens_count_the_cached_input_too(name):
    [record] = log(LOGS[name])
    assert (record["input_tokens"], record["tokens"]) == (30, 7)


def test_an_event_has_its_spans_latency_and_counts_once():
    data = read(jsonl(LOGS["event"]).decode(), "log.jsonl", "output", CLOSED)
    assert ([record["latency_s"] for _, record in data.lines], data.remarks) == ([1.5], [])


def test_events_of_several_calls_in_one_span_are_not_mixed():
    assert len(log([DETAILS, DETAILS, printed({})])) == 2
    with pytest.raises(SchemalintError, match="cannot be told apart"):
        log([*PIECES, *PIECES])


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        (printed({**SPAN, "gen_ai.response.finish_reasons": ["length"]}), "truncated"),
        (chat("length", content="{"), "truncated"),
        (chat(refusal="No."), "refused"),
        (claude(stop_reason="max_tokens"), "truncated"),
        (claude(stop_reason="refusal"), "refused"),
        (response(status="incomplete", incomplete_details={"reason": "max_output_tokens"}), "truncated"),
        (response(status="incomplete", incomplete_details={"reason": "content_filter"}), "refused"),
    ],
)
def test_how_a_reply_ended(line, ending):
    [record] = log([line])
    assert [key for key in ("truncated", "refused") if record[key]] == [ending]


def test_what_is_left_out_is_counted():
    other = {**REQUEST, "response_format": {"json_schema": {"schema": closed(summary=STRING)}}}
    lines = [
        *LOGS["chat"],
        {"request": other, "response": chat(content="{}")},
        {"request": REQUEST, "response": {"error": {"message": "slow down"}}},
        {"custom_id": "b", "result": {"type": "expired"}},
        printed({**SPAN, "gen_ai.operation.name": "ask"}),
    ]
    data = read(jsonl(lines).decode(), "log.jsonl", "output", CLOSED)
    assert (len(data.lines), data.remarks) == (
        1,
        ['Left out of the log: 1 call for another schema, 2 calls that failed, 1 call of the unknown operation "ask".'],
    )


@pytest.mark.parametrize(
    ("line", "need", "cause"),
    [
        (otlp({"gen_ai.operation.name": "chat"}), "output", "with no content"),
        (otlp({**SPAN, "gen_ai.input.messages": '[{"role": "us'}), "input", "is cut short"),
        (event("gen_ai.choice", {"index": 0, "message": {"role": "assistant"}}), "output", "with no content"),
        (printed({**SPAN, "gen_ai.request.structured_output_schema": closed(a=STRING)}), "output", "another schema"),
        (REQUEST, "output", "with no response"),
        ({"object": "chat.completion.chunk", "choices": []}, "output", "one chunk of a stream"),
        ({"messages": [{"role": "user", "content": [{"type": "image_url"}]}]}, "input", "with an image"),
        ({"messages": ["Hi"]}, "input", "no known `role`"),
    ],
)
def test_a_log_with_nothing_to_use_names_the_cause(line, need, cause):
    with pytest.raises(SchemalintError, match=cause):
        log([line], need)


def test_outputs_and_records_that_look_like_logs_stay_as_they_are():
    pair, record = {"prompt": "a", "completion": "b"}, {"id": "a", "prompt": "v2", "output": "?"}
    assert log([pair], schema=closed(prompt=STRING, completion=STRING)) == [pair]
    assert log([record]) == [record]


@pytest.mark.parametrize(
    ("template", "wanted"),
    [
        ("From |a| to |b|.", "From x to y to z."),
        ("From |a||b|.", "From x to y to z."),
        ("Ticket: |a|", "From x to y to z."),
        ("From |a| to y to |b|.", {"a": "x", "b": "z"}),
    ],
)
def test_holes_are_recovered_only_where_there_is_one_way_to_fill_them(template, wanted):
    assert log([{"prompt": "From x to y to z."}], "input", prompts=[prompt(user=template)])[0]["input"] == wanted


def conversation(system, text, topic):
    turns = [("system", system), ("user", text), ("assistant", json.dumps({"topic": topic}))]
    return {"messages": [{"role": role, "content": content} for role, content in turns]}


def test_logs_with_different_instructions_are_paired_and_scored(workspace):
    for name, topic in (("v1", "billing"), ("v2", "shipping")):
        workspace.write(f"{name}.json", CLOSED)
        workspace.write(f"{name}.jsonl", jsonl(conversation(f"Be {name}.", f"Bill {n}", topic) for n in range(8)))
    workspace.write("cases.csv", "input,topic\n" + "".join(f"Bill {n},billing\n" for n in range(8)))
    files = "--outputs", "v1.jsonl", "--outputs", "v2.jsonl", "--cases", "cases.csv"
    report = workspace.report("verify", "--old", "v1.json", "--new", "v2.json", *files)
    assert comparison(report, "score", "topic")["fell"] == 8


def test_a_logs_messages_are_sent_once_each_and_its_outputs_are_no_labels(workspace, stub):
    workspace.write("ticket.json", CLOSED)
    workspace.write("log.jsonl", jsonl([conversation("Route it.", "Invoice", "shipping")] * 3))
    [run] = workspace.report("verify", "ticket.json", "--cases", "log.jsonl", "--no-derive", *stub.flags)["runs"]
    assert [asked.body["messages"] for asked in stub.requests] == [[SYSTEM, {"role": "user", "content": "Invoice"}]]
    assert (counts(run["valid"]), run["score"]) == ((1, 1), {})


def _places(value, path=()):
    yield path
    for key, held in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from _places(held, (*path, key))


@pytest.mark.parametrize("name", LOGS)
@given(data=st.data(), junk=st.sampled_from([None, 1, "", "x", [], {}, [1], [{}], {"type": []}]))
def test_a_damaged_log_is_read_or_refused(name, data, junk):
    holder = lines = json.loads(json.dumps(LOGS[name]))
    *steps, last = data.draw(st.sampled_from([path for path in _places(lines) if len(path) > 1]))
    for step in steps:
        holder = holder[step]
    holder[last] = junk
    try:
        assert log(lines)
    except SchemalintError as error:
        assert error.failure.path == "log.jsonl"
