"""Schemas that are far longer, deeper or wider than people write."""

import os

import pytest

from schemalint.limits import MAX_FILE_BYTES
from schemalint.schema import Outline, referee

MODEL = "# schemalint: output\nclass Answer(BaseModel):\n    value: {}\n"


def write_model(workspace, definitions, annotation):
    workspace.write("m.py", "\n".join(["from pydantic import BaseModel", *definitions, MODEL.format(annotation)]))


def test_aliases_that_double_at_each_step_are_one_unchecked_node(workspace):
    write_model(workspace, ["T0 = str", *(f"T{n + 1} = tuple[T{n}, T{n}]" for n in range(18))], "T18")
    unchecked = workspace.report("check")["unchecked"]
    assert [(gap["pointer"], gap["reason"]) for gap in unchecked] == [("/properties/value", "the type is too large")]


def test_a_chain_of_classes_too_long_for_pydantic_says_so(workspace):
    chain = (f"class C{n + 1}(BaseModel):\n    inner: C{n}" for n in range(600))
    write_model(workspace, ["C0 = str", *chain], "C600")
    assert "nested too deeply" in workspace.run("list").out


def test_a_chain_of_references_is_walked_once():
    definitions = {f"d{n}": {"$ref": f"#/$defs/d{n + 1}"} for n in range(3000)} | {"d3000": {"type": "string"}}
    nodes = list(Outline({"$ref": "#/$defs/d0", "$defs": definitions}).nodes.values())
    assert all(node.branches is nodes[0].branches for node in nodes[:-1])
    assert nodes[0].branches == nodes[-1].branches == [nodes[-1]]


def test_a_yaml_integer_that_cannot_be_printed_is_refused(workspace):
    workspace.write("s.yaml", "type: integer\nmaximum: 0x" + "f" * 5000)
    (error,) = workspace.report("check", "s.yaml")["errors"]
    assert "4300 digits" in error["message"]


@pytest.mark.parametrize(("path", "found"), [("ask.ts", 1), ("bundle.js", 0)])
def test_one_long_line_does_not_make_typescript_a_bundle(workspace, path, found):
    workspace.write(
        path,
        f"""
        import {{ z }} from "zod";
        import {{ generateObject }} from "ai";
        const prompt = "{"word " * 3000}";
        export const ask = () => generateObject({{ model, prompt, schema: z.object({{ text: z.string() }}) }});
        """,
    )
    assert len(workspace.report("list")["schemas"]) == found


@pytest.mark.parametrize(("start", "errors"), [('{"type": "object", "properties": {', 1), ('{"rows": [', 0)])
def test_in_a_folder_a_schema_over_the_size_limit_is_refused_and_data_is_passed_over(workspace, start, errors):
    workspace.write("small.json", {"type": "object", "properties": {"summary": {"type": "string"}}})
    os.truncate(workspace.write("large.json", start), MAX_FILE_BYTES + 1)
    assert [error["path"] for error in workspace.report("list")["errors"]] == ["large.json"] * errors


def test_a_lone_surrogate_in_a_reference_to_a_file(workspace):
    workspace.write("s.json", {"type": "object", "properties": {"a": {"$ref": "t.json#/$defs/\ud800"}}})
    workspace.write("t.json", {"$defs": {"\ud800": {"type": "string"}}})
    assert [schema["id"] for schema in workspace.report("list", "s.json")["schemas"]] == ["s.json"]


def test_the_referee_gives_up_on_a_fan_of_references_in_full_only_once(monkeypatch):
    monkeypatch.setattr(referee, "MAX_REFERENCES_FOLLOWED", 5_000)
    fan = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(20)} | {"d20": {"pattern": "a"}}
    leaves = []
    judge = referee.Referee({"$ref": "#/$defs/d0", "$defs": fan}, matches=lambda *given: not leaves.append(given))
    assert judge.accepts("a") is None
    first = len(leaves)
    assert judge.accepts("a") is None
    assert len(leaves) - first < first / 4
    assert judge.accepts("a", "/$defs/d18") is True


def test_a_huge_python_literal_is_refused(workspace):
    source = f"from pydantic import BaseModel, Field\nclass A(BaseModel):\n    x: int = Field(le=0x{'f' * 4000})\n"
    workspace.write("a.py", source)
    (error,) = workspace.report("check", "a.py")["errors"]
    assert (error["path"], "4300 digits" in error["message"]) == ("a.py", True)
