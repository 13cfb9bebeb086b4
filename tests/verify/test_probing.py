import pytest

from tests.samples import REASON_FIRST, STRING, closed

KEY = "sk-test-0123456789"
UNIQUE = closed(tags={"type": "array", "items": STRING, "uniqueItems": True})
CALLS = """
    import openai
    from pydantic import BaseModel

    class Note(BaseModel):
        text: str

    class Lookup(BaseModel):
        query: str

    client = openai.OpenAI()
    client.chat.completions.parse(model="gpt-4o", messages=[], response_format=Note)
    client.chat.completions.create(model="gpt-4o", messages=[], tools=[openai.pydantic_function_tool(Lookup)])
"""


@pytest.fixture
def probe(workspace, stub, reply):
    def run(schema, answer=None, *flags):
        workspace.write("a.json", schema)
        stub.answer = lambda asked: answer if answer and asked.schema else reply.of("{", "length")
        flags = flags or ("--target", "openai")
        return workspace.run("check", "--probe", *stub.flags, "--select", "targets", "--format", "json", *flags)

    return run


def said(run):
    return [(finding["rule"], finding["severity"], finding["message"]) for finding in run.json["findings"]]


def test_each_schema_goes_as_its_call_sends_it_for_one_token(workspace, stub, reply, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    workspace.write("app.py", CALLS)
    stub.answer = lambda _: reply.of("{", "length")
    run = workspace.run("check", "--probe", "--endpoint", stub.url, "--select", "targets")
    control, tool, output = (asked.body for asked in stub.requests)
    sent = workspace.report("show", "app.py::Note", "--target", "openai")["schema"]
    assert output["response_format"]["json_schema"] == {"name": "output", "strict": True, "schema": sent}
    assert list(tool["tools"][0]["function"]["parameters"]["properties"]) == ["query"]
    assert {(body["model"], body["max_tokens"]) for body in (control, tool, output)} == {("gpt-4o", 1)}
    assert KEY not in repr(stub.requests)
    assert (run.code, run.err) == (0, "Probed 2 schemas; the server differs from the openai profile on 0.\n")


def test_a_refusal_that_the_profile_does_not_foresee(probe, reply, monkeypatch):
    monkeypatch.setenv("SCHEMALINT_API_KEY", KEY)
    run = probe(REASON_FIRST, reply.error(400, f"no booleans for {KEY}"))
    [(rule, severity, message)] = said(run)
    assert (run.code, rule, severity, run.err[-6:]) == (1, "target-rejects", "error", "on 1.\n")
    assert message.endswith("profile accepts (HTTP 400: no booleans for [key])")


def test_a_foreseen_refusal_is_confirmed_or_lowered(probe, reply):
    [(_, severity, message)] = said(probe(UNIQUE, reply.error(400, "uniqueItems is not permitted")))
    assert (severity, "is not permitted" in message) == ("error", True)
    [(_, severity, message)] = said(probe(UNIQUE))
    assert (severity, message.endswith("the server accepted it")) == ("note", True)


def test_a_server_that_does_not_mask(probe, reply):
    [(rule, _, message)] = said(probe(REASON_FIRST, reply.of("Hello", "length")))
    assert (rule, message.endswith("it wrote `Hello`")) == ("target-ignores", True)


@pytest.mark.parametrize("status", [401, 429, 500, 307])
def test_any_other_failure_is_no_verdict(probe, stub, reply, status):
    run = probe(UNIQUE, reply({"error": {"message": "no"}}, status, location=f"{stub.url}/elsewhere"))
    assert (run.code, [severity for _, severity, _ in said(run)]) == (2, ["error"])
    assert f"HTTP {status}" in run.json["errors"][0]["message"]


def test_a_request_that_fails_without_a_schema_blames_none(workspace, stub, reply):
    workspace.write("a.json", REASON_FIRST)
    stub.answer = lambda _: reply.error(400, "no such model")
    report = workspace.report("check", "--probe", *stub.flags, "--target", "openai")
    assert (report["findings"], len(stub.requests)) == ([], 1)
    assert "no such model" in report["errors"][0]["message"]


def test_a_reasoning_model_that_takes_other_parameters_and_writes_nothing(workspace, stub, reply):
    workspace.write("a.json", REASON_FIRST)
    unsupported = reply.error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    cut = reply.error(400, "Could not finish the message because max_tokens or model output limit was reached.")
    stub.answer = lambda asked: unsupported if "max_tokens" in asked.body else cut
    assert workspace.run("check", "--probe", *stub.flags, "--target", "openai").code == 0
    assert stub.requests[-1].body["max_completion_tokens"] == 1


@pytest.mark.parametrize("flags", [("--pedantic",), ("--target", "openai,vllm"), ("--target", "bedrock")])
def test_nothing_is_sent_unless_the_server_stands_for_one_target(probe, stub, flags):
    assert (probe(REASON_FIRST, None, *flags).code, stub.requests) == (2, [])


def test_only_the_flag_names_a_server(workspace, stub, monkeypatch):
    workspace.write("a.json", REASON_FIRST)
    monkeypatch.setenv("SCHEMALINT_ENDPOINT", stub.url)
    assert workspace.run("check", "--probe", "--target", "openai").code == 2
    assert workspace.run("check", *stub.flags, "--target", "openai").code == 2
    assert stub.requests == []
