import copy

import pytest
from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for

from schemalint.schema.dialects import Draft
from schemalint.solver import Solver, budget, includes


def text(**keywords):
    return {"type": "string", **keywords}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def tree(name, leaf):
    node = record(["value"], value=leaf, children={"type": "array", "items": {"$ref": f"#/$defs/{name}"}})
    return {"$ref": f"#/$defs/{name}", "$defs": {name: node}}


def generic_list(item):
    items = {"$id": "list", "items": {"$dynamicRef": "#item"}, "$defs": {"any": {"$dynamicAnchor": "item"}}}
    chosen = {"$dynamicAnchor": "item", **item}
    return {"$id": "https://example.com/root", "$ref": "list", "$defs": {"list": items, "chosen": chosen}}


def tagged(*tags):
    return {"oneOf": [record(["kind"], kind={"const": tag}) for tag in tags]}


def accepts(schema, value):
    return validator_for(schema, Draft202012Validator)(schema).is_valid(value)


INTEGER, NUMBER = {"type": "integer"}, {"type": "number"}

# The first accepts strictly less than the second, and the third is a value that shows it.
NARROWER = [
    (INTEGER, NUMBER, 0.5),
    ({"enum": [1]}, {"enum": [1.0, True]}, True),
    ({"const": [1]}, {"type": "array", "items": {"const": 1}}, []),
    ({"exclusiveMinimum": 0}, {"minimum": 0}, 0),
    ({"multipleOf": 0.01}, {"multipleOf": 0.001}, 0.001),
    (text(pattern="^[a-z]{3}$"), text(pattern=r"^[a-z]{2,3}$"), "aa"),
    (text(pattern=r"^(?=.*\d)(?=.*[A-Z]).{3}$"), text(pattern=r"^(?=.*\d).{3}$"), "aa0"),
    (text(pattern="^.*$"), text(), "\na"),
    (text(pattern=r"\bcat\b"), text(pattern="cat"), "acat"),
    (text(pattern="^[a_]+(?<!_)$"), text(pattern="^[a_]+$"), "_"),
    (text(pattern="^a$"), text(pattern=r"^(a)\1?$"), "aa"),
    (tree("Old", INTEGER), tree("New", NUMBER), {"value": 0.5}),
    (tagged("a", "b"), tagged("b", "c", "a"), {"kind": "c"}),
    ({"oneOf": [INTEGER, NUMBER]}, {"anyOf": [INTEGER, NUMBER]}, 0),
    ({"uniqueItems": True}, {}, ["a", "a"]),
    ({"contains": INTEGER, "maxContains": 1}, {"contains": INTEGER}, [0, 0]),
    ({"propertyNames": {"maxLength": 1}}, {"propertyNames": {"maxLength": 2}}, {"aa": "a"}),
    ({"dependentRequired": {"a": ["b"]}}, {}, {"a": "a"}),
    (
        {"anyOf": [record(a=INTEGER), record(b=INTEGER)], "unevaluatedProperties": False},
        {"type": "object"},
        {"a": "a", "b": "a"},
    ),
    ({"prefixItems": [INTEGER], "unevaluatedItems": False}, {"prefixItems": [INTEGER]}, [0, "a"]),
    (generic_list(INTEGER), generic_list(NUMBER), [0.5]),
    ({"$schema": Draft.V4.uri, "minimum": 1, "exclusiveMinimum": True}, {"minimum": 1}, 1),
    ({"$schema": Draft.V7.uri, "items": [INTEGER], "additionalItems": False}, {"items": INTEGER}, [0, 0]),
]

EQUAL = [
    ({"type": "integer", "minimum": 1, "maximum": 3}, {"enum": [3, 2, 1]}),
    ({"type": "integer", "allOf": [{"multipleOf": 4}, {"multipleOf": 6}]}, {"type": "number", "multipleOf": 12}),
    (text(pattern="^(a|b)$"), {"enum": ["a", "b"]}),
    (text(pattern=r"^\d+$"), text(pattern="^[0-9]*$", minLength=1)),
    (text(pattern=".*"), text()),
    (text(format="date"), text(format="date-time")),
    (tree("Old", text(pattern=r"(a+)\1")), tree("New", text(pattern=r"(a+)\1"))),
    (record(["next"], next={"$ref": "#"}), False),
    ({"type": "array", "items": {"type": "boolean"}, "uniqueItems": True, "minItems": 3}, False),
    (
        {"allOf": [record(a=INTEGER)], "unevaluatedProperties": False},
        record(a=INTEGER) | {"additionalProperties": False},
    ),
    ({"$schema": Draft.V7.uri, "$ref": "#/definitions/a", "minimum": 5, "definitions": {"a": INTEGER}}, INTEGER),
    (record(a={"$ref": "urn:elsewhere"}), record(a={"$ref": "urn:elsewhere", "title": "A"})),
]


@pytest.mark.parametrize(("narrow", "wide", "witness"), NARROWER)
def test_a_widening_is_proved_one_way_and_witnessed_the_other(narrow, wide, witness):
    assert includes(narrow, wide, "standard").holds is True
    back = includes(wide, narrow, "standard")
    assert (back.holds, back.witness) == (False, witness)
    assert accepts(wide, witness) and not accepts(narrow, witness)


@pytest.mark.parametrize(("first", "second"), EQUAL)
def test_equal_schemas_include_each_other(first, second):
    assert includes(first, second, "standard").holds is True
    assert includes(second, first, "standard").holds is True


CLOSED = {"additionalProperties": False}


@pytest.mark.parametrize(
    ("inner", "outer", "holds"),
    [
        (record(a=INTEGER), record(a=INTEGER, b=INTEGER), True),
        (record(a=INTEGER, b=INTEGER), record(a=INTEGER), True),
        (record(a=INTEGER, b=INTEGER), record(a=INTEGER) | CLOSED, False),
        (record(a=INTEGER), record(a=INTEGER) | CLOSED, True),
        (record(a=INTEGER), record(["b"], a=INTEGER, b=INTEGER), False),
        (record(a=INTEGER), {"maxProperties": 1}, True),
        (record(a=INTEGER) | {"minProperties": 2}, False, False),
        (record(a=INTEGER) | {"enum": [{"b": 1}, {"c": 1}]}, False, False),
        ({"allOf": [record(a=INTEGER), record(b=NUMBER)]}, record(b=INTEGER), False),
        ({"allOf": [record(a=INTEGER), record(b=NUMBER)]}, record(a=INTEGER, b=NUMBER) | CLOSED, True),
        ({"anyOf": [record(a=INTEGER), record(b=INTEGER)]}, {"maxProperties": 1}, True),
        (record(a=INTEGER) | {"if": {"required": ["a"]}, "then": record(b=NUMBER)}, record(b=INTEGER), False),
        ({"type": "object"}, record(a=INTEGER), False),
        ({"additionalProperties": NUMBER}, {"additionalProperties": INTEGER}, False),
        (record(a=INTEGER) | {"patternProperties": {"^x": NUMBER}}, record(x=INTEGER), False),
        (record(a=INTEGER) | {"patternProperties": {"^x": NUMBER}}, record(y=INTEGER), True),
        (text(format="date"), text(format="date-time"), False),
        (text(format="date"), text(maxLength=10), True),
        (text(format="uuid4"), text(format="uuid"), True),
        (text(format="uri"), text(format="uri", maxLength=2083), False),
        (text(), text(format="password"), True),
        (text(nullable=True), text(), False),
    ],
)
def test_generated_semantics(inner, outer, holds):
    assert includes(inner, outer).holds is holds


def test_a_witness_rests_on_a_format_only_when_it_must():
    inner, outer = record(a=text(), b=NUMBER), record(a=text(format="date"), b=INTEGER)
    plain = includes(inner, outer)
    assert (plain.witness, plain.reason) == ({"b": 0.5}, "")
    assert "format" in includes(text(), text(format="date")).reason


@pytest.mark.parametrize(
    ("inner", "outer", "reason"),
    [
        ({"$ref": "#"}, INTEGER, "leads back"),
        ({"not": {"$ref": "#"}}, INTEGER, "leads back"),
        ({"anyOf": [{"$ref": "#"}, text()]}, text(), "loop"),
        (INTEGER, {"$ref": "urn:elsewhere"}, "names nothing"),
        (INTEGER, {"minimum": "1"}, "`minimum`"),
        (INTEGER, {"maximum": float("inf")}, "`maximum`"),
        (NUMBER | {"minimum": 10**400}, INTEGER, "floating point"),
        (text(), text(pattern="("), "invalid"),
        ({"const": "a" * 60 + "b"}, text(pattern=r"^(a+)+\1(?=c)$"), "too slow"),
        (text(), text(maxLength=2**31), "too large"),
        (text(pattern="^[ab]*a[ab]{25}$"), text(pattern="^[ab]*a[abc]{25}$"), "steps"),
        ({"const": "\u07c0"}, text(pattern=r"\d"), "disagree"),
    ],
)
def test_what_cannot_be_told_is_undecided_with_a_reason(inner, outer, reason):
    answer = includes(inner, outer, "standard")
    assert answer.holds is None
    assert reason in answer.reason


def test_a_goal_that_could_not_be_judged_is_not_remembered_as_empty():
    def holder(least):
        looping = {"items": {"$ref": "#/$defs/loop"}}
        return record(a=looping) | {"minProperties": least, "$defs": {"loop": {"$ref": "#/$defs/loop"}}}

    assert includes(holder(1), holder(0), "standard").holds is None


def test_a_long_chain_of_definitions_is_followed():
    def chain(leaf):
        links = {str(n): record(next={"$ref": f"#/$defs/{n + 1}"}) for n in range(400)}
        return {"$ref": "#/$defs/0", "$defs": links | {"400": leaf}}

    assert includes(chain(INTEGER), chain(NUMBER)).holds is True
    assert "too large" in includes(chain(NUMBER), chain(INTEGER)).reason


@pytest.mark.parametrize("changed", [0, 31, 32, 33, 99])
def test_a_ring_of_definitions_longer_than_the_stack(changed):
    def ring(leaf):
        links = {
            str(n): {
                "type": "object",
                "properties": {"next": {"$ref": f"#/$defs/{(n + 1) % 100}"}, "own": leaf if n == changed else INTEGER},
            }
            for n in range(100)
        }
        return {"$ref": "#/$defs/0", "$defs": links}

    assert includes(ring(INTEGER), ring(NUMBER)).holds is True
    assert includes(ring(NUMBER), ring(INTEGER)).holds is False


def test_what_is_too_deep_is_undecided_and_the_process_is_left_alone(monkeypatch):
    def chain(leaf):
        links = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}], "minimum": -n} for n in range(3000)}
        return {"$ref": "#/$defs/0", "$defs": links | {"3000": leaf}}

    monkeypatch.delattr("sys.setrecursionlimit")
    monkeypatch.delattr("threading.stack_size")
    answer = includes(chain(NUMBER), chain(INTEGER))
    assert (answer.holds, answer.reason) == (None, "the schema is nested too deeply, or its references loop")


def test_a_document_nested_past_the_recursion_limit_is_undecided():
    inner, outer = NUMBER, INTEGER
    for _ in range(5000):
        inner, outer = {"items": inner}, {"items": outer}
    assert includes(inner, outer).holds is None


def test_the_library_answers_when_the_search_runs_out(monkeypatch):
    monkeypatch.setattr(budget, "BASE_STEPS", -(10**6))
    assert includes(INTEGER, NUMBER).holds is True
    assert includes(NUMBER, INTEGER).holds is None
    assert includes(text(), text(format="date")).holds is None


def test_the_documents_are_left_as_they_were():
    old, new = tree("Old", INTEGER), tree("New", NUMBER)
    before = copy.deepcopy((old, new))
    solver = Solver()
    assert solver.includes(old, new).holds is True
    assert solver.includes(new, old).witness == {"value": 0.5}
    assert (old, new) == before


def test_a_witness_is_small_and_in_field_order():
    schema = record(["a", "z"], z=text(format="date"), skipped=INTEGER, a={"type": "integer", "minimum": 3})
    assert list(includes(schema, False).witness.items()) == [("z", "2024-01-31"), ("a", 3)]
