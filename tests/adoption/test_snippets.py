import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from pre_commit.clientlib import load_config

from tests.samples import REASON_FIRST, VERDICT_FIRST

COMMIT = "1234567890" * 4
HOOKS, JOB = ".pre-commit-config.yaml", ".github/workflows/schemalint.yml"


@pytest.fixture
def installed_from(tmp_path, monkeypatch):
    """Put an installer's record ahead of the real one."""

    def record(url=None, **details):
        folder = tmp_path / "site" / "llm_schemalint-1.dist-info"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "METADATA").write_text("Name: llm-schemalint\nVersion: 1\n")
        if url:
            (folder / "direct_url.json").write_text(json.dumps({"url": url, **details}))
        monkeypatch.syspath_prepend(folder.parent)

    return record


def printed(workspace):
    texts = {snippet["file"]: snippet["text"] for snippet in workspace.report("init")["snippets"]}
    return load_config(workspace.write("../hooks.yaml", texts[HOOKS]))["repos"][0], yaml.safe_load(texts.get(JOB, ""))


def commands(job):
    return [step["run"].strip() for step in job["jobs"]["schemalint"]["steps"] if "run" in step]


@pytest.mark.parametrize("secret", ["", "token@", "me:token@"])
def test_a_git_url_is_pinned_without_its_credentials(workspace, installed_from, secret):
    workspace.write("a.json", REASON_FIRST)
    installed_from(f"https://{secret}git.example/lint.git", vcs_info={"commit_id": COMMIT})
    hooks, job = printed(workspace)
    assert (hooks["repo"], hooks["rev"]) == ("https://git.example/lint.git", COMMIT)
    assert commands(job)[0] == f"pip install git+https://git.example/lint.git@{COMMIT}"


def test_a_checkout_gives_its_remote_once_its_commit_is_pushed(workspace, installed_from):
    workspace.write("a.json", REASON_FIRST)
    commit = workspace.commit()
    workspace.git("remote", "add", "origin", "git@git.example:team/lint.git")
    installed_from(workspace.root.as_uri(), dir_info={"editable": True})
    assert [printed(workspace)[0][key] for key in ("repo", "rev")] == [workspace.root.as_uri(), commit]
    assert "path on this machine" in workspace.run("init").out
    workspace.git("update-ref", "refs/remotes/origin/main", commit)
    assert printed(workspace)[0]["repo"] == "ssh://git@git.example/team/lint.git"


def test_a_wheel_is_installed_by_local_hooks(workspace, installed_from):
    workspace.write("a.json", REASON_FIRST)
    installed_from(wheel := "https://files.example/llm_schemalint-1-py3-none-any.whl", archive_info={})
    hooks, job = printed(workspace)
    assert [hook["additional_dependencies"] for hook in hooks["hooks"]] == [[wheel], [wheel]]
    assert commands(job)[0] == f"pip install {wheel}"


@pytest.mark.parametrize("files", [{}, {"a.json": REASON_FIRST, "b.schema.json": "{"}])
def test_no_job_is_given_that_would_exit_2(workspace, files):
    for path, content in files.items():
        workspace.write(path, content)
    workspace.commit()
    assert workspace.run("review").code == 2
    assert printed(workspace)[1] is None
    assert "No CI job is given" in workspace.run("init").out


def test_the_snippets_of_a_subfolder_work_from_the_top(workspace, installed_from, monkeypatch):
    installed_from()
    workspace.write("other/broken.schema.json", "{")
    workspace.write("my api/schemalint.toml", "")
    workspace.write("my api/a.json", VERDICT_FIRST)
    workspace.commit()
    monkeypatch.chdir("my api")
    _, job = printed(workspace)
    monkeypatch.chdir(workspace.root)
    workspace.commit()
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(workspace.root.parent / "home"))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(workspace.root.parent / "summary"))
    hooks = [sys.executable, "-m", "pre_commit", "run", "--all-files", "--config", "../hooks.yaml"]
    assert subprocess.run(commands(job)[1], shell=True).returncode == 0
    assert subprocess.run(hooks).returncode == 0
    workspace.write("my api/b.json", VERDICT_FIRST)
    workspace.git("add", "-A")
    assert subprocess.run(hooks).returncode == 1
