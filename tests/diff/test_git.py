"""`diff` on real repositories."""

import json
import os
import sys
from pathlib import Path

import pytest

from tests.diff.shapes import INTEGER, STRING, record

BEFORE, BROKEN = record(name=STRING, age=INTEGER), record(name=STRING)
MODEL = """
    from pydantic import BaseModel
    from app.base import Base

    class Person(Base):
        name: str

    def ask(client):
        return client.responses.parse(model="gpt-4o", input="", text_format=Person)
"""
BASE = "from pydantic import BaseModel\n\nclass Base(BaseModel):\n    age: int\n"


@pytest.fixture
def repo(workspace):
    workspace.write("person.json", BEFORE)
    workspace.commit()
    return workspace


def outcome(workspace, *arguments):
    run = workspace.run("diff", *arguments, "--format", "json")
    return run.code, {schema["id"]: schema["status"] for schema in run.json["schemas"]}


CHANGED, UNCHANGED = (1, {"person.json": "changed"}), (0, {"person.json": "unchanged"})


def break_on_branch(repo):
    repo.git("switch", "-qc", "feature")
    repo.write("person.json", BROKEN)
    return repo.commit()


def test_the_work_tree_against_head(repo):
    assert outcome(repo) == UNCHANGED
    repo.write("person.json", BROKEN)
    assert outcome(repo) == CHANGED
    assert outcome(repo, "--staged") == UNCHANGED


def test_staged_ignores_the_work_tree(repo):
    repo.write("person.json", BROKEN)
    repo.git("add", "-A")
    repo.write("person.json", BEFORE)
    repo.write("promised.json", BEFORE)
    repo.git("add", "--intent-to-add", "promised.json")
    assert outcome(repo, "--staged") == CHANGED


def test_the_base_is_where_the_branch_left_the_default_branch(repo):
    repo.git("branch", "feature")
    repo.write("person.json", record(name=STRING, age=INTEGER, city=STRING))
    repo.commit()
    repo.git("switch", "-q", "feature")
    assert outcome(repo) == outcome(repo, "--against", "main") == UNCHANGED
    repo.git("commit", "-q", "--allow-empty", "-m", "own")
    repo.git("merge", "--no-commit", "--no-ff", "main")
    assert outcome(repo, "--staged") == UNCHANGED


def test_a_detached_head(repo):
    repo.git("switch", "-q", "--detach", break_on_branch(repo))
    assert outcome(repo) == CHANGED
    assert outcome(repo, "--against", "HEAD") == UNCHANGED


def test_the_first_commit(workspace):
    workspace.git("init", "-q")
    workspace.write("person.json", BEFORE)
    workspace.git("add", "-A")
    assert outcome(workspace, "--staged") == (0, {"person.json": "added"})


def test_a_deleted_schema_is_a_break_even_when_named(repo):
    repo.git("rm", "-q", "person.json")
    assert outcome(repo, "--staged") == outcome(repo, "person.json") == (1, {"person.json": "removed"})
    assert repo.run("diff", "nowhere.json").code == 2


@pytest.mark.parametrize("arguments", [["-a"], ["person.json"]])
@pytest.mark.parametrize("linked", [False, True])
def test_a_hook_judges_the_index_that_git_hands_it(repo, monkeypatch, arguments, linked):
    hook = repo.write(".git/hooks/pre-commit", f"#!/bin/sh\n'{sys.executable}' -m schemalint diff --staged --hook\n")
    hook.chmod(0o755)
    if linked:
        repo.git("worktree", "add", "-q", "../linked")
        monkeypatch.chdir("../linked")
    Path("person.json").write_text(json.dumps(BROKEN))
    with pytest.raises(Exception, match="exit status 1") as blocked:
        repo.git("commit", "-m", "break", *arguments)
    assert "error[field-removed]" in blocked.value.stderr


def test_a_hook_is_silent_when_no_schema_is_involved(repo):
    repo.write("package.json", {"name": "site"})
    repo.git("add", "-A")
    run = repo.run("diff", "--staged", "--hook")
    assert (run.code, run.out, run.err) == (0, "", "")


def test_finding_no_schema_is_not_called_no_change(repo):
    assert repo.run("diff").out.startswith("No schema changed")
    repo.write("models.py", BASE)
    run = repo.run("diff")
    assert (run.code, run.out.startswith("No schema found")) == (0, True)


def test_a_hook_judges_the_range_that_pre_commit_names(repo, monkeypatch):
    broken = break_on_branch(repo)
    repo.git("switch", "-q", "main")
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "main")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", broken)
    assert outcome(repo, "--staged", "--hook") == CHANGED


def test_the_index_of_another_repository_is_not_used(repo, monkeypatch, tmp_path):
    repo.git("init", "-q", str(tmp_path / "other"))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "other/.git"))
    assert outcome(repo, "--staged") == UNCHANGED


@pytest.mark.parametrize("variable", ["GITHUB_BASE_REF", "CI_MERGE_REQUEST_DIFF_BASE_SHA", "CI_COMMIT_BEFORE_SHA"])
def test_the_base_comes_from_the_ci_environment(repo, monkeypatch, variable):
    repo.git("branch", "release")
    repo.write("person.json", BROKEN)
    repo.commit()
    assert outcome(repo) == UNCHANGED
    monkeypatch.setenv(variable, "release" if variable == "GITHUB_BASE_REF" else repo.git("rev-parse", "release"))
    assert outcome(repo) == CHANGED


@pytest.mark.parametrize("before", ["feature", "0" * 40, "1" * 40])
def test_a_push_to_an_unnamed_branch_is_judged_from_the_default_branch(repo, monkeypatch, before):
    pushed = break_on_branch(repo)
    event = repo.write("../event", {"before": pushed if before == "feature" else before})
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(event))
    assert outcome(repo) == CHANGED


def test_a_shallow_clone_names_the_cure(repo, monkeypatch):
    break_on_branch(repo)
    repo.git("clone", "-q", "--depth=1", f"file://{repo.root}", "../shallow")
    monkeypatch.chdir("../shallow")
    for environment, arguments in (({}, ["--against", "origin/main"]), ({"GITHUB_BASE_REF": "main"}, [])):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        run = repo.run("diff", *arguments)
        assert run.code == 2
        assert "fetch-depth: 0" in run.err


@pytest.mark.parametrize("ref", ["--output=written", "-h", "", "^HEAD", "HEAD:person.json", "main..main", "HEAD@{9}"])
def test_a_ref_is_only_ever_a_commit(repo, ref):
    run = repo.run("diff", f"--against={ref}")
    assert run.code == 2
    assert run.err.startswith("error: ")
    assert not (repo.root / "written").exists()


def test_outside_a_repository(workspace):
    assert "--old and --new" in workspace.run("diff").err


def test_a_subfolder_of_a_monorepo(workspace, monkeypatch):
    workspace.write("services/a/schemalint.toml", "")
    for service in "ab":
        workspace.write(f"services/{service}/person.json", BEFORE)
    workspace.commit()
    for service in "ab":
        workspace.write(f"services/{service}/person.json", BROKEN)
    workspace.git("add", "-A")
    for service in "ba":
        monkeypatch.chdir(workspace.root / "services" / service)
        assert outcome(workspace) == outcome(workspace, "--staged") == CHANGED
    workspace.run("release")
    workspace.git("add", "-A")
    monkeypatch.chdir(workspace.root)
    assert [workspace.run("diff", "--staged", "--hook", f"services/{service}").code for service in "ab"] == [0, 1]


def test_a_change_to_a_base_class_in_another_file(workspace):
    workspace.write("app/models.py", MODEL)
    workspace.write("app/base.py", BASE)
    workspace.commit()
    workspace.write("app/base.py", BASE.replace("int", "str"))
    [schema] = workspace.report("diff")["schemas"]
    assert schema["id"] == "app/models.py::Person"
    assert [(one["kind"], one["path"], one["line"]) for one in schema["changes"]] == [
        ("type-changed", "app/base.py", 4)
    ]


def test_a_change_to_a_referenced_file(workspace):
    workspace.write("person.json", record(age={"$ref": ".parts/age.json"}))
    workspace.write(".parts/age.json", INTEGER)
    workspace.commit()
    workspace.write(".parts/age.json", STRING)
    assert workspace.run("diff").code == 1
    workspace.write(".parts/age.json", "{")
    assert workspace.run("diff").code == 2


@pytest.mark.parametrize("broken", ['{"type": "object", "properties": {', ""])
def test_a_side_that_cannot_be_parsed_is_an_error(repo, broken):
    repo.write("person.json", broken)
    assert outcome(repo) == (2, {})
    repo.commit()
    assert outcome(repo) == (0, {})
    repo.write("person.json", BEFORE)
    assert "in the old version" in repo.run("diff").out


def test_files_that_are_not_on_disk_or_not_walked_are_not_removals(repo):
    repo.write("kept/ignored.json", BEFORE)
    repo.write("node_modules/theirs.json", BEFORE)
    repo.write("far/away.json", BEFORE)
    repo.commit()
    repo.write(".gitignore", "ignored.json\n")
    repo.git("sparse-checkout", "set", "kept")
    assert outcome(repo) == (0, {"kept/ignored.json": "unchanged", "person.json": "unchanged"})


def test_links_and_line_ends(repo):
    (repo.root / "alias.json").symlink_to("person.json")
    (repo.root / "loop.json").symlink_to("loop.json")
    repo.commit()
    repo.write("person.json", repo.read("person.json").replace("\n", "\r\n").encode())
    assert outcome(repo) == (0, {"alias.json": "unchanged", "person.json": "unchanged"})
    repo.write("person.json", BROKEN)
    assert outcome(repo) == (1, {"alias.json": "changed", "person.json": "changed"})


def test_a_submodule_is_read_at_its_recorded_commit(repo):
    repo.git("clone", "-q", ".", "../shared")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(repo.root.parent / "shared"), "shared")
    repo.commit()
    repo.write("shared/person.json", BROKEN)
    assert outcome(repo) == (1, {"person.json": "unchanged", "shared/person.json": "changed"})


@pytest.mark.parametrize("setup", [["--object-format=sha256"], []])
def test_newer_formats_are_read_and_nothing_is_modified(workspace, setup):
    workspace.git("init", "-q", *setup)
    workspace.write("pérson 1.json", BEFORE)
    workspace.commit()
    workspace.git("update-index", "--index-version=4", "--split-index")
    workspace.write("pérson 1.json", BROKEN)

    def contents():
        return {file: file.read_bytes() for file in workspace.root.rglob("*") if file.is_file()}

    before = contents()
    assert outcome(workspace) == (1, {"pérson 1.json": "changed"})
    assert outcome(workspace, "--staged")[0] == 0
    assert contents() == before


def test_without_git_on_the_path(repo):
    run = repo.spawn("diff", env={**os.environ, "PATH": ""})
    assert (run.code, "git is not on PATH" in run.err) == (2, True)
