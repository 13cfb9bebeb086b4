import pytest

from schemalint.schema import Route, Send
from schemalint.targets.outcomes import outcomes_of
from tests.samples import closed
from tests.targets.helpers import NULL, STRING, STRINGS, findings, outcomes, planner, schema_of

PAIR = closed(a=STRING)
OPEN = {"type": "object", "properties": {"a": STRING}, "required": ["a"]}
OPTIONAL = {**closed(a=STRING, b=STRING), "required": ["a"]}
NODE = {"$ref": "#/$defs/Node"}


def with_node(definition):
    return {**closed(top=NODE), "$defs": {"Node": definition}}


def nested(levels):
    return closed(inner={"type": "array", "items": nested(levels - 1)} if levels > 1 else STRING)


def wide(count, field=STRING, **changes):
    return {**closed(**{f"f{index}": field for index in range(count)}), **changes}


def labels(count, length=4):
    return closed(label={**STRING, "enum": [str(index).rjust(length, "x") for index in range(count)]})


@pytest.mark.parametrize(
    ("document", "keyword", "refusing", "accepting"),
    [
        (
            OPEN,
            "additionalProperties",
            "openai azure anthropic bedrock cerebras groq deepseek",
            "gemini xai cohere ollama",
        ),
        (closed(a={**OPEN, "type": ["object", "null"]}), "additionalProperties", "anthropic", "gemini"),
        (OPTIONAL, "required", "openai azure groq deepseek", "anthropic bedrock gemini xai cerebras cohere ollama"),
        ({**PAIR, "required": []}, "required", "cohere", "anthropic"),
        (STRINGS, "type", "openai azure cerebras cohere", "gemini-openapi ollama"),
        ({"anyOf": [PAIR]}, "anyOf", "openai cerebras cohere", "anthropic"),
        (closed(a={"type": "array"}), "items", "openai cerebras", "cohere"),
        (closed(a={"type": "array", "items": {}}), "items", "openai cerebras", "cohere"),
        (closed(a={"type": "array", "items": [STRING]}), "items", "xai", "cohere"),
        (closed(a=True), "properties", "xai", "gemini"),
        (closed(a=closed()), "properties", "openai", "gemini xai"),
        ({**OPEN, "properties": {"a": {"type": "object"}}}, "properties", "gemini-openapi", "gemini"),
        ({**OPEN, "required": ["a", "b"]}, "required", "gemini-openapi", "gemini"),
        ({**OPEN, "type": "string"}, "properties", "gemini-openapi", "gemini"),
        (closed(a=NODE), "$ref", "anthropic openai", ""),
        ({**with_node(PAIR), "definitions": {}}, "definitions", "anthropic", "openai"),
        ({**closed(a={**NODE, "description": "A."}), "$defs": {"Node": PAIR}}, "$ref", "openai", "anthropic"),
        (with_node({**closed(next=NODE), "required": []}), "$ref", "anthropic bedrock xai cerebras", "gemini"),
        (closed(kids={"type": "array", "items": {"$ref": "#"}}), "$ref", "anthropic", "openai groq deepseek"),
        ({**closed(a=NODE, b=NODE), "$defs": {"Node": PAIR}}, "$ref", "", "anthropic bedrock xai cerebras gemini"),
    ],
)
def test_structure(document, keyword, refusing, accepting):
    for target in refusing.split():
        assert [found[:2] for found in findings(document, target)] == [("rejects", keyword)], target
    for target in accepting.split():
        assert findings(document, target) == [], target


@pytest.mark.parametrize(
    ("step", "severity"),
    [
        (NODE, None),
        ({"type": "array", "items": NODE, "minItems": 1}, None),
        ({"type": "array", "items": NODE}, "note"),
        ({"anyOf": [NODE, NULL]}, "note"),
    ],
)
def test_gemini_needs_a_way_out_of_a_loop(step, severity):
    (found,) = outcomes(with_node(closed(next=step)), "gemini")
    assert (found.kind, found.severity) == ("rejects", severity)
    assert found.pointer.startswith("/$defs/Node/properties/next")


def test_cohere_does_not_enforce_required_inside_a_map():
    document = closed(by_name={"type": "object", "additionalProperties": PAIR})
    assert findings(document, "cohere") == [("ignores", "required", None)]


@pytest.mark.parametrize(
    ("target", "build", "limit", "severity"),
    [
        ("openai", nested, 10, None),
        ("openai", wide, 5000, None),
        ("openai", labels, 1000, None),
        ("openai", lambda length: closed(a={**STRING, "const": "x" * (length - 1)}), 120_000, None),
        ("openai", lambda count: labels(count, 70), 250, "note"),
        ("azure", nested, 5, "warning"),
        ("azure", wide, 100, "warning"),
        ("anthropic", lambda count: wide(count, required=[]), 24, None),
        ("anthropic", lambda count: wide(count, {"type": ["string", "null"]}), 16, None),
        ("anthropic", lambda count: wide(count, {"anyOf": [STRING, NULL]}), 16, None),
        ("bedrock", lambda count: wide(count, {"anyOf": [STRING, NULL]}), 16, "warning"),
        ("cerebras", nested, 10, None),
        ("cerebras", wide, 500, None),
        ("cerebras", labels, 500, None),
        ("cerebras", lambda length: closed(**{"x" * length: {**STRING, "description": "y" * 9000}}), 5000, None),
        ("gemini", lambda count: closed(a={**STRINGS, "maxItems": count}), 960, "note"),
    ],
)
def test_a_limit_is_exact(target, build, limit, severity):
    assert findings(build(limit), target) == []
    assert [(kind, cap) for kind, _, cap in findings(build(limit + 1), target)] == [("rejects", severity)]


def test_sizes_are_counted_without_following_references():
    deep = {**closed(a=closed(b=NODE)), "$defs": {"Node": nested(10)}}
    assert findings(deep, "openai") == []
    assert findings(with_node(wide(30, required=[])), "anthropic") == []


@pytest.mark.parametrize(
    ("target", "document", "most"),
    [("anthropic", PAIR, 20), ("anthropic", wide(5, required=[]), 4), ("cohere", wide(50), 4)],
)
def test_the_strict_tools_of_a_request_share_limits(target, document, most):
    def refusals(*routes):
        sends = [
            Send("tool", None, Route(target, "none", "tool", strict), request=request) for request, strict in routes
        ]
        schemas = [schema_of(document, send) for send in sends]
        planning = planner(schemas=schemas)
        return sum(one.kind == "rejects" for schema in schemas for one in outcomes_of(planning, schema))

    fitting = [("first", True)] * most
    assert refusals(*fitting, ("first", False), ("second", True)) == 0
    assert refusals(*fitting, ("first", True)) == 1
