import pytest

from schemalint.schema.dialects import Draft, draft_of, upgraded, with_nullable
from schemalint.solver import includes


@pytest.mark.parametrize(
    ("document", "draft"),
    [
        ({}, Draft.V2020),
        ({"$schema": "https://json-schema.org/draft-07/schema"}, Draft.V7),
        ({"properties": {"a": {"exclusiveMinimum": True}}}, Draft.V4),
        ({"items": [{}]}, Draft.V7),
    ],
)
def test_draft(document, draft):
    assert draft_of(document) is draft


@pytest.mark.parametrize(
    "document",
    [
        {"$schema": Draft.V4.uri, "maximum": 3, "exclusiveMaximum": True, "const": 1},
        {"$schema": Draft.V7.uri, "items": [{"type": "string"}], "additionalItems": {"$ref": "#/items/0"}},
        {"$schema": Draft.V7.uri, "dependencies": {"a": ["b"], "c": {"required": ["d"]}}},
        {"$schema": Draft.V7.uri, "items": {"$ref": "#a"}, "definitions": {"a": {"$id": "#a", "type": "null"}}},
        {"$schema": Draft.V2019.uri, "$recursiveAnchor": True, "type": "array", "items": {"$recursiveRef": "#"}},
    ],
)
def test_upgrading_keeps_the_meaning(document):
    modern, _ = upgraded(document)
    assert draft_of(modern) is Draft.V2020
    assert includes(document, modern, "standard").holds is True
    assert includes(modern, document, "standard").holds is True


def test_moved_subschemas_map_back():
    assert upgraded({"items": [{}], "additionalItems": {}})[1] == {
        "/prefixItems/0": "/items/0",
        "/items": "/additionalItems",
    }


def test_nullable_is_spelled_out_in_a_copy():
    document = {"type": "string", "enum": ["a"], "nullable": True}
    assert with_nullable(document) == {"type": ["string", "null"], "enum": ["a", None]}
    assert document["nullable"]
    assert with_nullable({"$ref": "#/a", "nullable": True}) == {"anyOf": [{"$ref": "#/a"}, {"type": "null"}]}
