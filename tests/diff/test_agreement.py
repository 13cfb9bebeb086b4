"""Named changes and the solver's verdict never contradict each other."""

from hypothesis import given
from hypothesis import strategies as st

from schemalint.diff.kinds import Kind
from schemalint.schema.keywords import ANNOTATIONS, APPLICATORS, ASSERTIONS
from tests.diff.shapes import (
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
    record,
    ref,
)

NAMES = st.sampled_from(["id", "name", "title", "total"])
LEAVES = st.sampled_from(
    [True, STRING, INTEGER, NUMBER, NULL, enum("a"), enum("a", "b", 1), {**STRING, "maxLength": 2}, {"minimum": 1}]
)


def composed(inner):
    records = st.builds(
        lambda optional, fields: record(*optional, **fields), st.sets(NAMES), st.dictionaries(NAMES, inner)
    )
    return st.one_of(records, records.map(closed), inner.map(listed), st.builds(either, inner, inner))


SCHEMAS = st.recursive(LEAVES, composed, max_leaves=6)
KEYWORDS = st.sampled_from(sorted(ANNOTATIONS | APPLICATORS | ASSERTIONS | {"$schema", "nullable"}))
GARBAGE = st.recursive(
    st.sampled_from([None, True, False, 1, 1.5, "", "#", "string", "object", "array"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYWORDS, inner, max_size=4),
    max_leaves=12,
)
MALFORMED = st.dictionaries(KEYWORDS, GARBAGE, max_size=5)


def assert_agreement(diff):
    for audience, holds in (("stored", diff.old_in_new), ("readers", diff.new_in_old)):
        kinds = {change.kind for change in diff.changes if audience in change.audiences}
        if holds:
            assert kinds <= ({Kind.FIELD_REMOVED, Kind.FIELD_RENAMED} if audience == "readers" else set())
        else:
            assert kinds - ({Kind.UNDECIDED} if holds is False else set())


@given(SCHEMAS, SCHEMAS, st.sampled_from(["generated", "standard"]))
def test_an_audience_is_named_exactly_when_it_is_not_proved_safe(old, new, semantics):
    assert_agreement(compared(old, new, semantics))


@given(MALFORMED, MALFORMED)
def test_malformed_schemas_are_compared_without_a_crash(old, new):
    assert_agreement(compared(old, new))


def hoisted(document, definitions):
    """The same schema with every subschema moved into a definition, and every union reversed."""
    if isinstance(document, dict):
        document = dict(document)
        if "properties" in document:
            document["properties"] = {name: hoisted(held, definitions) for name, held in document["properties"].items()}
        if "items" in document:
            document["items"] = hoisted(document["items"], definitions)
        if "anyOf" in document:
            document["anyOf"] = [hoisted(branch, definitions) for branch in reversed(document["anyOf"])]
    definitions[name := f"D{len(definitions)}"] = document
    return ref(name)


@given(SCHEMAS)
def test_a_schema_does_not_break_its_own_respelling(document):
    definitions = {}
    root = hoisted(document, definitions)
    assert {change.kind for change in compared(document, defining(root, **definitions)).changes} <= {
        Kind.ENUM_REORDERED
    }
