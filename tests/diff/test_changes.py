"""Each kind of change gets its name, its field and its audiences."""

import pytest

from schemalint.diff.compare import Comparer
from schemalint.diff.kinds import ADVICE, Kind
from schemalint.schema import Unknown
from tests.diff.shapes import (
    BOOLEAN,
    INTEGER,
    NULL,
    NUMBER,
    STRING,
    closed,
    compared,
    defining,
    either,
    enum,
    listed,
    named,
    record,
    ref,
    schema,
)

BOTH = "readers stored"
CAT, DOG = record(kind={"const": "cat"}, lives=INTEGER), record(kind={"const": "dog"}, breed=STRING)
FISH = record(kind={"const": "fish"}, breed=STRING)
TREE = defining(ref("Tree"), Tree=record(value=INTEGER, children=listed(ref("Tree"))))

# One field `x`, before and after.
VALUES = [
    (NUMBER, INTEGER, [("type-narrowed", "x", "stored")]),
    (INTEGER, NUMBER, [("type-widened", "x", "readers")]),
    (STRING, INTEGER, [("type-changed", "x", BOTH)]),
    (STRING, listed(STRING), [("type-changed", "x", BOTH)]),
    (STRING, enum("yes", "no"), [("type-narrowed", "x", "stored")]),
    (enum("yes", "no", "other"), STRING, [("type-widened", "x", "readers")]),
    (record(a=STRING), {}, [("type-widened", "x", "readers")]),
    (STRING, either(STRING, NULL), [("became-nullable", "x", "readers")]),
    (either(STRING, NULL), STRING, [("became-non-nullable", "x", "stored"), ("escape-lost", "x", "model")]),
    (enum("a"), enum("a", "b"), [("enum-value-added", "x", "readers")]),
    (enum("a", "b"), enum("a"), [("enum-value-removed", "x", "stored")]),
    (enum("bug", "idea"), enum("defect", "idea"), [("enum-value-renamed", "x", BOTH)]),
    (enum(1, 2), enum(1, 3), [("enum-value-removed", "x", "stored"), ("enum-value-added", "x", "readers")]),
    (enum(1), enum(True), [("enum-value-removed", "x", "stored"), ("enum-value-added", "x", "readers")]),
    (enum("a", "b", "other"), enum("a", "b"), [("enum-value-removed", "x", "stored"), ("escape-lost", "x", "model")]),
    (enum("a", "b"), enum("b", "a"), [("enum-reordered", "x", "model")]),
    ({**STRING, "maxLength": 9}, {**STRING, "maxLength": 5}, [("constraint-tightened", "x", "stored")]),
    ({**INTEGER, "maximum": 5}, INTEGER, [("constraint-loosened", "x", "readers")]),
    ({**STRING, "format": "date"}, {**STRING, "format": "date-time"}, [("constraint-changed", "x", BOTH)]),
    (listed(STRING), listed(STRING, minItems=1), [("constraint-tightened", "x", "stored")]),
    (listed(record(a=NUMBER)), listed(record(a=INTEGER)), [("type-narrowed", "x[].a", "stored")]),
    ({"prefixItems": [STRING, NUMBER]}, {"prefixItems": [STRING, INTEGER]}, [("type-narrowed", "x[1]", "stored")]),
    ({"additionalProperties": NUMBER}, {"additionalProperties": INTEGER}, [("type-narrowed", "x.*", "stored")]),
    (either(CAT, DOG), either(DOG, FISH, CAT), [("variant-added", "x", "readers")]),
    (either(CAT, DOG, FISH), either(CAT, FISH), [("variant-removed", "x", "stored")]),
    (either(CAT, DOG), either(DOG, record(kind={"const": "cat"})), [("field-removed", "x.lives", "readers")]),
    ({**STRING, "description": "a"}, {**STRING, "description": "b"}, [("description-changed", "x", "model")]),
    ({**STRING, "default": "a"}, {**STRING, "default": "b"}, [("default-changed", "x", "model")]),
    (STRING, {**STRING, "examples": ["a"]}, [("annotation-changed", "x", "model")]),
    (STRING, {**STRING, "not": {"const": ""}}, [("constraint-tightened", "x", "stored")]),
]

OBJECTS = [
    (record(a=STRING), record(a=STRING, b=INTEGER), [("required-field-added", "b", "stored")]),
    (record(a=STRING), record("b", a=STRING, b=INTEGER), [("optional-field-added", "b", "model")]),
    (closed(record(a=STRING)), closed(record("b", a=STRING, b=INTEGER)), [("optional-field-added", "b", "readers")]),
    (record(a=STRING, b=INTEGER), record(a=STRING), [("field-removed", "b", "readers")]),
    (record("b", a=STRING, b=INTEGER), record(a=STRING), [("field-removed", "b", "readers")]),
    (closed(record(a=STRING, b=INTEGER)), closed(record(a=STRING)), [("field-removed", "b", BOTH)]),
    (record(title=STRING), record(headline=STRING), [("field-renamed", "title", BOTH)]),
    (
        record(source_name=STRING),
        record(source_id=INTEGER),
        [("field-renamed", "source_name", BOTH), ("type-changed", "source_id", BOTH)],
    ),
    (
        record(matched=BOOLEAN, uuid=either(STRING, NULL)),
        record(index=INTEGER),
        [
            ("field-removed", "matched", "readers"),
            ("field-removed", "uuid", "readers"),
            ("required-field-added", "index", "stored"),
            ("escape-lost", "index", "model"),
        ],
    ),
    (
        record(is_duplicate=BOOLEAN, uuid=either(STRING, NULL)),
        record(duplicate_id={**INTEGER, "description": "Use -1 if there is none."}),
        [
            ("field-renamed", "is_duplicate", BOTH),
            ("type-changed", "duplicate_id", BOTH),
            ("description-changed", "duplicate_id", "model"),
            ("field-removed", "uuid", "readers"),
            ("escape-lost", "duplicate_id", "model"),
        ],
    ),
    (record(a=STRING), record("a", a=STRING), [("became-optional", "a", "readers")]),
    (record("a", a=STRING), record(a=STRING), [("became-required", "a", "stored"), ("escape-lost", "a", "model")]),
    (record(a=STRING, b=STRING), record(b=STRING, a=STRING), [("fields-reordered", "b", "model")]),
    (record(a=STRING), closed(record(a=STRING)), [("extra-keys-forbidden", "", "model")]),
    (
        closed(record(a=STRING)),
        {**record(a=STRING), "additionalProperties": True},
        [("extra-keys-allowed", "", "readers")],
    ),
    ({"oneOf": [INTEGER, NUMBER]}, either(INTEGER, NUMBER), [("shape-changed", "", "readers")]),
    (True, False, [("type-narrowed", "", "stored")]),
]

RESPELLINGS = [
    (either(STRING, NULL), {"type": ["null", "string"]}),
    (either(STRING, NULL), {**STRING, "nullable": True}),
    ({"const": "a"}, {**STRING, **enum("a")}),
    (enum("a", "b"), either({"const": "a"}, {"const": "b"})),
    (enum(1), enum(1.0)),
    (BOOLEAN, enum(True, False)),
    ({**INTEGER, "exclusiveMinimum": 0}, {**INTEGER, "minimum": 1}),
    ({**STRING, "pattern": "^a+$"}, {**STRING, "pattern": "^aa*$"}),
    (either(CAT, DOG), {"oneOf": [DOG, CAT]}),
    ({}, True),
    (defining(record(a=ref("Item")), Item=CAT), record(a=CAT)),
    (
        defining(record(a=ref("Itme")), Itme={**CAT, "title": "Itme", "description": "A cat."}),
        defining(record(a={"allOf": [ref("Item")]}), Item={**CAT, "title": "Item", "description": "A cat."}),
    ),
    (record(a=STRING, b=INTEGER), {"allOf": [record(a=STRING), record(b=INTEGER)]}),
    (record(first_name=STRING), record(first_name={**STRING, "title": "First Name"})),
    (TREE, record(value=INTEGER, children=listed({"$ref": "#"}))),
]


@pytest.mark.parametrize(("old", "new", "expected"), VALUES)
def test_a_change_to_a_value(old, new, expected):
    assert sorted(named(compared(record(x=old), record(x=new)))) == sorted(expected)


@pytest.mark.parametrize(("old", "new", "expected"), OBJECTS)
def test_a_change_to_an_object(old, new, expected):
    assert named(compared(old, new)) == expected


@pytest.mark.parametrize(("old", "new"), RESPELLINGS)
def test_a_respelling_is_silent_both_ways(old, new):
    for diff in (compared(old, new), compared(new, old)):
        assert (diff.changes, diff.status, diff.bump) == ((), "unchanged", "none")
        assert diff.old_in_new is diff.new_in_old is True


def test_every_kind_has_advice():
    assert ADVICE.keys() == set(Kind)


@pytest.mark.parametrize(
    ("new", "bump"),
    [
        (record(a=STRING, b=STRING), "none"),
        (record(b=STRING, a=STRING), "patch"),
        (record("c", a=STRING, b=STRING, c=STRING), "minor"),
        (record(a=STRING), "major"),
    ],
)
def test_the_bump(new, bump):
    assert compared(record(a=STRING, b=STRING), new).bump == bump


def test_standard_semantics_count_keys_that_were_never_declared():
    diff = compared(record(a=STRING), record("b", a=STRING, b=INTEGER), "standard")
    assert named(diff) == [("optional-field-added", "b", "stored")]


def test_a_shared_definition_is_reported_once_with_every_field_that_holds_it():
    fields = record(first=ref("Level"), second=either(ref("Level"), NULL))
    [change] = compared(defining(fields, Level=enum("low", "high")), defining(fields, Level=enum("low"))).changes
    assert change.pointer == "/$defs/Level"
    assert [old for old, _ in change.carriers] == ["/properties/first", "/properties/second"]


def test_a_recursive_definition_is_reported_once():
    wider = defining(ref("Tree"), Tree=record(value=NUMBER, children=listed(ref("Tree"))))
    assert named(compared(TREE, wider)) == [("type-widened", "value", "readers")]


def test_a_change_carries_a_value_that_shows_it():
    [change] = compared(record(x={**INTEGER, "maximum": 9}), record(x={**INTEGER, "maximum": 8})).changes
    assert [(witness.side, witness.value) for witness in change.witnesses] == [("old", 9)]


def test_what_the_solver_cannot_decide_is_never_compatible():
    old, new = (record(x={"$ref": f"https://example.com/{name}.json"}) for name in ("old", "new"))
    diff = compared(old, new)
    assert (diff.old_in_new, diff.new_in_old, diff.bump) == (None, None, "major")
    assert named(diff) == [("undecided", "", BOTH)]


def test_unions_that_multiply_out_still_get_a_verdict():
    choices = [either({"required": [f"a{index}"]}, {"required": [f"b{index}"]}) for index in range(16)]
    diff = compared({"allOf": choices}, {"allOf": choices, "required": ["z"]}, "standard")
    assert diff.old_in_new is not True
    assert diff.bump == "major"


def unread(source, affects="shape", **fields):
    return schema(record(x={}, **fields), Unknown("/properties/x", "it is computed", source, affects))


def test_an_unknown_part_with_the_same_source_is_unchanged():
    assert Comparer().compare(unread("make(1)"), unread("make(1)")).status == "unchanged"
    assert named(Comparer().compare(unread("make(1)"), unread("make(1)", y=STRING))) == [
        ("required-field-added", "y", "stored")
    ]


def test_an_edited_unknown_part_is_undecided():
    for old in (unread("make(1)"), schema(record(x=STRING))):
        diff = Comparer().compare(old, unread("make(2)"))
        assert named(diff) == [("undecided", "x", BOTH)]
        assert (diff.old_in_new, diff.new_in_old, diff.witnesses) == (None, None, ())


def test_a_known_break_stands_beside_an_edited_unknown_part():
    diff = Comparer().compare(unread("make(1)"), unread("make(2)", y=STRING))
    assert (diff.old_in_new, diff.new_in_old) == (False, None)


def test_edited_text_only_steers():
    diff = Comparer().compare(unread("f'{a}'", "text"), unread("f'{b}'", "text"))
    assert (named(diff), diff.bump) == ([("description-changed", "x", "model")], "patch")


def test_a_remote_reference_that_stayed_does_not_cloud_the_rest():
    remote = {"$ref": "https://example.com/address.json"}
    diff = compared(record(home=remote, age=INTEGER), record(home=remote, age={**INTEGER, "description": "Years."}))
    assert (named(diff), diff.bump) == ([("description-changed", "age", "model")], "patch")


def test_a_whole_number_is_the_same_however_it_is_written():
    old, new = (record(x={"enum": [[one], [2]]}, y={**NUMBER, "default": one}) for one in (1, 1.0))
    assert named(compared(old, record(**new["properties"], z=STRING))) == named(
        compared(old, record(**old["properties"], z=STRING))
    )
