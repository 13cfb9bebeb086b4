"""`format_1/contracts` is what 0.1.0 recorded for the sources beside it, `Loaded` with `--import`."""

import json
import shutil
from pathlib import Path

import pytest

RECORDED = Path(__file__).with_name("format_1")


@pytest.fixture
def repo(workspace):
    for source in RECORDED.glob("*.txt"):
        workspace.write(source.stem, source.read_bytes())
    shutil.copytree(RECORDED / "contracts", workspace.root / "contracts")
    workspace.commit()
    return workspace


def changed(repo, *arguments):
    report = repo.report("diff", *arguments)
    assert not report["errors"]
    return {one["contract"] for one in report["schemas"] if one["changes"]}


def edit(repo, path, old, new):
    assert old in repo.read(path)
    repo.write(path, repo.read(path).replace(old, new))


def record(repo, name):
    return json.loads(repo.read(f"contracts/{name}.json"))["x-schemalint"]


def test_format_1_matches_its_unchanged_source(repo):
    assert changed(repo) == set()
    assert changed(repo, "--all-versions") <= {"Loaded"}
    assert changed(repo, "--all-versions", "--import", "models:Loaded") == set()
    assert [repo.run("release", *more).code for more in ([], ["--import", "models:Loaded"])] == [0, 0]
    assert not repo.git("status", "--porcelain", "contracts")


def test_the_code_alone_matches_without_git(repo):
    shutil.rmtree(repo.root / ".git")
    assert changed(repo, "--all-versions").isdisjoint({"Tag", "Label", "Altered"})
    edit(repo, "models.py", "kinds(2)", "kinds(3)")
    assert "Tag" in changed(repo, "--all-versions")


@pytest.mark.parametrize(
    ("name", "path", "old", "new"),
    [
        ("Tag", "models.py", "kinds(2)", "kinds(3)"),
        ("Sized", "models.py", ', "small"', ""),
        ("Altered", "models.py", '.description = "Who"', ".annotation = int"),
        ("Label", "shapes.ts", "kinds(2)", "kinds(1)"),
        ("Looped", "shapes.ts", "z.string()", "z.number()"),
    ],
)
def test_an_edit_is_seen_and_recorded_in_format_2(repo, name, path, old, new):
    edit(repo, path, old, new)
    assert name in changed(repo, "--all-versions")
    assert [repo.run(command).code for command in ("diff", "release", "diff", "log")] == [1, 0, 0, 0]
    assert record(repo, f"{name}/2.0.0")["format_version"] == 2


def test_the_log_shows_only_what_changed_between_the_formats(repo):
    edit(
        repo,
        "models.py",
        "class Tag(BaseModel):  # schemalint: output\n",
        "class Tag(BaseModel):  # schemalint: output\n    by: str\n",
    )
    repo.run("release")
    told = repo.run("log", "Tag").out
    assert "`by`" in told
    assert "`kind`" not in told


def test_an_imported_version_of_this_branch_still_covers_its_change(repo):
    source, contract = repo.read("models.py"), repo.root / "contracts/Loaded"
    recorded = (contract / "1.0.0.json").read_bytes()
    edit(repo, "models.py", "kinds(1)", "kinds(0)")
    repo.commit()
    repo.git("switch", "-qc", "feature")
    repo.write("models.py", source)
    repo.write("contracts/Loaded/2.0.0.json", recorded)
    repo.commit()
    assert repo.run("diff").code == 0
    edit(repo, "models.py", "kinds(1)", "kinds(4)")
    assert repo.run("diff").code == 1


def test_a_schema_that_is_read_whole_stays_in_format_1(repo):
    repo.write("plain.schema.json", {"type": "object", "properties": {"a": {"type": "string"}}})
    repo.run("release")
    assert record(repo, "plain/1.0.0")["format_version"] == 1


@pytest.mark.parametrize(
    ("version", "behind"),
    [
        (2, "x"),
        (2, {"shape": "x", "text": "x"}),
        (2, {"shape": 1, "text": "x", "arguments": []}),
        (2, {"shape": "x", "text": "x", "arguments": [1]}),
        (1, {"shape": "x", "text": "x", "arguments": []}),
    ],
)
def test_a_damaged_fingerprint_is_an_error(repo, version, behind):
    snapshot = json.loads(repo.read("contracts/Label/1.0.0.json"))
    snapshot["x-schemalint"]["format_version"] = version
    snapshot["x-schemalint"]["unknowns"][0]["behind"] = behind
    repo.write("contracts/Label/1.0.0.json", snapshot)
    run = repo.run("log", "Label")
    assert (run.code, "damaged" in run.out) == (2, True)
