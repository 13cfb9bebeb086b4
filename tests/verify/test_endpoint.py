import json
import math
import os
import socket
import threading
from collections import Counter
from pathlib import Path

import pytest

from tests.verify.samples import OPEN, TICKETS, counts, jsonl

KEY = "sk-test-0123456789"


@pytest.fixture
def command(workspace, stub):
    workspace.write("ticket.json", OPEN)
    workspace.write("cases.jsonl", jsonl(TICKETS))
    return "verify", "ticket.json", "--cases", "cases.jsonl", *stub.flags


def answering(stub, text, answer):
    """Give one input a special answer."""
    usual = stub.answer
    stub.answer = lambda asked: answer if asked.input == text else usual(asked)


@pytest.mark.parametrize("fault", [429, 500, 503, "cut"])
def test_a_passing_fault_is_retried(workspace, stub, reply, command, fault):
    usual = stub.answer
    broken = reply(b'{"choices": [', missing=50) if fault == "cut" else reply.error(fault, "busy")
    stub.answer = lambda asked: broken if len(stub.requests) == 1 else usual(asked)
    report = workspace.report(*command)
    assert (report["errors"], len(stub.requests)) == ([], 25)
    assert counts(report["runs"][0]["score"]["topic"]) == (24, 24)


def test_a_lasting_fault_is_an_error_and_not_a_wrong_answer(workspace, stub, reply, command):
    usual = stub.answer
    answering(stub, "Invoice 3 is wrong.", reply.error(500, "out of memory"))
    run = workspace.run(*command, "--format", "json")
    assert run.code == 2
    assert run.json["errors"] == [
        {"path": "cases.jsonl", "line": 7, "message": "case `b3` failed on working tree: HTTP 500: out of memory"}
    ]
    assert counts(run.json["runs"][0]["score"]["topic"]) == counts(run.json["runs"][0]["parsed"]) == (23, 23)
    assert Counter(asked.input for asked in stub.requests)["Invoice 3 is wrong."] == 4

    stub.answer, stub.requests[:] = usual, []
    assert workspace.run(*command).code == 0
    assert [asked.input for asked in stub.requests] == ["Invoice 3 is wrong."]


@pytest.mark.parametrize(
    ("arguments", "counted_as"),
    [
        ((None, "stop", "I cannot help"), "refused"),
        ((None, "content_filter"), "refused"),
        (('{"to', "length"), "truncated"),
    ],
)
def test_refusals_and_cut_answers_are_counted_apart(workspace, stub, reply, command, arguments, counted_as):
    answering(stub, "Invoice 3 is wrong.", reply.of(*arguments))
    [run] = workspace.report(*command)["runs"]
    assert counts(run[counted_as]) == (1, 24)
    assert counts(run["accuracy"]["topic"]) == (15, 15)
    assert counts(run["score"]["topic"]) == (23, 24)


@pytest.mark.parametrize("body", [b"<html>proxy</html>", b"", {"choices": []}, {"choices": [{"message": {}}]}, [1]])
def test_a_reply_that_is_no_completion_is_an_error(workspace, stub, reply, command, body):
    answering(stub, "Invoice 3 is wrong.", reply(body))
    report = workspace.report(*command)
    assert [error["line"] for error in report["errors"]] == [7]
    assert counts(report["runs"][0]["accuracy"]["topic"]) == (15, 15)


def test_a_refused_key_stops_the_run_at_once(workspace, stub, reply, command, monkeypatch):
    monkeypatch.setenv("SCHEMALINT_API_KEY", KEY)
    stub.answer = lambda asked: reply.error(401, f"Incorrect key: {KEY}")
    run = workspace.run(*command)
    assert (run.code, len(stub.requests)) == (2, 1)
    assert run.err.endswith("HTTP 401: Incorrect key: [key]\n")


def test_a_server_that_is_not_listening_stops_the_run(workspace, command):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        workspace.write("schemalint.toml", "[verify]\nretries = 0")
        run = workspace.run(*command[:4], "--endpoint", f"http://127.0.0.1:{reserved.getsockname()[1]}/v1")
    assert run.code == 2
    assert "Connection refused" in run.err


def test_the_key_reaches_only_the_server(workspace, stub, reply, command, monkeypatch):
    monkeypatch.setenv("SCHEMALINT_API_KEY", KEY)
    answering(stub, "Invoice 3 is wrong.", reply.error(400, f"bad request from {KEY}"))
    answering(stub, "Invoice 4 is wrong.", {"topic": KEY})
    run = workspace.run(*command, "--format", "json")
    stored = [
        file.read_text("latin-1") for file in Path(os.environ["SCHEMALINT_CACHE_DIR"]).rglob("*") if file.is_file()
    ]
    assert {asked.authorization for asked in stub.requests} == {f"Bearer {KEY}"}
    assert len(stored) == 23
    assert KEY not in run.out + run.err + "".join(stored)


def test_the_address_comes_from_the_environment_and_never_from_the_config(workspace, stub, command, monkeypatch):
    monkeypatch.setenv("SCHEMALINT_ENDPOINT", stub.url.removesuffix("/v1"))
    assert workspace.report(*command[:4])["model"]["source"] == "endpoint"
    workspace.write("schemalint.toml", f'[verify]\nendpoint = "{stub.url}"')
    assert "unknown key `endpoint`" in workspace.run(*command[:4]).err


@pytest.mark.parametrize("spoil", [("http://", ""), ("http://", "http://me:secret@"), ("/v1", "/v1?key=secret")])
def test_a_bad_address_is_refused_without_being_shown(workspace, stub, command, spoil):
    run = workspace.run(*command[:4], "--endpoint", stub.url.replace(*spoil))
    assert (run.code, stub.requests) == (2, [])
    assert "secret" not in run.err


def test_requests_run_concurrently(workspace, stub, command):
    usual, together = stub.answer, threading.Barrier(4)

    def answer(asked):
        if any(asked is early for early in stub.requests[1:5]):
            together.wait(10)
        return usual(asked)

    stub.answer = answer
    assert workspace.run(*command, "--concurrency", 4).code == 0
    assert not together.broken


def test_parameters_that_the_server_refuses_are_dropped(workspace, stub, reply, command):
    usual = stub.answer

    def answer(asked):
        if "logprobs" in asked.body:
            return reply.error(400, "logprobs are not supported with this model")
        if "max_tokens" in asked.body:
            return reply.error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return usual(asked)

    stub.answer = answer
    run = workspace.run(*command, "--verbose")
    assert (run.code, len(stub.requests)) == (0, 26)
    assert "Not available from this server: tokens per field, the probability of an escape," in run.out


def test_log_probabilities_give_tokens_per_field_and_the_escape(workspace, stub, reply, command):
    def token(text, **others):
        likeliest = [{"token": other, "logprob": math.log(chance)} for other, chance in (others or {text: 1}).items()]
        return {"token": text, "logprob": math.log(others.get(text, 1)), "top_logprobs": likeliest}

    tokens = [*map(token, ('{"', "topic", '":', ' "')), token("billing", billing=0.7, other=0.2, oth=0.05), token('"}')]
    stub.answer = lambda asked: reply.of(json.dumps({"topic": "billing"}), logprobs={"content": tokens})
    field = workspace.report(*command)["runs"][0]["fields"]["topic"]
    assert (field["tokens"], field["escape_probability"]["all"]) == (6, 0.25)


def test_sampling_options_reach_the_server_with_a_seed_for_each_draw(workspace, stub, command):
    report = workspace.report(*command, "--temperature", 0.7, "--top-p", 0.9, "--top-k", 5, "--repeats", 2)
    assert {(a.body["temperature"], a.body["top_p"], a.body["top_k"]) for a in stub.requests} == {(0.7, 0.9, 5)}
    assert len({asked.body["seed"] for asked in stub.requests}) == 48
    # The interval is that of 24 cases, not of 48 outputs.
    assert report["runs"][0]["score"]["topic"] == {
        "hits": 48,
        "total": 48,
        "low": pytest.approx(0.862, abs=1e-3),
        "high": 1,
    }
