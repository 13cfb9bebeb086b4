"""The composite action's steps, run by bash as a runner would run them, and the CI examples."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.samples import REASON_FIRST, VERDICT_FIRST
from tests.team import NEGATED, write_package

CHECKOUT = Path(__file__).parents[2]
ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())


def run_step(name, **variables):
    [step] = (step for step in ACTION["runs"]["steps"] if step.get("name", "").startswith(name))
    environment = os.environ | dict.fromkeys(step["env"], "") | variables
    return subprocess.run(["bash", "-e", "-c", step["run"]], env=environment, capture_output=True, text=True)


def test_the_review_step_annotates_summarises_and_fails(workspace, tmp_path):
    workspace.write("a.json", REASON_FIRST)
    base = workspace.commit()
    workspace.write("a.json", VERDICT_FIRST)
    workspace.commit()
    (tmp_path / "schemalint").symlink_to(sys.prefix)
    variables = {
        "AGAINST": base,
        "TARGETS": "openai,anthropic",
        "SARIF": "my $(report).sarif",
    }
    variables |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    done = run_step("Review", **variables)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("::warning title=schemalint (conclusion-before-evidence),file=a.json,line=4,")
    assert "Contract changes" in (tmp_path / "summary").read_text()
    assert "fields-reordered" in workspace.read("my $(report).sarif")


@pytest.mark.parametrize(("system", "scripts"), [("Linux", "bin"), ("Windows", "Scripts")])
@pytest.mark.parametrize(("step", "runs"), [("Install", 2), ("Review", 1)])
def test_each_step_finds_its_programs_and_pythons_library(workspace, system, scripts, step, runs):
    for program in ("tools/bin/python", f"schemalint/{scripts}/python", f"schemalint/{scripts}/schemalint"):
        workspace.write(program, '#!/bin/sh\necho "${LD_LIBRARY_PATH%%:*}"\n').chmod(0o755)
    root = workspace.root
    done = run_step(step, PYTHON=f"{root}/tools/bin/python", RUNNER_TEMP=str(root), RUNNER_OS=system)
    assert (done.returncode, done.stdout.splitlines()) == (0, [f"{root}/tools/lib"] * runs)


def test_a_teams_rules_are_installed_and_run(workspace, tmp_path):
    root = write_package(workspace.root)
    workspace.write("tools/bin/python", "#!/bin/sh\n").chmod(0o755)
    workspace.write("schemalint/bin/python", '#!/bin/sh\nprintf "%s\\n" "$@"\n').chmod(0o755)
    variables = {"PYTHON": f"{root}/tools/bin/python", "RUNNER_TEMP": str(root), "GITHUB_ACTION_PATH": "action"}
    done = run_step("Install", PACKAGES="acme @ file:///acme\n\n./my rules\n", **variables)
    assert done.stdout.splitlines()[-3:] == ["action", "acme @ file:///acme", "./my rules"]

    workspace.write("a.json", NEGATED)
    (tmp_path / "schemalint").symlink_to(sys.prefix)
    variables = {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    assert "(negated-flag)" in run_step("Review", AGAINST=workspace.commit(), RULES="acme_rules", **variables).stdout


def test_the_commit_that_a_forced_push_replaced_is_fetched(workspace, monkeypatch):
    workspace.commit("first")
    replaced = workspace.commit("replaced")
    workspace.git("commit", "-q", "--amend", "--allow-empty", "-m", "forced")
    workspace.git("clone", "-q", f"file://{workspace.root}", "../clone")
    monkeypatch.chdir("../clone")
    assert run_step("Fetch", BEFORE=replaced).returncode == 0
    assert workspace.git("log", "-1", "--format=%s", replaced) == "replaced"


def test_no_example_uses_an_action_on_a_retired_node(workspace):
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "upload-sarif": 4}
    texts = [(CHECKOUT / path).read_text() for path in ("action.yml", "fixtures/ci/github-workflow.yml", "docs/ci.md")]
    used = re.findall(r"/([\w-]+)@v(\d+)", "".join([*texts, workspace.run("init").out]))
    assert {name for name, _ in used} == set(first_on_node_24)
    assert [(name, major) for name, major in used if int(major) < first_on_node_24[name]] == []


def test_the_gitlab_job_also_reports_on_the_target_branch(workspace):
    workspace.write(".gitlab-ci.yml", "")
    workspace.write("a.schema.json", '{"type": "object", "properties": {"a": {"type": "string"}}}')
    for text in ((CHECKOUT / "fixtures/ci/gitlab-ci.yml").read_text(), workspace.report("init")["snippets"][1]["text"]):
        assert {"if": "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"} in yaml.safe_load(text)["schemalint"]["rules"]
