import itertools
import json

import jsonschema
import jsonschema_rs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemalint.schema.dialects import Draft
from schemalint.schema.referee import Referee
from schemalint.schema.validation import BulkValidator, metaschema_problems

DOUBLING = {
    "$ref": "#/$defs/0",
    "$defs": {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)} | {"40": {}},
}


@pytest.mark.parametrize("validator", [Referee, BulkValidator])
@pytest.mark.parametrize(
    ("schema", "value", "verdict"),
    [
        ({"$schema": Draft.V4.uri, "minimum": 1, "exclusiveMinimum": True}, 1, False),
        ({"items": [{"type": "string"}]}, [1], False),
        ({"$schema": "urn:unknown", "type": "string"}, "a", True),
        ({"patternProperties": {r"^\p{L}$": True}, "unevaluatedProperties": False}, {"é": 1}, True),
        ({"pattern": r"^[\w-.]$"}, "-", True),
        ({"format": "date"}, "a", True),
        ({"type": "string"}, "\ud800", True),
        ({"pattern": r"^(a+)+\1(?=c)$"}, "a" * 80 + "b", None),
        ({"$ref": "#"}, 1, None),
        ({"$ref": "urn:elsewhere"}, 1, None),
        ({"type": "text"}, 1, None),
        (DOUBLING, 1, None),
    ],
)
def test_verdicts(validator, schema, value, verdict):
    assert validator(schema).accepts(value) is verdict


@pytest.mark.parametrize("validator", [Referee, BulkValidator])
def test_formats_can_be_asserted(validator):
    dates = validator({"format": "date"}, formats=True)
    assert [dates.accepts(value) for value in ("2024-02-29", "2023-02-29", 1)] == [True, False, True]


@pytest.mark.parametrize("validator", [Referee, BulkValidator])
def test_a_file_is_never_read(validator, tmp_path):
    (tmp_path / "other.json").write_text(json.dumps({"type": "string"}))
    assert validator({"$ref": (tmp_path / "other.json").as_uri()}).accepts("a") is None


@pytest.mark.parametrize("draft", [Draft.V2019, Draft.V2020])
@pytest.mark.parametrize(
    "around",
    [
        lambda keys: keys,
        lambda keys: {"additionalProperties": False, **keys},
        lambda keys: {"unevaluatedProperties": False, **keys},
        lambda keys: {"unevaluatedProperties": False, "anyOf": [keys]},
        lambda keys: {"unevaluatedProperties": False, "$ref": "#/$defs/a", "$defs": {"a": keys}},
        lambda keys: {"unevaluatedProperties": False, "allOf": [{"$schema": Draft.V7.uri, **keys}]},
        lambda keys: {"allOf": [{"$schema": Draft.V7.uri, "additionalProperties": False, **keys}]},
    ],
)
def test_keys_are_matched_as_ecma_and_within_bounds(draft, around):
    def verdict(pattern, value):
        keys = {"patternProperties": {pattern: {"type": "integer"}}}
        return Referee({"$schema": draft.uri, **around(keys)}).accepts(value)

    assert verdict(r"^\p{L}$", {"é": 1}) is True
    assert verdict(r"^\p{L}$", {"é": "1"}) is False
    assert verdict(r"^(a+)+\1(?=c)$", {"a" * 80 + "b": 1}) is None


def test_each_pattern_for_keys_has_its_own_groups():
    schema = {"patternProperties": {r"^(a)\1$": True, r"^(b)\1$": True}, "additionalProperties": False}
    assert [Referee(schema).accepts({key: 1}) for key in ("aa", "bb", "b")] == [True, True, False]


def object_schemas(inner):
    return st.fixed_dictionaries(
        {},
        optional={
            **dict.fromkeys(("if", "then", "else", "not"), inner),
            **{keyword: st.lists(inner, min_size=1, max_size=2) for keyword in ("allOf", "anyOf", "oneOf")},
            "dependentSchemas": st.dictionaries(st.just("a"), inner),
            "unevaluatedProperties": st.sampled_from([False, INTEGER]),
        },
    )


INTEGER = {"type": "integer"}
KEYED = st.sampled_from(
    [
        {"properties": {"a": INTEGER}},
        {"patternProperties": {"^b": INTEGER}},
        {"patternProperties": {"c": True}, "required": ["c"]},
        {"properties": {"a": True}, "patternProperties": {"^b": True}, "additionalProperties": INTEGER},
        {"$ref": "#/$defs/c"},
    ]
)


@given(st.recursive(KEYED, object_schemas, max_leaves=8))
def test_the_referee_agrees_with_jsonschema_rs_on_unevaluated_keys(schema):
    schema = {**schema, "unevaluatedProperties": False, "$defs": {"c": {"patternProperties": {"^c": INTEGER}}}}
    referee, peer = Referee(schema), jsonschema_rs.validator_for(schema)
    for held in itertools.product([None, 1, "x"], repeat=3):
        value = {key: member for key, member in zip("abc", held, strict=True) if member}
        assert referee.accepts(value) is peer.is_valid(value), value


def test_other_users_of_jsonschema_keep_pythons_regexes():
    assert Referee({"pattern": "^a$"}).accepts("a\n") is False
    assert jsonschema.Draft202012Validator({"pattern": "^a$"}).is_valid("a\n")


def test_a_failed_union_is_explained_by_the_intended_branch():
    schema = {"properties": {"a": {"anyOf": [{"type": "null"}, {"type": "string", "maxLength": 1}]}}}
    [problem] = BulkValidator(schema).problems({"a": "x" * 1000})
    assert (problem.pointer, problem.keyword) == ("/a", "maxLength")
    assert len(problem.message) < 250


def test_metaschema_problems_point_into_the_schema():
    problems = metaschema_problems({"properties": {"a/b": {"type": "text", "minimum": "1"}}})
    assert sorted(problem.pointer for problem in problems) == ["/properties/a~1b/minimum", "/properties/a~1b/type"]
    assert metaschema_problems({"$schema": Draft.V4.uri, "minimum": 1, "exclusiveMinimum": True}) == []
