"""Servers as they differ from each other, replayed on a stub: what they are sent, and what is believed of them."""

import json
import math
import time

import pytest

from schemalint.verify.data.case_files import CaseFile
from schemalint.verify.options import VerifyOptions
from schemalint.verify.run import verify
from schemalint.verify.subjects import between
from tests.verify.samples import CLOSED, OPEN, TICKETS, counts, jsonl, write_pair

SAMPLED = "--temperature", 0.7


@pytest.fixture
def command(workspace, stub):
    workspace.write("ticket.json", OPEN)
    workspace.write("cases.jsonl", jsonl(TICKETS))
    return "verify", "ticket.json", "--cases", "cases.jsonl", *stub.flags


def refusing(stub, reply, complaints, status=400):
    usual = stub.answer

    def answer(asked):
        found = [complaint for name, complaint in complaints.items() if name in asked.body]
        return reply.error(status, "\n".join(found)) if found else usual(asked)

    stub.answer = answer


def warnings(report):
    return " ".join(report["schemas"][0]["warnings"])


def test_a_rerun_asks_the_server_again(workspace, stub, reply, command):
    assert counts(workspace.report(*command)["runs"][0]["score"]["topic"]) == (24, 24)
    stub.answer = lambda asked: {"topic": "billing"}
    assert counts(workspace.report(*command)["runs"][0]["score"]["topic"]) == (8, 24)
    stub.answer = lambda asked: reply.error(404, "no such model")
    assert workspace.run(*command).code == 2
    reused = workspace.report(*command, "--reuse")
    assert (counts(reused["runs"][0]["score"]["topic"]), reused["runs"][0]["reused"]) == ((8, 24), 24)
    assert "Reused 24 answers of 24" in warnings(reused)


@pytest.mark.parametrize(("hours", "reused"), [(1, [24, 10]), (25, [0, 0])])
def test_an_interrupted_run_resumes_once_and_says_so(workspace, stub, monkeypatch, hours, reused):
    command = *write_pair(workspace), *stub.flags

    def interrupt(label, done, total):
        if "(v2)" in label and done == 10:
            raise KeyboardInterrupt

    options = VerifyOptions({"model": "stub"}, endpoint=stub.url, progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        verify(*between("v1.json", "v2.json", cases=CaseFile(workspace.root / "cases.jsonl")), options)
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + hours * 3600)
    resumed, again = workspace.report(*command), workspace.report(*command)
    assert [[run["reused"] for run in report["runs"]] for report in (resumed, again)] == [reused, [0, 0]]
    assert ("Reused 34 answers of 48" in warnings(resumed)) == any(reused)


@pytest.mark.parametrize("own_key", ["", "own-key-0123"])
def test_nothing_meant_for_openai_reaches_another_server(workspace, stub, command, monkeypatch, own_key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private\nAuthorization: Bearer private\nUser-Agent: private")
    monkeypatch.setenv("SCHEMALINT_API_KEY", own_key)
    assert workspace.run(*command).code == 0
    assert "private" not in str(stub.requests)
    assert {asked.authorization for asked in stub.requests} == {f"Bearer {own_key or 'none'}"}


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.openai.com/v1", "openai"),
        ("https://EU.api.openai.com:443/v1", "openai"),
        ("http://api.openai.com/v1", "own"),
        ("https://api.openai.com:8443/v1", "own"),
        ("https://api.openai.com.example/v1", "own"),
        ("https://llm.example/api.openai.com", "own"),
    ],
)
def test_which_key_an_address_gets(monkeypatch, url, key):
    from schemalint.verify.decoding.connection import key_for

    monkeypatch.setenv("OPENAI_API_KEY", "openai")
    monkeypatch.setenv("SCHEMALINT_API_KEY", "own")
    assert key_for(url) == key


def test_a_redirect_is_not_followed(workspace, stub, reply, command):
    stub.answer = lambda asked: reply({}, 307, location=f"{stub.url}/moved")
    run = workspace.run(*command)
    assert (run.code, len(stub.requests), "the server redirects" in run.err) == (2, 1, True)


@pytest.mark.parametrize(
    ("status", "complaint"),
    [
        (400, 'Invalid JSON payload received. Unknown name "{}": Cannot find field.'),
        (422, '{{"detail": [{{"type": "extra_forbidden", "loc": ["body", "{}"]}}]}}'),
    ],
)
@pytest.mark.parametrize("flags", [(), SAMPLED])
def test_a_server_that_refuses_a_seed(workspace, stub, reply, command, status, complaint, flags):
    refusing(stub, reply, {name: complaint.format(name) for name in ("seed", "top_k")}, status)
    report = workspace.report(*command, *flags)
    assert (report["errors"], counts(report["runs"][0]["score"]["topic"])) == ([], (24, 24))
    assert ("refuses a seed" in warnings(report), report["settings"]["seed"]) == ((True, None) if flags else (False, 0))


def test_a_model_that_has_only_one_temperature(workspace, stub, reply, command):
    refusing(stub, reply, {"temperature": "Unsupported value: 'temperature' does not support 0 with this model."})
    report = workspace.report(*command)
    assert (report["errors"], report["settings"]["temperature"]) == ([], None)
    assert "sampled at its own" in warnings(report)
    assert workspace.run(*command, *SAMPLED).code == 2, "a temperature that the user chose is never dropped"


@pytest.mark.parametrize(
    ("switch", "refused"),
    [
        ({"reasoning_effort": "none"}, {}),
        ({"reasoning_effort": "none"}, {"chat_template_kwargs": "Unknown parameter: 'chat_template_kwargs'."}),
        ({"chat_template_kwargs": {"enable_thinking": False}}, {"reasoning_effort": "reasoning_effort is invalid"}),
    ],
)
def test_thinking_is_turned_off_unless_it_is_asked_for(workspace, stub, reply, command, switch, refused):
    usual = stub.answer
    thought = reply({"choices": [{"message": {"content": "", "reasoning": "Hm"}, "finish_reason": "length"}]})
    stub.answer = lambda asked: usual(asked) if switch.items() <= asked.body.items() else thought
    refusing(stub, reply, refused)
    report = workspace.report(*command)
    assert (counts(report["runs"][0]["score"]["topic"]), report["errors"], warnings(report)) == ((24, 24), [], "")
    run = workspace.run(*command, "--thinking")
    assert (run.code, "every output was truncated" in run.out) == (2, True)


@pytest.mark.parametrize(("answer", "escape"), [("billing", {"all": 0, "present": 0, "absent": 0}), ("shipping", {})])
def test_only_the_answers_own_log_probabilities_are_read(workspace, stub, reply, command, answer, escape):
    def tokens(*texts):
        return [{"token": text, "logprob": 0, "top_logprobs": [{"token": text, "logprob": 0}]} for text in texts]

    draft = tokens("<think>", '{"', "topic", '":', ' "', "other", '"}', "</think>")
    draft[5]["logprob"] = draft[5]["top_logprobs"][0]["logprob"] = math.log(0.9)
    listed = draft + tokens('{"', "topic", '":', ' "', "billing", '"}', "<|end|>")
    stub.answer = lambda asked: reply.of(json.dumps({"topic": answer}), logprobs={"content": listed})
    field = workspace.report(*command)["runs"][0]["fields"]["topic"]
    assert (field["escape_probability"], field["tokens"]) == (escape, 6 if escape else None)


@pytest.mark.parametrize("text", ['```json\n{"topic": "billing"}\n```', '{"subject": "billing"}', '{"topic": "money"}'])
def test_a_server_that_ignores_the_schema_is_not_reported_as_masking(workspace, stub, reply, command, text):
    usual = stub.answer
    stub.answer = lambda asked: reply.of(text) if "Invoice" in asked.input else usual(asked)
    run = workspace.run(*command, "--format", "json")
    assert (run.code, run.json["runs"][0]["mode"]) == (2, "unmasked")
    assert "did not mask working tree: its answer to case `b0`" in run.json["errors"][0]["message"]


LOOSE = {"type": "object", "properties": CLOSED["properties"]}
CALL = """
    from openai import OpenAI

    SCHEMA = {schema}

    def route(text):
        shape = {{"type": "json_schema", "json_schema": {{"name": "ticket", "schema": SCHEMA{strict}}}}}
        return OpenAI().chat.completions.create(model="gpt-4o", messages=[], response_format=shape)
"""


@pytest.fixture
def strict_server(stub, reply):
    usual = stub.answer
    refusal = reply.error(400, "Invalid schema for response_format 'output': 'additionalProperties' is required.")
    stub.answer = lambda asked: refusal if is_strict(asked) else usual(asked)
    return stub


def is_strict(asked):
    return asked.body["response_format"]["json_schema"].get("strict", False)


@pytest.mark.parametrize(("strict", "code"), [("", 0), (', "strict": False', 0), (', "strict": True', 2)])
def test_strict_is_sent_as_the_application_sends_it(workspace, strict_server, command, strict, code):
    workspace.write("app.py", CALL.format(schema=LOOSE, strict=strict))
    run = workspace.run("verify", "app.py", *command[2:])
    assert (run.code, set(map(is_strict, strict_server.requests))) == (code, {bool(code)})


def test_a_schema_with_no_known_call_is_strict_only_where_it_can_be(workspace, strict_server, command):
    workspace.write("ticket.json", LOOSE)
    report = workspace.report(*command)
    assert (report["errors"], "refuses the schema as strict" in warnings(report)) == ([], True)


def test_sampling_leaves_no_limit_to_the_servers_default(workspace, stub, command):
    workspace.run(*command, *SAMPLED)
    assert {(asked.body.get("top_p"), asked.body.get("top_k")) for asked in stub.requests} == {(1, -1)}


@pytest.mark.parametrize(
    ("context", "flags", "message"),
    [(10_000, (), ""), (130, (), "Ollama cuts the longest"), (10_000, (*SAMPLED, "--top-k", 5), "ignores `top_k`")],
)
def test_what_ollama_drops_in_silence_is_an_error(workspace, stub, reply, command, context, flags, message):
    usual = stub.answer

    def answer(asked):
        system, *turns = (len(message["content"]) for message in asked.body["messages"])
        while system + sum(turns) > context and len(turns) > 1:
            del turns[0]
        body = reply.of(json.dumps(usual(asked)) if asked.schema else "A").body
        return reply({**body, "system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": system + sum(turns)}})

    stub.answer = answer
    run = workspace.run(*command, *flags)
    assert (run.code, message in run.err) == (2 if message else 0, True)
