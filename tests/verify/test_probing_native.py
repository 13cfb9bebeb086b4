"""A probe of Anthropic or Gemini is held to what the vendor's own SDK sends for the same call."""

import json

import pytest

from tests.samples import REASON_FIRST

KEY = "sk-test-0123456789"
MESSAGE = {"content": [{"type": "text", "text": "{"}], "stop_reason": "max_tokens"}
CANDIDATES = {"candidates": [{"content": {"parts": [{"text": "{"}]}, "finishReason": "MAX_TOKENS"}]}
ANTHROPIC = """
import anthropic
from pydantic import BaseModel, Field

class Note(BaseModel):
    stars: int = Field(ge=1)

client = anthropic.Anthropic(base_url=URL, api_key=KEY)
client.messages.{call}, model="claude-opus-4-6", max_tokens=9, messages=[])
"""
GEMINI = """
from google import genai
from pydantic import BaseModel, Field

class Note(BaseModel):
    stars: int = Field(ge=1)

client = genai.Client(api_key=KEY, http_options={{"base_url": URL}})
client.models.generate_content(model="gemini-2.5-flash", contents="Hi", config={config})
"""
JSON = '"response_mime_type": "application/json"'
SCHEMA = "Note.model_json_schema()"


@pytest.fixture
def both(workspace, stub, reply, monkeypatch):
    """The request of the SDK, and that of the probe."""

    def run(source, answer, *headers, flags=()):
        monkeypatch.setenv("SCHEMALINT_API_KEY", KEY)
        url = stub.url.removesuffix("/v1")
        stub.answer = lambda _: reply(answer)
        exec(source, {"URL": url, "KEY": KEY, "__name__": __name__})
        workspace.write("app.py", source)
        run = workspace.run("check", "--probe", "--endpoint", url, "--fail-on", "error", *flags)
        assert (run.code, run.err.startswith("Probed 1 schema;")) == (0, True), run.out
        real, _control, probe = stub.requests
        assert (probe.path, "authorization" in probe.headers) == (real.path, "authorization" in real.headers)
        assert [probe.headers[name] for name in headers] == [real.headers[name] for name in headers]
        return real.body, probe.body

    return run


@pytest.mark.parametrize(
    ("call", "key"),
    [
        ("parse(output_format=Note", "output_config"),
        (f'create(tools=[{{"name": "output", "input_schema": {SCHEMA}}}]', "tools"),
        ('create(tools=[{"name": "output", "strict": True, "input_schema": ' + repr(REASON_FIRST) + "}]", "tools"),
    ],
)
def test_anthropic(both, call, key):
    real, probe = both(ANTHROPIC.format(call=call), {"content": []}, "authorization", "anthropic-version")
    assert (probe[key], probe["model"], probe["max_tokens"]) == (real[key], real["model"], 1)


@pytest.mark.parametrize("schema", ['"response_schema": Note', f'"response_json_schema": {SCHEMA}'])
def test_gemini(both, schema):
    real, probe = both(GEMINI.format(config=f"{{{JSON}, {schema}}}"), CANDIDATES, "x-goog-api-key")
    assert probe["generationConfig"].pop("maxOutputTokens") == 1
    # The SDK writes the names of types in capitals.
    real, probe = (json.loads(json.dumps(body["generationConfig"]).lower()) for body in (real, probe))
    assert probe == real


def test_a_gemini_tool(both):
    function = f'genai.types.FunctionDeclaration(name="output", parameters_json_schema={SCHEMA})'
    tools = f"[genai.types.Tool(function_declarations=[{function}])]"
    source = GEMINI.format(config=f'{{"tools": {tools}}}')
    real, probe = both(source, CANDIDATES, "x-goog-api-key", flags=("--model", "gemini-2.5-flash"))
    # The API takes either spelling of a key.
    assert probe["tools"] == json.loads(json.dumps(real["tools"]).replace("_json_schema", "JsonSchema"))


@pytest.mark.parametrize(("target", "good"), [("anthropic", MESSAGE), ("gemini", CANDIDATES)])
def test_what_the_server_answers(workspace, stub, reply, target, good):
    workspace.write("a.json", REASON_FIRST)

    def probe(answer):
        stub.answer = lambda asked: answer if "properties" in json.dumps(asked.body) else reply(good)
        run = workspace.run("check", "--probe", *stub.flags, "--target", target, "--format", "json")
        return run.code, [finding["rule"] for finding in run.json["findings"]]

    assert probe(reply(good)) == (0, [])
    assert probe(reply.error(400, "too complex")) == (1, ["target-rejects"])
    assert probe(reply(json.loads(json.dumps(good).replace('"{"', '"Hello"')))) == (1, ["target-ignores"])
    assert probe(reply.of("{")) == (2, [])
    assert probe(reply.error(401, "no")) == (2, [])
