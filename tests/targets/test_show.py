import json

import pytest

from schemalint.schema import Outline
from schemalint.targets.portable.search import make_portable
from schemalint.targets.profiles import Catalog
from tests.samples import closed
from tests.targets.classes import CLASSES
from tests.targets.helpers import INTEGER, NULL, RULES, STRING, STRINGS, findings

MODELS = """
    from pydantic import BaseModel, Field

    class Order(BaseModel):
        code: str = Field(pattern="^[A-Z]+$")
        units: int = Field(gt=0)
"""


def portable(document, *targets):
    return make_portable(Outline(document), {name: Catalog().get(name) for name in targets})


def test_as_declared_and_as_sent(workspace):
    workspace.write("models.py", MODELS)
    declared = workspace.run("show", "models.py::Order")
    assert (declared.code, declared.err) == (0, "")
    assert declared.json["properties"]["code"]["pattern"] == "^[A-Z]+$"
    sent = workspace.run("show", "models.py::Order", "--target", "anthropic")
    assert sent.json["properties"]["code"]["description"] == "{pattern: ^[A-Z]+$}"
    assert "lost: /properties/code" in sent.err
    assert workspace.run("show", "models.py::Order", "--via", "anthropic").out == sent.out
    assert workspace.run("show", "models.py::Order", "--target", "anthropic", "--via", "none").out == declared.out


def test_nothing_is_shown_where_the_sdk_raises(workspace):
    workspace.write("models.py", MODELS)
    shown = workspace.run("show", "models.py::Order", "--target", "gemini-openapi")
    assert (shown.code, shown.out) == (1, "")
    assert "raises on `exclusiveMinimum`" in shown.err


def test_a_portable_schema_can_be_redirected_and_passes_check(workspace):
    workspace.write("models.py", MODELS)
    targets = ("--target", "openai", "--target", "anthropic")
    workspace.write("out.json", workspace.run("show", "models.py::Order", *targets).out)
    assert workspace.report("check", "out.json", *targets, "--select", RULES)["findings"] == []
    remarks = workspace.report("show", "models.py::Order", *targets)["remarks"]
    lost = [(one["pointer"], one["keyword"], one["targets"]) for one in remarks if one["kind"] == "lost"]
    assert lost == [("/properties/units", "exclusiveMinimum", ["anthropic"])]


def test_it_says_when_no_portable_schema_exists(workspace):
    workspace.write("a.json", closed(a=STRING))
    shown = workspace.run("show", "a.json", "--target", "openai,gemini-openapi")
    assert (shown.code, shown.out) == (1, "")
    assert all(words in shown.err for words in ("No portable schema", "openai will", "gemini-openapi will"))


@pytest.mark.parametrize(
    "arguments", [(), ("missing.json",), ("a.json", "--via", "langchain"), ("a.json", "--target", "x")]
)
def test_a_bad_request_exits_2(workspace, arguments):
    workspace.write("a.json", closed(a=STRING))
    assert workspace.run("show", *arguments).code == 2
    assert workspace.report("show", *arguments)["errors"]


def test_control_characters_are_escaped_and_survive(workspace):
    document = closed(a={**STRING, "description": "\x9b31m \u202e é"})
    workspace.write("a.json", document)
    shown = workspace.run("show", "a.json")
    assert shown.out.isascii()
    assert shown.json == document


@pytest.mark.parametrize("targets", ["openai anthropic gemini", "gemini-openapi xai", "cerebras cohere groq ollama"])
@pytest.mark.parametrize("name", CLASSES)
def test_what_is_called_portable_is_refused_by_none(name, targets):
    document = CLASSES[name].model_json_schema()
    before = json.dumps(document)
    result = portable(document, *targets.split())
    assert json.dumps(document) == before
    if result.document is None:
        assert name in ("tree", "root-Tree", "root-Chain", "root-Loop", "free-map", "bare-list")
        assert {remark.kind for remark in result.remarks} == {"obstacle"}
    else:
        assert not [found for t in targets.split() for found in findings(result.document, t) if found[0] == "rejects"]


@pytest.mark.parametrize(
    ("field", "targets", "rewritten", "lost"),
    [
        ({**STRING, "const": "a"}, "openai gemini", {**STRING, "enum": ["a"]}, []),
        ({"oneOf": [STRING, INTEGER]}, "openai xai", {"anyOf": [STRING, INTEGER]}, []),
        ({"oneOf": [STRING, STRING]}, "openai xai", {"anyOf": [STRING, STRING]}, ["oneOf"]),
        (
            {"type": ["string", "null"], "enum": ["a", None]},
            "openai anthropic",
            {"anyOf": [{**STRING, "enum": ["a"]}, NULL]},
            [],
        ),
        ({"allOf": [{**INTEGER, "minimum": 1}, {"minimum": 3}]}, "openai xai", {**INTEGER, "minimum": 3}, []),
        (
            {"allOf": [{**STRING, "pattern": "^a$"}, {"pattern": "^b$"}]},
            "openai xai",
            {**STRING, "pattern": "^a$"},
            ["allOf"],
        ),
        ({**STRING, "pattern": "^a$"}, "cohere ollama", {**STRING, "description": 'pattern: "^a$"'}, ["pattern"]),
        ({**STRINGS, "not": {"const": []}}, "openai xai", STRINGS, ["not"]),
    ],
)
def test_rewrites_and_what_they_lose(field, targets, rewritten, lost):
    result = portable(closed(field=field), *targets.split())
    assert result.document["properties"]["field"] == rewritten
    assert [remark.keyword for remark in result.remarks if remark.kind == "lost"] == lost


def test_an_imported_schema_is_shown(workspace):
    workspace.write("made.py", 'from pydantic import create_model\nOrder = create_model("Order", **dict(units=int))\n')
    shown = workspace.run("show", "--import", "made:Order", "--target", "openai")
    assert (shown.json["required"], shown.json["additionalProperties"]) == (["units"], False)


def test_a_rewrite_does_not_change_what_a_reference_means():
    document = {**closed(a=STRING, b={"$ref": "#/properties/a"}), "required": ["b"]}
    properties = portable(document, "groq", "anthropic").document["properties"]
    assert properties == {"a": {"anyOf": [STRING, NULL]}, "b": STRING}
