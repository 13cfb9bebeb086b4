"""Recorded outputs are held to a script's schema, in notations other than Zod too."""

import pytest

BOX = "Type.Object({ n: Type.Integer({ minimum: 0 }) })"
LITERAL = '{ type: "object", properties: { n: { type: "integer", minimum: 0 } }, required: ["n"] }'


@pytest.mark.parametrize("schema", [BOX, LITERAL], ids=["typebox", "literal"])
def test_outputs(workspace, schema):
    workspace.write("a.ts", f'import {{ Type }} from "@sinclair/typebox";\nexport const Count = {schema};\n')
    workspace.write("outputs.jsonl", '{"n": 1}\n{"n": -1}\n{}\n')
    assert "1 of 3 outputs valid" in workspace.run("verify", "a.ts::Count", "--outputs", "outputs.jsonl").out
