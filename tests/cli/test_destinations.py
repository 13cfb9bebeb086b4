"""What `--output` and `--also` may write over."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from schemalint.report import Format
from tests.samples import closed

FAULTY = closed(verdict={"type": "boolean"}, reasoning={"type": "string"})
RECORDS = b'{"id": "1", "output": {"verdict": true, "reasoning": "x"}}\n' * 2
COMMANDS = {
    "check": ("check",),
    "diff": ("diff", "--against", "HEAD"),
    "review": ("review", "--against", "HEAD"),
    "log": ("log",),
    "verify": ("verify", "s.json", "--outputs", "seen.jsonl"),
}
OF_VALUE = {
    "prod.jsonl": RECORDS,
    "cases.jsonl": b'{"format_version": 1, "input": "x", "expected": {"errors": []}}\n',
    "labels.CSV": b"id,input\n1,x\n",
    "report.csv": b"id,input\n1,x\n",
    "s.json": FAULTY,
    "report.json": FAULTY,
    "wide.json": json.dumps(FAULTY).encode("utf-16"),
    "broken.json": b'// ours\n{"type": ',
    "dump.txt": RECORDS,
    "app/__init__.py": b"",
    "report.ts": b"export const a = 1;\n",
    "schemalint.toml": b"pedantic = true\n",
    "README.md": b"# Ours\n\n```\nwarning[x]: y\nCoverage: 1 schema.\n```\n",
    "index.html": b"<!doctype html><title>Shop</title>",
    "requirements.txt": b"pydantic\n",
    ".env": b"KEY=1\n",
    "store.db": b"\0" * 100,
}


@pytest.fixture
def project(workspace):
    workspace.write("s.json", FAULTY)
    workspace.write("seen.jsonl", RECORDS.replace(b'"1"', b'"2"', 1))
    workspace.run("release", "--initial")
    workspace.commit()
    return workspace


@pytest.mark.parametrize("name", OF_VALUE)
def test_a_file_of_value_is_refused(workspace, name):
    workspace.write("s.json", FAULTY)
    file = workspace.write(name, OF_VALUE[name])
    before = file.read_bytes()
    run = workspace.run("check", "s.json", "--format", "json", "--output", name)
    assert (run.code, "other than a report" in run.err, file.read_bytes()) == (2, True, before)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_refuses_stored_files_under_any_name(project, command):
    project.run("baseline")
    Path("report.txt").symlink_to("s.json")
    stored = [file for file in project.root.rglob("*.json*") if ".git" not in file.parts]
    before = [file.read_bytes() for file in stored]
    assert len(stored) >= 4
    for file in (*stored, "report.txt"):
        assert project.run(*COMMANDS[command], "--format", "json", "-o", file).code == 2
    assert [file.read_bytes() for file in stored] == before


def test_a_refusal_comes_before_any_fix_or_other_report(project):
    before = project.read("s.json")
    assert "--outputs" in project.run("check", "--fix", "--output", "seen.jsonl").err
    assert project.run("review", "--also", "html=a.html", "--also", "json=s.json").code == 2
    assert "two reports" in project.run("review", "--also", "html=a.html", "-o", "./a.html").err
    assert (project.read("s.json"), Path("a.html").exists()) == (before, False)


def test_a_file_that_the_run_reads_is_refused(workspace):
    workspace.write("s.json", FAULTY)
    workspace.write("settings.txt", "pedantic = true\n")
    run = workspace.run("check", "--config", "settings.txt", "--output", workspace.root / "settings.txt")
    assert (run.code, "this run reads" in run.err, workspace.read("settings.txt")) == (2, True, "pedantic = true\n")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("now", [FAULTY, closed(summary={"type": "string"}), b'{"properties": '], ids=range(3))
def test_an_earlier_report_is_replaced_whatever_its_name(project, command, now):
    project.write("s.json", now)
    for output_format in ("text", "json", "markdown") if command == "log" else list(Format):
        project.run(*COMMANDS[command], "--format", output_format, "-o", f"{output_format}.1")
        run = project.run("log", "--format", "json", "-o", f"{output_format}.1")
        assert "will not write" not in run.err, project.read(f"{output_format}.1")
        assert "contracts" in json.loads(project.read(f"{output_format}.1"))


@pytest.mark.parametrize("name", ["report.json", "out.txt", "step_summary_1"])
def test_a_file_that_is_named_as_a_report_is_replaced_again_and_again(project, name):
    project.write(name, "stale\n")
    assert [project.run("check", "--format", "json", "-o", name).code for _ in range(2)] == [1, 1]
    assert json.loads(project.read(name))["findings"]


@pytest.mark.skipif(not Path("/dev/stdout").exists(), reason="needs /dev/stdout")
def test_a_file_that_the_shell_holds_open_is_added_to(project):
    log = project.write("build", "before\n")
    with log.open("a") as stream:
        subprocess.run([sys.executable, "-m", "schemalint", "check", "-o", "/dev/stdout"], stdout=stream)
    assert log.read_text().startswith("before\nwarning[")
    assert project.run("check", "-o", os.devnull).code == 1
