import tomllib

import pytest
import yaml

from tests.samples import VERDICT_FIRST


def contents(workspace):
    return {file.name: file.read_bytes() for file in workspace.root.iterdir()}


def test_after_init_check_passes_and_a_second_run_changes_nothing(workspace):
    before = b"# ours\r\n[project]\r\nname = 'app'   # spaced"
    workspace.write("pyproject.toml", before)
    workspace.write("review.json", VERDICT_FIRST)
    assert workspace.run("init", "--target", "openai").code == 0
    written = contents(workspace)
    assert written["pyproject.toml"].startswith(before + b"\r\n\r\n[tool.schemalint]\r\n")
    assert tomllib.loads(workspace.read("pyproject.toml"))["tool"]["schemalint"] == {
        "diff": {"fail-on": "harm"},
        "version": 1,
        "targets": ["openai"],
    }
    assert workspace.run("check").code == 0
    assert workspace.run("init").code == 0
    assert contents(workspace) == written


def test_a_pyproject_that_cannot_take_a_table_is_left_alone(workspace):
    workspace.write("pyproject.toml", "tool = { ruff = {} }\n")
    assert workspace.report("init")["config"] == {"path": "schemalint.toml", "written": True}
    assert workspace.read("pyproject.toml") == "tool = { ruff = {} }\n"


def test_a_misspelt_target_writes_nothing(workspace):
    assert workspace.run("init", "--target", "opnai").code == 2
    assert contents(workspace) == {}


@pytest.mark.parametrize(
    ("present", "offered"), [("README", ".github/workflows/schemalint.yml"), (".gitlab-ci.yml",) * 2]
)
def test_snippets_suit_the_host_and_are_yaml(workspace, present, offered):
    workspace.write(present, "")
    workspace.write("review.json", VERDICT_FIRST)
    snippets = {snippet["file"]: yaml.safe_load(snippet["text"]) for snippet in workspace.report("init")["snippets"]}
    assert list(snippets) == [".pre-commit-config.yaml", offered]
    hooks = snippets[".pre-commit-config.yaml"]["repos"][0]["hooks"]
    assert [hook["id"] for hook in hooks] == ["schemalint", "schemalint-diff"]
