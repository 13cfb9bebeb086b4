import json
import textwrap

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from schemalint.languages.editing.patch import Declined
from schemalint.lint.fixes.document import repaired
from schemalint.project import Project
from schemalint.schema.repair import AddMember, MakeNullable, MoveField
from schemalint.tree.memory import MemoryTree

A, B = "/properties/a", "/properties/b"


def read(path, text):
    project = Project(MemoryTree({path: text}))
    return project, project.find(path)


def edited(path, text, repair):
    project, schema = read(path, text)
    for edit in sorted(project.patch(schema, repair).edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    assert json.dumps(read(path, text)[1].document) == json.dumps(repaired(schema.document, repair))
    return text


def check(path, before, repair, after):
    assert edited(path, textwrap.dedent(before), repair) == textwrap.dedent(after)


def test_a_json_field_moves_with_its_comments():
    before = """\
        {"properties": {
          // about a
          "a": {}, // beside a
          /* about
             b */
          "b": {"title": "//"} // beside b
        }}"""
    after = """\
        {"properties": {
          /* about
             b */
          "b": {"title": "//"}, // beside b
          // about a
          "a": {} // beside a
        }}"""
    check("s.json", before, MoveField(B, A), after)


def test_a_yaml_field_moves_with_its_comments_and_blank_line():
    before = """\
        properties:
          # about a
          a:
            description: |
              # not a comment

          # about b
          b:  # beside b
            type: string
            # under b
        required:
        - a  # always"""
    after = """\
        properties:
          # about b
          b:  # beside b
            type: string
            # under b

          # about a
          a:
            description: |
              # not a comment
        required:
        - a  # always
        - b"""
    check("s.yaml", before, MoveField(B, A, make_required=True), after)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("s.json", '{"enum":["a","b"]}', '{"enum":["a","b","other"]}'),
        ("s.json", '{"enum": [\n\t"a" // one\n]}', '{"enum": [\n\t"a", // one\n\t"other"\n]}'),
        ("s.json", '{"enum": [\n  "a",\n]}', '{"enum": [\n  "a",\n  "other",\n]}'),
        ("s.yaml", "enum: ['a', 'b']", "enum: ['a', 'b', 'other']"),
        ("s.yaml", "enum: &labels\n  - é\n", "enum: &labels\n  - é\n  - other\n"),
        ("s.yaml", "oneOf:\n- const: a\n  title: A\n", "oneOf:\n- const: a\n  title: A\n- {const: other}\n"),
    ],
)
def test_a_member_is_written_like_its_neighbours(path, before, after):
    check(path, before, AddMember("", "other"), after)


def test_null_is_quoted_in_yaml_and_comments_survive_a_union():
    before = "properties:\n  a:\n    type: string  # one\n    title: A\n    maxLength: 9  # two\n"
    check("s.yaml", before, MakeNullable(A), before.replace("string", '[string, "null"]'))
    union = (
        'properties:\n  a:\n    anyOf: [{type: string, maxLength: 9}, {type: "null"}]  # one\n    title: A\n    # two\n'
    )
    check("s.yaml", before, MakeNullable(A, "any-of"), union)


@pytest.mark.parametrize("pointer", [A, B, "/properties/c"])
def test_a_schema_shared_through_an_anchor_is_not_made_nullable(pointer):
    with pytest.raises(Declined, match="anchor"):
        edited("s.yaml", "properties:\n  a: &text {type: string}\n  b: *text\n  c: {<<: *text}", MakeNullable(pointer))


FIELDS = st.sampled_from(
    [
        {"type": "string"},
        {"description": "ü: #1,\n// two", "type": ["string", "integer"], "title": "no", "minLength": 1, "maxLength": 2},
        {"anyOf": [{"type": "string"}, {"type": "number"}]},
        {"$ref": "#/properties/kind"},
    ]
)
LAYOUTS = st.sampled_from(
    [
        ("s.json", json.dumps),
        ("s.json", lambda value: json.dumps(value, separators=(",", ":"))),
        ("s.json", lambda value: json.dumps(value, indent="\t").replace("\n", " // note, }\n")),
        ("s.json", lambda value: json.dumps(value, indent=2, separators=("\n,", ": "))),
        ("s.json", lambda value: json.dumps(value, separators=(" /* note */, ", ": "))),
        ("s.yaml", lambda value: json.dumps(value, indent=2).replace("\n", " # note\n")),
        *(
            ("s.yaml", lambda value, flow=flow: yaml.dump(value, sort_keys=False, default_flow_style=flow))
            for flow in (True, False, None)
        ),
    ]
)
REPAIRS = st.sampled_from(
    [
        MoveField("/properties/kind", A),
        MoveField(B, A, make_required=True),
        AddMember("/properties/kind", "other"),
        *(MakeNullable(B, spelling) for spelling in ("type-list", "any-of", "nullable")),
    ]
)
EXTRAS = st.sampled_from([{}, {"required": []}, {"required": ["a"], "propertyOrdering": ["a", "b", "kind"]}])


@settings(max_examples=400)
@given(FIELDS, FIELDS, EXTRAS, LAYOUTS, REPAIRS)
def test_an_edit_of_the_text_is_the_edit_of_the_value(a, b, extras, layout, repair):
    path, write = layout
    document = {"type": "object", "properties": {"a": a, "b": b, "kind": {"enum": ["x", "y"]}}, **extras}
    text = write(json.loads(json.dumps(document)))
    try:
        assert edited(path, text, repair).count("note") == text.count("note")
    except Declined as declined:
        assert "note" in text
        assert "comment" in str(declined)
