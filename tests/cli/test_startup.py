import os
import subprocess
import sys
from functools import partial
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
        "_SCHEMALINT_COMPLETE": "bash_complete",
        "COMP_WORDS": f"schemalint {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    done = subprocess.run(
        [Path(sys.executable).with_name("schemalint")], env=os.environ | asking, capture_output=True, text=True
    )
    assert done.stdout.split() == [f"plain,{offered}"]


def test_installed_completion_works_in_bash_and_is_added_once(tmp_path):
    (tmp_path / ".bashrc").write_bytes(b"# caf\xe9")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run = partial(
        subprocess.run, env=os.environ | {"HOME": str(tmp_path), "SHELL": "/bin/bash", "PATH": path}, check=True
    )
    for _ in range(2):
        run(["schemalint", "--install-completion"])
    startup = (tmp_path / ".bashrc").read_bytes()
    assert startup.startswith(b"# caf\xe9\n") and startup.count(b"source") == 1
    typing = ". ~/.bashrc; COMP_WORDS=(schemalint ba); COMP_CWORD=1; _schemalint_completion schemalint; echo $COMPREPLY"
    assert run(["bash", "-c", typing], capture_output=True, text=True).stdout == "baseline\n"


def test_a_misspelt_command_gets_the_nearest(workspace):
    run = workspace.spawn("chek")
    assert run.code == 2 and "'check'" in run.err


def test_a_console_that_lacks_a_character_still_gets_the_report(workspace):
    workspace.write("請求書.json", VERDICT_FIRST)
    run = workspace.spawn("check", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (run.code, run.err) == (1, "")


def test_a_crash_exits_2_without_a_traceback():
    script = "import schemalint.cli as cli; cli.app = lambda **_: 1 / 0; cli.main()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr, "a bug in schemalint" in done.stderr) == (2, False, True)


def test_pydantic_is_loaded_only_to_validate_a_config_that_is_new(workspace):
    def loads_pydantic():
        run = workspace.spawn("check", "--format", "json", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
        return "pydantic" in {line.rpartition("|")[2].strip() for line in run.err.splitlines()}, run.code

    workspace.write("a.json", VERDICT_FIRST)
    assert loads_pydantic() == (False, 1)
    workspace.write("schemalint.toml", 'fail-on = "never"')
    assert loads_pydantic() == (True, 0)
    assert loads_pydantic() == (False, 0)
    workspace.write("schemalint.toml", 'fail-on = "note"')
    assert loads_pydantic() == (True, 1)
