"""What the file system, the shell and signals do to a run."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from schemalint.cache import default_folder

CLEAN = {"type": "object", "properties": {"summary": {"type": "string"}}}
FIXABLE = {"type": "object", "properties": {"verdict": {"type": "boolean"}, "reasoning": {"type": "string"}}}


@pytest.mark.parametrize("command", [("check", "--config"), ("verify", "s.json", "--outputs")])
def test_a_pipe_is_refused_and_not_waited_for(workspace, command):
    workspace.write("s.json", CLEAN)
    os.mkfifo("pipe")
    run = workspace.run(*command, "pipe")
    assert (run.code, "pipe: this is a pipe or a device" in run.out + run.err) == (2, True)


def test_a_walk_passes_over_what_is_no_file(workspace):
    workspace.write("s.json", CLEAN)
    for name in (".gitignore", "pipe.json", "pipe.py"):
        os.mkfifo(name)
    Path("folder.json").mkdir()
    Path("loop.json").symlink_to("loop.json")
    assert [schema["id"] for schema in workspace.report("list")["schemas"]] == ["s.json"]


def test_a_fix_does_not_follow_a_link_out_of_the_project(workspace):
    outside = workspace.write("../shared.json", FIXABLE)
    before = outside.read_bytes()
    Path("s.json").symlink_to(outside)
    run = workspace.run("check", "--fix")
    assert (run.code, "leads outside the project" in run.out + run.err, outside.read_bytes()) == (2, True, before)


def test_a_read_only_file_is_left_and_the_others_are_fixed(workspace):
    locked, free = workspace.write("locked.json", FIXABLE), workspace.write("x" * 250 + ".json", FIXABLE)
    before = locked.read_bytes()
    locked.chmod(0o444)
    errors = workspace.report("check", "--fix")["errors"]
    assert [(error["path"], "read-only" in error["message"]) for error in errors] == [("locked.json", True)]
    assert locked.read_bytes() == before != free.read_bytes()


@pytest.mark.parametrize("command", [("check", "--fix"), ("release", "--initial")])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_the_middle_of_a_write_leaves_whole_files_and_no_litter(workspace, command, number):
    workspace.write("s.json", FIXABLE)
    program = (
        "import os, signal; from schemalint.cli import main; signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"os.fsync = lambda _: os.kill(os.getpid(), {number}); main()"
    )
    done = subprocess.run([sys.executable, "-c", program, *command], capture_output=True, text=True)
    assert done.returncode in (-number, 128 + number)
    assert "Traceback" not in done.stderr
    assert {file.suffix for file in workspace.root.rglob("*") if file.is_file()} == {".json"}
    assert workspace.run(*command).code == 0


def run_into(descriptor, *arguments):
    command = [sys.executable, "-m", "schemalint", *arguments]
    done = subprocess.run(command, stdout=descriptor, stderr=subprocess.PIPE, text=True)
    os.close(descriptor)
    return done.returncode, done.stderr


@pytest.mark.parametrize("command", ["check", "show"])
def test_a_reader_that_leaves_early_does_not_change_the_exit_code(workspace, command):
    workspace.write("s.json", CLEAN)
    reading, writing = os.pipe()
    os.close(reading)
    assert run_into(writing, command, "s.json") == (0, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_the_report(workspace):
    workspace.write("s.json", CLEAN)
    complaint = "error: cannot write the report: No space left on device\n"
    assert run_into(os.open("/dev/full", os.O_WRONLY), "check") == (2, complaint)


def test_what_the_system_refuses_is_an_error_and_not_a_bug(workspace):
    workspace.write("s.json", CLEAN)
    run = workspace.run("diff", "--old", "x" * 5000, "--new", "s.json")
    assert (run.code, run.err.endswith("File name too long\n")) == (2, True)


def test_a_user_with_no_home_runs_without_a_cache(monkeypatch):
    for name in ("SCHEMALINT_CACHE_DIR", "XDG_CACHE_HOME", "HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(os, "getuid", lambda: 1_234_567)
    assert default_folder() is None


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ('contracts = "a\\u0000"', "`contracts` should be a path"),
        ('baseline = ""', "`baseline` should be a path"),
        ("version = 1" + "0" * 5000, "invalid TOML"),
        ('targets = ["openai"]\n[tool.schemalint]', "`targets` is outside `[tool.schemalint]`"),
    ],
    ids=lambda text: text[:20],
)
def test_odd_config(workspace, config, complaint):
    workspace.write("s.json", CLEAN)
    workspace.write("schemalint.toml", config)
    run = workspace.run("check")
    assert (run.code, complaint in run.err) == (2, True)


def test_any_spelling_of_a_path_in_the_config_names_the_same_folder(workspace):
    workspace.write("schemalint.toml", 'contracts = "./records/"')
    workspace.write("records/draft.json", FIXABLE)
    workspace.write("s.json", CLEAN)
    assert [schema["id"] for schema in workspace.report("list")["schemas"]] == ["s.json"]
