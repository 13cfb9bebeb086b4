import pytest

from schemalint.schema.dialects import Draft, draft_of, modern_keywords, with_nullable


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
    ("draft", "old", "modern"),
    [
        (Draft.V4, {"maximum": 3, "exclusiveMaximum": True, "const": 1}, {"exclusiveMaximum": 3}),
        (Draft.V6, {"$ref": "#/a", "type": "null", "title": "A"}, {"$ref": "#/a", "title": "A"}),
        (Draft.V7, {"items": [{}], "additionalItems": False}, {"prefixItems": [{}], "items": False}),
        (Draft.V7, {"items": {}, "additionalItems": False}, {"items": {}}),
        (
            Draft.V7,
            {"dependencies": {"a": ["b"], "c": {}}},
            {"dependentRequired": {"a": ["b"]}, "dependentSchemas": {"c": {}}},
        ),
        (Draft.V2019, {"prefixItems": [{}], "$ref": "#/a", "type": "null"}, {"$ref": "#/a", "type": "null"}),
    ],
)
def test_older_keywords_are_restated(draft, old, modern):
    assert modern_keywords(old, draft) == modern


def test_nullable_is_spelled_out_in_a_copy():
    document = {"type": "string", "enum": ["a"], "nullable": True}
    assert with_nullable(document) == {"type": ["string", "null"], "enum": ["a", None]}
    assert document["nullable"]
    assert with_nullable({"$ref": "#/a", "nullable": True}) == {"anyOf": [{"$ref": "#/a"}, {"type": "null"}]}
