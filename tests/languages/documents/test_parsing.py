import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from schemalint.errors import SchemalintError
from schemalint.languages.documents.json_text import parse_json, read_json
from schemalint.languages.documents.yaml_text import read_yaml
from schemalint.schema.pointer import join

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('a/~"é😀,]', max_size=3), inner, max_size=3),
)


def descendants(value, pointer=""):
    yield pointer, value
    for key, child in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from descendants(child, join(pointer, key))


@given(VALUES, st.sampled_from([None, 2]))
def test_every_json_span_holds_its_value(value, indent):
    text = "// note\n" + json.dumps(value, indent=indent, ensure_ascii=False)
    document = read_json(text, "a.json")
    for pointer, expected in descendants(value):
        span = document.spans(pointer)[-1]
        assert json.loads(text[span.start : span.end]) == expected


@given(VALUES, st.booleans())
def test_yaml_reads_what_pyyaml_wrote(value, flow):
    text = yaml.safe_dump({"root": value}, default_flow_style=flow, default_style='"', allow_unicode=True)
    assert read_yaml(text, "a.yaml")[0].value == {"root": value}


@given(st.text("{}[]\",:/*\\\n a1-&<!|>?#'", max_size=30))
def test_any_text_is_read_or_refused_cleanly(text):
    for read in (lambda: [read_json(text, "a")], lambda: read_yaml(text, "a")):
        try:
            documents = read()
        except SchemalintError as error:
            assert error.failure.path == "a"
        else:
            assert all(doc.locate(pointer).line >= 1 for doc in documents for pointer, _ in descendants(doc.value))


def test_comments_and_trailing_commas_do_not_reach_into_strings():
    text = '{/* a */ "url": "http://x/*y*/,]", // b\n "list": [1, 2, /* c */ ],\n}'
    assert parse_json(text, "a.json") == {"url": "http://x/*y*/,]", "list": [1, 2]}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"a": {"b": 1},\n "b": 1,\n "\\u0061": 2}', "a.json:3: duplicate key `a`"),
        ('{"a": NaN}', "`NaN` is not a number"),
        ('{"a": 1e999}', "`1e999` is not a number"),
        ('{\n"a" 1}', "a.json:2: invalid JSON: expecting ':' delimiter at column 5"),
        ("[,]", "invalid JSON"),
        (" \n", "the file is empty"),
        ("[" * 100_000, "nest deeper than the limit"),
        ("[" + "0," * 2_000_001 + "0]", "more than the limit"),
        ("1" * 5000, "invalid JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json(text, complaint):
    with pytest.raises(SchemalintError) as raised:
        parse_json(text, "a.json")
    assert complaint in str(raised.value)


def test_yaml_scalars_follow_version_1_2():
    (document,) = read_yaml("on: [no, 010, 1e3, 2026-01-01, ~, 'true', True, 1:30, !!str 5]\n404: x", "a.yaml")
    assert document.value == {"on": ["no", 10, 1000.0, "2026-01-01", None, "true", True, "1:30", "5"], "404": "x"}


def test_yaml_anchors_and_merges_point_at_where_the_value_is_written():
    (document,) = read_yaml("é: &base\n  😀: 1\n  b: 2\nc:\n  <<: *base\n  b: 3\nd: *base\n", "a.yaml")
    assert document.value["c"] == {"😀": 1, "b": 3}
    assert [document.locate(pointer).line for pointer in ("/c/😀", "/c/b", "/d", "/d/b")] == [2, 6, 7, 3]


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
ALIAS_TOWER = "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(300))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a: 1\nb: 2\na: 3", "a.yaml:3: duplicate key `a`"),
        ("a: &a [*a]", "for recursion use `$ref`"),
        ("a: .inf", "not a number"),
        ("? [a]\n: 1", "a key must be text"),
        ("<<: 1", "can only merge mappings"),
        ("a: [1\nb: 2", "a.yaml:2: invalid YAML"),
        ("a: \x00", "invalid YAML"),
        (ALIAS_BOMB, "with aliases expanded"),
        (ALIAS_TOWER, "nest deeper"),
        ("[" * 250, "nest deeper"),
        ("[" * 100_000, "nest"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_yaml(text, complaint):
    with pytest.raises(SchemalintError) as raised:
        read_yaml(text, "a.yaml")
    assert complaint in str(raised.value)
