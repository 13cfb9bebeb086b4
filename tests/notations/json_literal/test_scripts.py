import pytest

from schemalint.languages.editing.patch import Declined
from schemalint.schema.repair import AddMember, MakeNullable, MoveField

SEND = """
import { generateObject, jsonSchema } from "ai";
import { openai } from "@ai-sdk/openai";
export const judge = (prompt) => generateObject({ model: openai("gpt-5"), schema: jsonSchema(Ruling), prompt });
"""
LITERAL = """
const Ruling = {
  type: "object",
  properties: {
    approved: { type: "boolean" }, // The answer.
    reasoning: { type: "string" },
  },
  required: ["approved", "reasoning"],
  additionalProperties: false,
};
"""
TYPEBOX = """
import { Type } from "@sinclair/typebox";
const Ruling = Type.Object({
    approved: Type.Boolean(), // The answer.
    reasoning: Type.String(),
}, { additionalProperties: false });
"""
GEMINI = 'import { Type } from "@google/genai";' + LITERAL.replace('"object"', "Type.OBJECT").replace(
    '"boolean"', "Type.BOOLEAN"
).replace('"string"', "Type.STRING")
NOTATIONS = pytest.mark.parametrize("code", [LITERAL, TYPEBOX, GEMINI], ids=["literal", "typebox", "gemini"])


@NOTATIONS
def test_is_listed_shown_checked_and_fixed(workspace, code):
    workspace.write("a.ts", code + SEND)
    (listed,) = workspace.report("list", ".")["schemas"]
    assert (listed["id"], listed["fields"]) == ("a.ts::Ruling", ["approved", "reasoning"])
    assert workspace.run("show", "a.ts::Ruling").json["properties"]["approved"] == {"type": "boolean"}
    (finding,) = workspace.report("check", ".")["findings"]
    assert (finding["rule"], finding["field"]) == ("conclusion-before-evidence", "approved")
    assert "approved:" in workspace.read("a.ts").split("\n")[finding["line"] - 1]
    assert workspace.run("check", ".", "--fix").code == 0
    lines = workspace.read("a.ts").split("\n")
    assert lines[finding["line"] - 1].startswith("    reasoning:") and lines[finding["line"]].endswith("The answer.")


@NOTATIONS
def test_is_compared_and_released(workspace, code):
    workspace.write("a.ts", code + SEND)
    assert workspace.run("release", ".").code == 0
    workspace.commit()
    workspace.write("a.ts", (code + SEND).replace("approved", "granted"))
    (schema,) = workspace.report("diff")["schemas"]
    assert "granted" in str(schema["changes"])
    assert any("Ruling" in str(path) for path in (workspace.root / "contracts").rglob("*"))


def test_what_is_computed_is_marked_and_the_rest_is_read(scripts):
    code = """
        const build = (more) => ({ type: "object", properties: { ...more, n: { type: "integer", maximum: limit() } } });
        llm.withStructuredOutput(build(load()));
    """
    (schema,) = scripts(code).discover().schemas
    assert schema.document == {"type": "object", "properties": {"n": {"type": "integer"}}}
    assert schema.unknown_shapes == {"", "/properties/n"}


def test_a_literal_that_holds_itself_ends(scripts):
    code = 'const S = { type: "object", properties: { get next() { return S } } }; llm.withStructuredOutput(S)'
    assert scripts(code).discover().schemas[0].unknown_shapes == {"/properties/next"}


def repaired(scripts, code, repair):
    project = scripts(others={"b.ts": code})
    for edit in sorted(project.patch(project.find("b.ts::S"), repair).edits, reverse=True):
        code = code[: edit.start] + edit.text + code[edit.end :]
    return code


OBJECT = "const S = {{ type: 'object', properties: {{ {} }} }}"
BOX = "import {{ Type }} from 'typebox'; const S = Type.Object({{ {} }})"
A, B = "/properties/a", "/properties/b"


@pytest.mark.parametrize(
    ("frame", "before", "repair", "after"),
    [
        (OBJECT, "a: { enum: ['é'] }", AddMember(A, "other"), "a: { enum: ['é', 'other'] }"),
        (OBJECT, "a: { type: 'string' }", MakeNullable(A), "a: { type: ['string', 'null'] }"),
        (OBJECT, "a: { type: 'string' }", MakeNullable(A, "nullable"), "a: { type: 'string', nullable: true }"),
        (OBJECT, "a: { enum: ['x'] }", MakeNullable(A), "a: { anyOf: [{ enum: ['x'] }, { type: 'null' }] }"),
        (BOX, "a: Type.String()", MakeNullable(A), "a: Type.Union([Type.String(), Type.Null()])"),
        (
            BOX,
            "a: Type.Union([Type.Literal('x'), Type.Literal('y')])",
            AddMember(A, "other"),
            "a: Type.Union([Type.Literal('x'), Type.Literal('y'), Type.Literal('other')])",
        ),
        (BOX, "a: Type.Null(), b: Type.Optional(Type.Any())", MoveField(B, A, True), "b: Type.Any(), a: Type.Null()"),
    ],
)
def test_each_repair_is_spelt_as_the_source_is(scripts, frame, before, repair, after):
    assert repaired(scripts, frame.format(before), repair) == frame.format(after)


def test_a_field_is_not_moved_over_a_spread(scripts):
    with pytest.raises(Declined, match="spread"):
        repaired(scripts, OBJECT.format("a: {}, ...more, b: {}"), MoveField(B, A))
