import pytest


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("type: object\nproperties:\n\ta: {}\n", "indent with spaces"),
        ("type: object\nproperties:\n  a:\xa0{}\n  b: {}\n", "no-break space"),
    ],
)
def test_a_yaml_error_names_what_the_editor_hides(workspace, text, cure):
    workspace.write("s.yaml", text.encode())
    (error,) = workspace.report("check", "s.yaml")["errors"]
    assert cure in error["message"]


def test_an_undecodable_script_is_an_error_only_if_a_call_needs_it(workspace):
    workspace.write(
        "call.ts", 'import { generateObject } from "ai"; import S from "./schema"; generateObject({ schema: S })'
    )
    workspace.write("schema.ts", '// café\nimport { z } from "zod";\n'.encode("latin-1"))
    workspace.write("menu.ts", "// café\n".encode("latin-1"))
    assert [error["path"] for error in workspace.report("check")["errors"]] == ["schema.ts"]
