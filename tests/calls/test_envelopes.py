import json

import pytest

from schemalint.calls.envelopes import enclosed_schemas
from schemalint.notations.documents.recognition import looks_like_schema
from tests.samples import VERDICT_FIRST as S

CHAT = {"type": "json_schema", "json_schema": {"name": "n", "strict": True, "schema": S}}
FUNCTION = {"type": "function", "function": {"name": "n", "parameters": S}}
BEDROCK_OUTPUT = {"textFormat": {"structure": {"jsonSchema": {"name": "n", "schema": json.dumps(S)}}}}

ENVELOPES = [
    ({"response_format": CHAT}, "openai output True"),
    (CHAT, "openai output True"),
    ({"name": "n", "schema": S}, "openai output False"),
    ({"model": "ft:gpt:x", "response_format": CHAT}, "openai-finetuned output True"),
    ({"text": {"format": {"type": "json_schema", "name": "n", "strict": True, "schema": S}}}, "openai output True"),
    ({"response_format": {"type": "json_object"}}, "openai json-mode False"),
    ({"model": "command-a", "response_format": {"type": "json_object", "schema": S}}, "cohere output True"),
    ({"model": "{{ model }}", "response_format": CHAT}, "openai output True"),
    ({"model": "${MODEL}", "response_format": CHAT}, "openai output True"),
    ({"model": "llama3", "response_format": CHAT}, "None output True"),
    ({"body": {"model": "grok-4", "response_format": CHAT}}, "xai output True"),
    ([FUNCTION], "openai tool False"),
    ({"model": "grok-4", "tools": [FUNCTION]}, "xai tool True"),
    ({"tools": [{"type": "function", "name": "n", "parameters": S}]}, "openai tool None"),
    ({"functions": [{"name": "n", "parameters": S}]}, "openai tool False"),
    ({"tools": [{"name": "n", "input_schema": S, "strict": True}]}, "anthropic tool True"),
    ({"output_config": {"format": {"type": "json_schema", "schema": S}}}, "anthropic output True"),
    ({"output_format": {"type": "json_schema", "schema": S}}, "anthropic output True"),
    ({"toolConfig": {"tools": [{"toolSpec": {"name": "n", "inputSchema": {"json": S}}}]}}, "bedrock tool False"),
    ({"outputConfig": BEDROCK_OUTPUT}, "bedrock output True"),
    ({"tools": [{"functionDeclarations": [{"name": "n", "parameters": S}]}]}, "gemini-openapi tool True"),
    ({"function_declarations": [{"name": "n", "parameters_json_schema": S}]}, "gemini tool True"),
    ({"generationConfig": {"responseSchema": S}}, "gemini-openapi output True"),
    ({"config": {"response_json_schema": S}}, "gemini output True"),
    ({"result": {"tools": [{"name": "n", "inputSchema": S}]}}, "None tool None"),
    ({"model": "llama3", "format": S}, "ollama output True"),
    ({"extra_body": {"structured_outputs": {"json": S}}}, "vllm output True"),
]


@pytest.mark.parametrize(("envelope", "expected"), ENVELOPES)
def test_the_envelope_gives_the_target_mode_and_strictness(workspace, envelope, expected):
    workspace.write("request.json", envelope)
    (schema,) = workspace.report("list")["schemas"]
    assert "{target} {mode} {strict}".format(**schema["sends"][0]) == expected


@pytest.mark.parametrize(
    "other",
    [
        {"name": "job", "parameters": {"retries": 3}},
        {"name": "table", "schema": {"columns": []}},
        {"paths": {"/": {"get": {"parameters": [{"name": "q", "schema": S}]}}}},
        {"config": {"format": {"type": "object"}}},
    ],
)
def test_lookalikes(other):
    assert not list(enclosed_schemas(other, looks_like_schema))


def test_several_to_a_file_each_with_its_own_lines(workspace):
    workspace.write("mcp.json", {"tools": [{"name": name, "inputSchema": S, "outputSchema": S} for name in "ab"]})
    findings = workspace.report("check", "--select", "conclusion-before-evidence")["findings"]
    assert [finding["schema"] for finding in findings] == [f"mcp.json::{n}" for n in ("a", "a.output", "b", "b.output")]
    lines = workspace.read("mcp.json").split("\n")
    assert [f["line"] for f in findings] == [n for n, line in enumerate(lines, 1) if '"approve": {' in line]
