import pytest

from schemalint.schema import Outline
from tests.samples import STRING, closed


def test_fields_are_found_through_references_unions_lists_and_recursion():
    item = closed(sku=STRING, parent={"anyOf": [{"$ref": "#/$defs/Item"}, {"type": "null"}]})
    document = closed(lines={"type": "array", "items": {"$ref": "#/$defs/Item"}}, **{"a/b": STRING})
    outline = Outline({**document, "$defs": {"Item": item, "Unused": closed(never=STRING)}})
    assert [(field.path, field.pointer) for field in outline.fields] == [
        ("lines", "/properties/lines"),
        ("a/b", "/properties/a~1b"),
        ("lines[].sku", "/$defs/Item/properties/sku"),
        ("lines[].parent", "/$defs/Item/properties/parent"),
    ]
    assert outline.fields[3].node.types == {"object", "null"}


@pytest.mark.parametrize(
    ("reference", "pointer"),
    [
        ("#", ""),
        ("#/$defs/a%20b", "/$defs/a b"),
        ("#named", "/$defs/a b"),
        ("inner.json", "/$defs/inner"),
        ("https://example.com/inner.json#/items", "/$defs/inner/items"),
        ("#/components/x", "/components/x"),
        ("#/$defs/missing", None),
        ("other.json", None),
        ("http://[broken", None),
    ],
)
def test_references(reference, pointer):
    definitions = {"a b": {"$anchor": "named"}, "inner": {"$id": "inner.json", "items": STRING}}
    document = {
        "$id": "https://example.com/root.json",
        "$ref": reference,
        "$defs": definitions,
        "components": {"x": {}},
    }
    referent = Outline(document).root.referent
    assert (referent and referent.pointer) == pointer


@pytest.mark.parametrize(
    ("schema", "nullable"),
    [
        ({"type": ["string", "null"]}, True),
        ({"enum": ["a", None]}, True),
        ({"type": "STRING", "nullable": True}, True),
        ({"type": ["string", "null"], "enum": ["a"]}, False),
        ({"type": "string", "enum": ["a", None]}, False),
    ],
)
def test_nullable_means_that_null_really_validates(schema, nullable):
    assert Outline(schema).root.nullable is nullable


def test_a_reference_loop_has_no_branches():
    assert Outline({"$ref": "#"}).root.branches == []
