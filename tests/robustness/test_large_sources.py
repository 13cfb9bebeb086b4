"""Schemas that are far longer, deeper or wider than people write."""

import pytest

from schemalint.schema import Outline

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
    assert all(node.branches is nodes[0].branches for node in nodes)
    assert nodes[0].branches == [nodes[-1]]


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
