"""Accepting a break, and the rules that recorded versions are held to."""

import json
import shutil

import pytest

from tests.diff.shapes import INTEGER, STRING, enum, record

FIRST = record(name=STRING, age=INTEGER)
BROKEN = record(name=STRING)
BROKEN_AGAIN = record(name=enum("a"))
EXTENDED = record("city", name=STRING, age=INTEGER, city=STRING)
REORDERED = record(age=INTEGER, name=STRING)


@pytest.fixture
def repo(workspace):
    workspace.write("person.json", FIRST)
    workspace.commit()
    return workspace


@pytest.fixture
def branch(repo):
    """A feature branch whose base has recorded 1.0.0."""
    repo.run("release", "--initial")
    repo.commit()
    repo.git("switch", "-qc", "feature")
    return repo


def released(workspace, document, *arguments):
    workspace.write("person.json", document)
    assert workspace.run("release", *arguments).code == 0
    return recorded(workspace)


def recorded(workspace, name="person"):
    return sorted(file.stem for file in (workspace.root / "contracts" / name).glob("*.json"))


def violations(workspace, *arguments):
    run = workspace.run("diff", *arguments, "--format", "json")
    kinds = [violation["kind"] for violation in run.json["violations"]]
    assert run.code == 1 or not kinds
    return kinds


def test_one_command_accepts_a_break(repo):
    repo.write("person.json", BROKEN)
    blocked = repo.run("diff")
    assert (blocked.code, blocked.out.splitlines()[-1]) == (1, "  schemalint release")
    assert released(repo, BROKEN, "--note", "Age was never used") == ["1.0.0", "2.0.0"]
    accepted = repo.run("diff")
    assert (accepted.code, "released as 2.0.0" in accepted.out) == (0, True)
    record = {"format_version": 1, "source": "person.json", "note": "Age was never used"}
    assert json.loads(repo.read("contracts/person/2.0.0.json")) == {**BROKEN, "x-schemalint": record}
    assert list(json.loads(repo.read("contracts/person/1.0.0.json"))["properties"]) == ["name", "age"]


@pytest.mark.parametrize(("document", "version"), [(BROKEN, "2.0.0"), (EXTENDED, "1.1.0"), (REORDERED, "1.0.1")])
def test_the_bump_is_the_smallest_that_suffices(branch, document, version):
    assert released(branch, document) == ["1.0.0", version]
    assert branch.run("diff", "--fail-on", "change").code == 0


def test_a_branch_makes_one_bump(branch):
    assert released(branch, EXTENDED, "--note", "why") == ["1.0.0", "1.1.0"]
    branch.commit()
    assert released(branch, BROKEN) == released(branch, BROKEN_AGAIN) == ["1.0.0", "2.0.0"]
    assert '"why"' in branch.read("contracts/person/2.0.0.json")
    assert released(branch, FIRST) == ["1.0.0"]
    assert released(branch, REORDERED, "--bump", "major") == ["1.0.0", "2.0.0"]


def test_a_version_on_the_default_branch_survives_an_older_base(repo):
    repo.git("tag", "old")
    released(repo, BROKEN)
    repo.commit()
    assert released(repo, BROKEN, "--against", "old") == ["1.0.0", "2.0.0"]
    assert released(repo, BROKEN_AGAIN, "--against", "old") == ["1.0.0", "2.0.0", "3.0.0"]
    assert repo.run("diff", "--against", "old").code == 0


def test_a_second_push_may_rewrite_the_version_of_the_first(branch, monkeypatch):
    released(branch, BROKEN)
    pushed = branch.commit()
    released(branch, BROKEN_AGAIN)
    branch.commit()
    monkeypatch.setenv("CI_COMMIT_BEFORE_SHA", pushed)
    assert branch.run("diff").code == 0


def test_an_unchanged_schema_is_recorded_only_on_request(repo):
    assert "--initial" in repo.run("release").out
    assert released(repo, FIRST, "person.json", "--dry-run") == []
    assert released(repo, FIRST, "person.json") == released(repo, FIRST) == ["1.0.0"]


def test_without_git_each_release_builds_on_the_last(workspace):
    assert released(workspace, FIRST) == released(workspace, FIRST) == ["1.0.0"]
    assert released(workspace, BROKEN) == ["1.0.0", "2.0.0"]


def test_a_removal_can_be_released(branch):
    branch.git("rm", "-q", "person.json")
    assert branch.run("diff").code == 1
    branch.run("release")
    assert (branch.run("diff").code, recorded(branch)) == (0, ["1.0.0", "2.0.0"])
    assert "2.0.0 (removed)" in branch.run("log").out


def test_a_contract_follows_its_schema(branch):
    branch.git("mv", "person.json", "human.json")
    branch.run("release")
    assert (recorded(branch), recorded(branch, "human")) == (["1.0.0", "1.0.1"], [])
    assert branch.report("log", "human.json")["contracts"][0]["name"] == "person"


def test_a_snapshot_on_the_base_never_changes(branch):
    path = "contracts/person/1.0.0.json"
    snapshot = json.loads(branch.read(path))
    branch.write(path, json.dumps(snapshot))
    assert violations(branch) == []
    branch.write(path, {**snapshot, "required": []})
    assert violations(branch) == ["snapshot-edited"]
    assert violations(branch, "--staged") == []
    shutil.rmtree(branch.root / "contracts")
    branch.git("add", "-A")
    assert violations(branch, "--staged", "--hook") == ["snapshot-deleted"]
    branch.write("person.json", BROKEN)
    assert "restore it first" in branch.run("release").err


def test_too_small_a_bump(branch):
    released(branch, BROKEN)
    (branch.root / "contracts/person/2.0.0.json").rename("contracts/person/1.1.0.json")
    assert violations(branch) == ["bump-too-small"]
    assert released(branch, BROKEN) == ["1.0.0", "2.0.0"]


def test_a_schema_that_broke_again_after_its_release(branch):
    released(branch, BROKEN)
    for document in (BROKEN_AGAIN, FIRST):
        branch.write("person.json", document)
        assert violations(branch) == ["broken-since-release"]
    branch.write("person.json", {**BROKEN, "description": "Only the text changed since."})
    assert branch.run("diff").code == 0


def test_a_release_counts_in_a_hook_only_once_it_is_staged(branch):
    released(branch, BROKEN)
    branch.git("add", "person.json")
    assert branch.run("diff", "--staged", "--hook").code == 1
    branch.git("add", "contracts")
    assert branch.run("diff", "--staged", "--hook").code == 0


def test_an_interrupted_release_can_be_run_again(repo, monkeypatch):
    repo.write("person.json", BROKEN)
    writes = iter([False, True])

    def sync(_):
        if next(writes):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", sync)
        assert repo.run("release").code != 0
    assert [file.name for file in (repo.root / "contracts/person").iterdir()] == ["1.0.0.json"]
    assert repo.run("diff").code == 1
    assert released(repo, BROKEN) == ["1.0.0", "2.0.0"]
    assert repo.run("diff").code == 0


def test_nothing_is_recorded_while_a_file_cannot_be_read(repo):
    repo.write("person.json", BROKEN)
    repo.write("other.json", '{"type": "object", "properties": {')
    assert (repo.run("release").code, recorded(repo)) == (2, [])


def test_names_that_collide_are_qualified(workspace):
    for path in ("a/person.json", "b/Person.json"):
        workspace.write(path, FIRST)
    assert [version["contract"] for version in workspace.report("release")["versions"]] == ["a.person", "b.Person"]


def test_a_contract_cannot_lead_outside_the_project(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    repo.write("tool.json", {"name": "../../outside", "input_schema": FIRST})
    assert [version["path"] for version in repo.report("release")["versions"]] == ["contracts/_.._outside/1.0.0.json"]
    (repo.root / "contracts/person").symlink_to(tmp_path / "outside")
    assert repo.run("release", "--initial").code == 2
    repo.write("schemalint.toml", 'contracts = "../outside"')
    assert repo.run("release", "--initial").code == 2
    assert list((tmp_path / "outside").iterdir()) == []


@pytest.mark.parametrize(
    ("record", "complaint"),
    [(None, "not a recorded version"), ({"format_version": 3}, "upgrade"), ({"format_version": 1}, "damaged")],
)
def test_a_damaged_snapshot_is_an_error(branch, record, complaint):
    branch.write("contracts/person/2.0.0.json", {**BROKEN, "x-schemalint": record})
    for command in ("diff", "log"):
        run = branch.run(command)
        assert (run.code, complaint in run.out) == (2, True)


def test_recorded_versions_can_be_compared(workspace):
    for document in (FIRST, EXTENDED, BROKEN):
        released(workspace, document)

    def bumps(*arguments):
        return [(one["old_version"], one["bump"]) for one in workspace.report("diff", *arguments)["schemas"]]

    assert bumps("--old", "person@1.0.0", "--new", "person@1") == [("1.0.0", "minor")]
    assert bumps("--old", "person@1.1") == bumps("--old", "person@1", "--new", "person.json") == [("1.1.0", "major")]
    assert bumps("--all-versions") == [("1.0.0", "major"), ("1.1.0", "major"), ("2.0.0", "none")]
    assert "it has 1.0.0, 1.1.0, 2.0.0" in workspace.run("diff", "--old", "person@3").err
    assert "did you mean `person`" in workspace.run("diff", "--old", "persn@1").err


def test_the_log(workspace):
    released(workspace, FIRST)
    released(workspace, BROKEN, "--note", "No <b>age</b>")
    assert workspace.run("log", "person").out.splitlines() == [
        "person (person.json)",
        "  2.0.0 (major): No <b>age</b>",
        "    - `age` was removed (breaks: readers)",
        "  1.0.0 (first version)",
    ]
    markdown = workspace.run("log", "--format", "markdown").out
    assert "### 2.0.0 (major)" in markdown
    assert "<b>" not in markdown
    assert workspace.run("log", "persn").code == 2


DYNAMIC = """
    from pydantic import BaseModel, create_model

    def fields():
        return {"name": (str, ...), "age": (int, ...)}

    Person = create_model("Person", **fields())
"""


def test_an_imported_schema_is_compared_with_its_contract(repo):
    repo.write("models.py", DYNAMIC)
    loading = ("--import", "models:Person")
    assert "release --import" in repo.run("diff", *loading).out
    repo.run("release", *loading)
    repo.commit()
    repo.write("models.py", DYNAMIC.replace(', "age": (int, ...)', ""))
    blocked = repo.run("diff", *loading)
    assert (blocked.code, blocked.out.splitlines()[-1]) == (1, "  schemalint release --import models:Person")
    repo.run("release", *loading)
    repo.run("release")
    assert recorded(repo, "Person") == ["1.0.0", "2.0.0"]
    assert repo.run("diff", *loading).code == repo.run("diff").code == 0


def test_a_later_release_keeps_a_bump_that_was_asked_for(branch):
    released(branch, FIRST, "--bump", "major", "--note", "Age is now in months")
    assert released(branch, FIRST) == released(branch, EXTENDED) == ["1.0.0", "2.0.0"]
    assert "in months" in branch.read("contracts/person/2.0.0.json")
    assert released(branch, EXTENDED, "--bump", "patch") == ["1.0.0", "1.1.0"]
