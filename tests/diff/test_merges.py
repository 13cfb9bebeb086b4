"""Recorded versions that several branches hold, or that a merge brings together."""

import json
import subprocess

import pytest

from tests.diff.shapes import STRING

FIELDS = ("name", "age", "title", "phone", "email")


def person(without="", plus=""):
    """One field to a line, far enough apart for git to merge two edits."""
    names = [name for name in (*plus.split(), *FIELDS) if name not in without.split()]
    rows = ",\n\n\n".join(f'    "{name}": {json.dumps(STRING)}' for name in names)
    return f'{{\n  "type": "object",\n  "properties": {{\n{rows}\n  }}\n}}\n'


@pytest.fixture
def repo(workspace):
    workspace.write("person.json", person())
    workspace.run("release")
    workspace.commit()
    return workspace


def release_on(repo, branch, start="main", **edits):
    repo.git("switch", "-q", *([branch] if start is None else ["-c", branch, start]))
    repo.write("person.json", person(**edits))
    assert repo.run("release", "--note", f"from {branch}").code == 0
    repo.commit()


def contract(repo):
    return {file.stem: file.read_text() for file in sorted((repo.root / "contracts/person").iterdir())}


def history(repo):
    versions = repo.report("log")["contracts"][0]["versions"]
    return {one["version"]: sorted(f"{c['kind']} {c['field']}" for c in one["changes"]) for one in versions}


def violations(repo):
    return repo.run("diff").code, [violation["kind"] for violation in repo.report("diff")["violations"]]


def with_remote(repo):
    repo.git("init", "-q", "--bare", "../origin.git")
    repo.git("remote", "add", "origin", "../origin.git")
    repo.git("push", "-qu", "origin", "--all")


@pytest.mark.parametrize("holder", ["branch", "tag", "annotated tag", "upstream that it was forked from"])
def test_a_version_that_others_hold_is_built_upon(repo, holder):
    release_on(repo, "develop", without="age")
    shared = contract(repo)
    with_remote(repo)
    repo.git("switch", "-qc", "feature", "origin/develop" if "upstream" in holder else "develop")
    if "upstream" not in holder:
        repo.git("remote", "remove", "origin")
    if "tag" in holder:
        repo.git("tag", "v2", *(["-m", "two"] if "annotated" in holder else []))
    if holder != "branch":
        repo.git("branch", "-D", "develop")
    for without in ("age title", "age title phone"):
        repo.write("person.json", person(without))
        assert repo.run("release").code == 0
        assert contract(repo) == {**shared, "3.0.0": contract(repo).get("3.0.0")}
        assert violations(repo) == (0, [])
        repo.commit()


def test_a_version_that_only_the_branch_and_its_upstream_hold_is_rewritten(repo):
    release_on(repo, "rival", without="phone")
    release_on(repo, "feature", without="age")
    with_remote(repo)
    release_on(repo, "feature", None, without="age title")
    assert history(repo) == {"1.0.0": [], "2.0.0": ["field-removed age", "field-removed title"]}


def test_an_edit_to_a_tagged_version_is_refused(repo):
    release_on(repo, "develop", without="age")
    repo.git("tag", "v2")
    repo.write("contracts/person/2.0.0.json", contract(repo)["2.0.0"].replace("title", "rank"))
    run = repo.run("release")
    assert (run.code, "is on `v2`, and was edited" in run.err) == (2, True)


@pytest.fixture
def forked(repo):
    release_on(repo, "major", without="phone")
    release_on(repo, "minor", plus="city")
    repo.git("switch", "-q", "main")
    return repo


@pytest.mark.parametrize("squash", [False, True])
@pytest.mark.parametrize("order", [("major", "minor"), ("minor", "major")])
def test_two_releases_that_merge_cleanly_on_the_default_branch(forked, order, squash):
    for branch in order:
        forked.git("merge", "-q", "--no-edit", *(["--squash"] if squash else []), branch)
        forked.commit()
    before = contract(forked)
    assert violations(forked) == (1, ["merge-unrecorded"])
    assert "schemalint release person.json" in forked.run("diff").out
    forked.run("release")
    assert contract(forked) == {**before, "2.1.0": contract(forked).get("2.1.0")}
    forked.commit()
    assert violations(forked) == (0, [])
    if not (squash and order[0] == "minor"):
        assert history(forked)["2.0.0"] == ["field-removed phone"]


@pytest.mark.parametrize("how", ["merge", "rebase"])
@pytest.mark.parametrize(
    ("first", "second", "versions"),
    [("major", "minor", ["1.0.0", "2.0.0", "2.1.0"]), ("minor", "major", ["1.0.0", "1.1.0", "2.0.0"])],
)
def test_a_branch_that_takes_in_another_release(forked, how, first, second, versions):
    forked.git("merge", "-q", first)
    forked.git("switch", "-q", second)
    forked.git(how, "-q", "main")
    assert violations(forked) == (1, ["merge-unrecorded"])
    forked.run("release")
    for _ in ("uncommitted", "committed"):
        assert violations(forked) == (0, [])
        assert sorted(history(forked).values()) == [[], ["field-removed phone"], ["optional-field-added city"]]
        forked.commit()
    assert (list(contract(forked)), f"from {second}" in contract(forked)[versions[-1]]) == (versions, True)


def test_an_unreleased_harmless_change_is_no_fork(repo):
    release_on(repo, "main", None, plus="city")
    release_on(repo, "main", None, plus="city", without="phone")
    repo.write("person.json", person("phone", "street city"))
    assert violations(repo) == (0, [])


@pytest.mark.parametrize(
    ("base", "stand_on", "command"),
    [
        ("main", "feature", "merge main"),
        ("main", "feature", "-c merge.conflictStyle=diff3 merge main"),
        ("main", "feature", "rebase main"),
        ("main", "main", "merge feature"),
        ("develop", "feature", "merge develop"),
        ("develop", "feature", "rebase develop"),
    ],
)
def test_a_conflicted_version_is_named_and_resolved(repo, base, stand_on, command):
    release_on(repo, "feature", without="age")
    release_on(repo, base, None if base == "main" else "main", without="phone")
    theirs = contract(repo)
    repo.git("switch", "-q", stand_on)
    with pytest.raises(subprocess.CalledProcessError):
        repo.git(*command.split())
    for name in ("diff", "log"):
        run = repo.run(name)
        assert (run.code, "merge conflict" in run.out, "invalid JSON" in run.out) == (2, True, False)
    conflicted = contract(repo)
    assert (repo.run("release", "--dry-run").code, contract(repo)) == (0, conflicted)
    assert repo.run("release").code == 0
    assert contract(repo) == {**theirs, "3.0.0": contract(repo).get("3.0.0")}
    assert ("from feature" in contract(repo)["3.0.0"], violations(repo)) == (True, (0, []))
    assert history(repo) == {"1.0.0": [], "2.0.0": ["field-removed phone"], "3.0.0": ["field-removed age"]}


def test_a_conflict_that_was_committed_to_the_base(repo):
    release_on(repo, "feature", without="age")
    release_on(repo, "main", None, without="phone")
    with pytest.raises(subprocess.CalledProcessError):
        repo.git("merge", "feature")
    repo.commit()
    repo.git("branch", "-D", "feature")
    assert "merge conflict" in repo.run("diff").out
    assert repo.run("release").code == 0
    assert (list(contract(repo)), violations(repo)) == (["1.0.0", "2.0.0", "3.0.0"], (0, []))
