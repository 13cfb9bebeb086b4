import os
import subprocess
import sys
from pathlib import Path

import pytest

from schemalint.version import __version__
from tests.samples import REVIEW_CLASS, VERDICT_FIRST

HEAVY = {"torch", "transformers", "xgrammar", "openai", "tree_sitter", "pygls", "lsprotocol", "watchfiles"}


@pytest.mark.parametrize("command", ["check", "diff", "list", "review"])
def test_only_verify_loads_a_model_library_and_only_typescript_a_parser(workspace, command):
    workspace.write("a.json", VERDICT_FIRST)
    workspace.commit()
    workspace.write("models.py", REVIEW_CLASS)
    run = workspace.spawn(command, "--all", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    assert run.code in (0, 1)
    assert "pydantic" in loaded
    assert not loaded & HEAVY


def test_version(workspace):
    assert workspace.run("--version").out == f"schemalint {__version__}\n"


@pytest.mark.parametrize(
    ("typed", "offered"), [("ve", "verify"), ("rule forc", "forced-field"), ("check --target anth", "anthropic")]
)
def test_shell_completion(typed, offered):
    asking = {
        "_SCHEMALINT_COMPLETE": "complete_bash",
        "COMP_WORDS": f"schemalint {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    done = subprocess.run(
        [Path(sys.executable).with_name("schemalint")], env=os.environ | asking, capture_output=True, text=True
    )
    assert done.stdout.split() == [offered]


def test_a_console_that_lacks_a_character_still_gets_the_report(workspace):
    workspace.write("請求書.json", VERDICT_FIRST)
    run = workspace.spawn("check", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (run.code, run.err) == (1, "")


def test_a_crash_exits_2_without_a_traceback():
    script = "import schemalint.cli as cli; cli.build_app = lambda _: 1 / 0; cli.main()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr, "a bug in schemalint" in done.stderr) == (2, False, True)
