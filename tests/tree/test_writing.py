"""A file is replaced whole, stays its owner's, and leaves no litter."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

FIXABLE = {"type": "object", "properties": {"verdict": {"type": "boolean"}, "reasoning": {"type": "string"}}}
WRITERS = pytest.mark.parametrize(
    ("command", "name"), [(("check", "--fix"), "s.json"), (("check", "-o", "report.txt"), "report.txt")]
)


@pytest.fixture(autouse=True)
def files(workspace):
    workspace.write("s.json", FIXABLE)
    workspace.write("report.txt", "earlier\n")


def interrupted(number, *command):
    program = f"import os; from schemalint.cli import main; os.fsync = lambda _: os.kill(os.getpid(), {number}); main()"
    return subprocess.Popen([sys.executable, "-c", program, *command], stdout=subprocess.DEVNULL)


def drafts():
    return list(Path().glob(".schemalint-*"))


@WRITERS
def test_owner_and_mode_are_kept(workspace, command, name):
    owner = (1234, 5678) if os.geteuid() == 0 else (os.getuid(), os.getgroups()[-1])
    file, before = Path(name), workspace.read(name)
    os.chown(file, *owner)
    file.chmod(0o640)
    workspace.run(*command)
    assert workspace.read(name) != before
    assert (file.stat().st_uid, file.stat().st_gid, file.stat().st_mode & 0o777) == (*owner, 0o640)


@WRITERS
def test_a_killed_run_leaves_the_old_file_and_the_next_clears_its_draft(workspace, command, name):
    before = workspace.read(name)
    assert interrupted(signal.SIGKILL, *command).wait() == -signal.SIGKILL
    assert (workspace.read(name), len(drafts())) == (before, 1)
    workspace.run(*command)
    assert (workspace.read(name) != before, drafts()) == (True, [])


def test_the_draft_of_a_run_that_is_still_going_is_left(workspace):
    other = interrupted(signal.SIGSTOP, "check", "--fix")
    try:
        os.waitpid(other.pid, os.WUNTRACED)
        workspace.run("check", "-o", "report.txt")
        assert len(drafts()) == 1
    finally:
        other.send_signal(signal.SIGCONT)
    assert (other.wait(), drafts()) == (0, [])


@pytest.mark.parametrize("earlier", ["short\n", "long\n" * 1000])
def test_a_mount_point_is_written_in_place(workspace, monkeypatch, earlier):
    def busy(*_):
        raise OSError(errno.EBUSY, "Device or resource busy")

    workspace.write("report.txt", earlier)
    workspace.run("check", "-o", "fresh.txt")
    monkeypatch.setattr(Path, "replace", busy)
    assert workspace.run("check", "-o", "report.txt").code == 1
    assert (workspace.read("report.txt"), drafts()) == (workspace.read("fresh.txt"), [])
