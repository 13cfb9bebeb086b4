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
