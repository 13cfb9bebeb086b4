import jsonschema
from hypothesis import given
from hypothesis import strategies as st

from schemalint.schema.values import are_equal, value_key

VALUES = st.recursive(
    st.sampled_from([None, True, False, 0, 1, 0.0, 1.0, 1.5, "", "1", 2**53 + 1, float(2**53)]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=3,
)


@given(VALUES, VALUES)
def test_equality_is_that_of_json_schema(first, second):
    expected = jsonschema.Draft202012Validator({"const": first}).is_valid(second)
    assert are_equal(first, second) is expected
    assert (value_key(first) == value_key(second)) is expected


def test_numbers_and_booleans_at_depth():
    assert are_equal({"a": [1], "b": None}, {"b": None, "a": [1.0]})
    assert not are_equal({"a": [1]}, {"a": [True]})
