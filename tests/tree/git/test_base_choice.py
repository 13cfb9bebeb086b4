"""The base in clones, pushes and pull requests, set up as git, pre-commit and the CI services do."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.diff.shapes import INTEGER, STRING, record

BEFORE, BROKEN = record(name=STRING, age=INTEGER), record(name=STRING)


@pytest.fixture
def repo(workspace):
    workspace.write("person.json", BEFORE)
    workspace.write("place.json", record(city=STRING, code=INTEGER))
    workspace.commit()
    workspace.git("clone", "-q", "--bare", ".", "../origin.git")
    workspace.git("remote", "add", "origin", str(workspace.root.parent / "origin.git"))
    workspace.git("fetch", "-q")
    return workspace


def change(repo, path="person.json", document=BROKEN, branch=None):
    if branch:
        repo.git("switch", "-qc", branch)
    repo.write(path, document)
    return repo.commit()


def judged(repo, *arguments):
    run = repo.run("diff", *arguments, "--format", "json")
    return run.code, [schema["id"] for schema in run.json["schemas"] if schema["status"] != "unchanged"]


def clone(repo, monkeypatch, *options, source="origin.git"):
    repo.git("clone", "-q", *options, f"file://{repo.root.parent / source}", "../clone")
    monkeypatch.chdir("../clone")


def github(repo, monkeypatch, name, **event):
    monkeypatch.setenv("GITHUB_EVENT_NAME", name)
    file = repo.write("../event", {"repository": {"default_branch": "main"}, **event})
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(file))


@pytest.fixture(params=["github", "gitlab"])
def pushed(request, repo, monkeypatch):
    def announce(branch, before):
        if request.param == "github":
            github(repo, monkeypatch, "push", ref=f"refs/heads/{branch}", before=before)
            return
        for name, value in {"DEFAULT_BRANCH": "main", "COMMIT_BRANCH": branch, "COMMIT_BEFORE_SHA": before}.items():
            monkeypatch.setenv(f"CI_{name}", value)

    return announce


@pytest.mark.parametrize("source", ["origin.git", "project"])
@pytest.mark.parametrize("option", ["--depth=1", "--single-branch"])
def test_a_partial_clone_of_a_branch_is_an_error_whose_cure_works(repo, monkeypatch, option, source):
    change(repo, branch="feature")
    repo.git("push", "-q", "origin", "feature")
    clone(repo, monkeypatch, option, "--branch=feature", source=source)
    run = repo.run("diff", "--format", "json")
    assert run.code == 2
    assert judged(repo, "--against", "HEAD") == (0, [])
    subprocess.run(re.search("run `(.*?)`", run.json["errors"][0]["message"])[1], shell=True, check=True)
    if "set-head" in run.out:
        repo.git("remote", "set-head", "origin", "main")
    assert judged(repo) == (1, ["person.json"])


def test_a_shallow_clone_of_the_default_branch_judges_what_is_uncommitted(repo, monkeypatch):
    clone(repo, monkeypatch, "--depth=1")
    assert judged(repo) == (0, [])
    Path("person.json").write_text(json.dumps(BROKEN))
    assert judged(repo) == (1, ["person.json"])


def test_a_fetch_of_one_branch_is_an_error(repo, monkeypatch):
    change(repo, branch="feature")
    repo.git("init", "-q", "../fetched")
    monkeypatch.chdir("../fetched")
    repo.git("fetch", "-q", str(repo.root), "feature")
    repo.git("switch", "-q", "--detach", "FETCH_HEAD")
    assert "cannot tell the default branch" in repo.run("diff").err


def test_a_default_branch_of_another_name(workspace):
    workspace.git("init", "-q", "-b", "stable")
    change(workspace, document=BEFORE)
    assert judged(workspace) == (0, [])
    change(workspace, branch="feature")
    assert workspace.run("diff").code == 2
    workspace.git("config", "init.defaultBranch", "stable")
    assert judged(workspace) == (1, ["person.json"])


def test_a_remote_of_another_name(repo, monkeypatch):
    change(repo, branch="feature")
    repo.git("push", "-q", "origin", "feature")
    clone(repo, monkeypatch, "--origin=upstream", "--branch=feature")
    assert judged(repo) == (1, ["person.json"])


def test_a_merged_results_pipeline_is_not_blamed_for_its_target(repo, monkeypatch):
    fork = repo.git("rev-parse", "HEAD")
    change(repo, "new.json", branch="feature")
    repo.git("switch", "-q", "main")
    target = change(repo)
    repo.git("switch", "-q", "--detach")
    repo.git("merge", "-q", "--no-edit", "feature")
    monkeypatch.setenv("CI_MERGE_REQUEST_DIFF_BASE_SHA", fork)
    monkeypatch.setenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", target)
    assert judged(repo) == (0, ["new.json"])


def test_a_second_push_does_not_turn_a_branch_green(repo, pushed):
    pushed("feature", change(repo, branch="feature"))
    repo.commit()
    assert judged(repo) == (1, ["person.json"])


def test_a_push_is_not_blamed_for_what_it_merged_in(repo, pushed):
    pushed("feature", change(repo, "new.json", branch="feature"))
    repo.git("switch", "-q", "main")
    change(repo)
    repo.git("push", "-q", "origin", "main")
    repo.git("switch", "-q", "feature")
    repo.git("merge", "-q", "--no-edit", "main")
    assert judged(repo) == (0, ["new.json"])


def test_a_push_to_the_branch_that_against_names(repo, pushed):
    pushed("develop", repo.git("rev-parse", "HEAD"))
    change(repo, branch="develop")
    repo.git("push", "-q", "origin", "develop")
    assert judged(repo, "--against", "origin/develop") == (1, ["person.json"])


def test_a_forced_push_is_compared_with_what_it_replaced(repo, pushed, monkeypatch):
    replaced = change(repo, "new.json")
    repo.git("push", "-q", "origin", "main")
    repo.git("reset", "-q", "--hard", "HEAD^")
    repo.git("push", "-qf", "origin", "main")
    clone(repo, monkeypatch)
    pushed("main", replaced)
    run = repo.run("diff", "--format", "json")
    assert (run.code, f"git fetch origin {replaced}" in run.out) == (2, True)
    repo.git("fetch", "-q", "origin", replaced)
    assert judged(repo) == (1, ["new.json"])


@pytest.mark.parametrize("arguments", [[], ["--against", "origin/main"]])
def test_a_checkout_without_the_pull_request_is_an_error(repo, monkeypatch, arguments):
    commits = {"base": {"sha": repo.git("rev-parse", "HEAD")}, "head": {"sha": change(repo, branch="feature")}}
    github(repo, monkeypatch, "pull_request_target", pull_request=commits)
    monkeypatch.setenv("GITHUB_BASE_REF", "main")
    assert judged(repo, *arguments) == (1, ["person.json"])
    repo.git("switch", "-q", "main")
    run = repo.run("diff", *arguments)
    assert (run.code, "pull_request_target" in run.err) == (2, True)


def test_the_pre_push_hook_judges_a_whole_branch_and_a_push_to_the_default_one(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    entry = f"'{sys.executable}' -m schemalint diff --hook --staged"
    hook = {"id": "diff", "name": "diff", "entry": entry, "language": "system", "always_run": True}
    change(repo, ".pre-commit-config.yaml", {"repos": [{"repo": "local", "hooks": [hook | {"pass_filenames": False}]}]})
    subprocess.run([sys.executable, "-m", "pre_commit", "install", "-t", "pre-push"], check=True, capture_output=True)

    def push(*arguments):
        done = subprocess.run(["git", "push", "origin", *arguments], capture_output=True, text=True)
        return done.returncode, "field-removed" in done.stdout

    change(repo, branch="feature")
    assert push("--no-verify", "feature") == (0, False)
    repo.commit()
    assert push("feature") == push("feature:main") == (1, True)
    assert push("main") == (0, False)
