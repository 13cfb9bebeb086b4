import pytest

SOURCES = {
    "m.py": "from pydantic import BaseModel\n# schemalint: output {}\nclass Note(BaseModel):\n    text: str\n",
    "m.ts": 'import {{ z }} from "zod";\n/* schemalint: output {}*/\nconst Note = z.object({{ text: z.string() }});\n',
}


@pytest.mark.parametrize("path", SOURCES)
@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("target=opnai", "unknown target `opnai`; did you mean `openai`?"),
        ("target=openai via=instuctor", "unknown SDK `instuctor`; did you mean `instructor`?"),
        ("targt=openai", "unknown setting `targt`; did you mean `target`?"),
        ("target = openai", "write `target=NAME`"),
        ('target="openai"', "write `target=NAME`"),
        ("target=openai,gemini", "takes one name"),
        ("target=openai target=gemini", "takes one name"),
    ],
)
def test_a_wrong_setting_in_a_marker_is_an_error_at_its_line(workspace, path, settings, complaint):
    workspace.write(path, SOURCES[path].format(settings))
    run = workspace.run("check")
    assert run.code == 2
    assert f"{path}:2: in the `schemalint: output` comment" in run.out + run.err
    assert complaint in run.out + run.err


@pytest.mark.parametrize("path", SOURCES)
@pytest.mark.parametrize("settings", ["", "target=openai", "target=openai, via=openai", "via=none as the wiki says"])
def test_a_right_marker_passes(workspace, path, settings):
    workspace.write(path, SOURCES[path].format(settings))
    assert workspace.report("check")["errors"] == []


@pytest.mark.parametrize(("key", "name"), [("target", "opnai"), ("via", "opnai")])
def test_a_misspelt_name_for_a_configured_call(workspace, key, name):
    workspace.write("m.py", SOURCES["m.py"].format(""))
    workspace.write("schemalint.toml", f'[[discovery.calls]]\ncallee = "ask"\nposition = 0\n{key} = "{name}"\n')
    run = workspace.run("check")
    assert (run.code, "schemalint.toml" in run.err, "did you mean `openai`?" in run.err) == (2, True, True)
