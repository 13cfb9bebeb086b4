import json
import subprocess
import sys

import pytest

from tests.samples import REASON_FIRST, VERDICT_FIRST


def piped(data, *arguments):
    done = subprocess.run([sys.executable, "-m", "schemalint", "check", *arguments], input=data, capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_text_stands_in_for_the_file_and_leaves_it_alone(workspace, encoding):
    workspace.write("api/a.json", REASON_FIRST)
    text = json.dumps(VERDICT_FIRST, indent=2).replace("\n", "\r\n")
    code, out = piped(text.encode(encoding), "-", "--stdin-filename", "api/a.json", "--format", "concise")
    assert (code, out.partition("]")[0]) == (1, "api/a.json:4:5: warning[conclusion-before-evidence")
    assert workspace.run("check").code == 0


def test_a_file_that_does_not_exist_has_the_imports_of_its_folder(workspace):
    workspace.write("base.py", "from pydantic import BaseModel\nclass Base(BaseModel):\n    approve: bool\n")
    text = b"from base import Base\nclass Review(Base):\n    reason: str\n"
    code, out = piped(text, "--stdin-filename", "new.py", "--format", "json")
    assert (json.loads(out)["coverage"]["schemas"], json.loads(out)["coverage"]["partial"], code < 2) == (1, 0, True)
    assert not (workspace.root / "new.py").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-"], "--stdin-filename"),
        (["--stdin-filename", "."], "cannot be a file"),
        (["--stdin-filename", "a.json", "--fix"], "--diff prints"),
        (["--stdin-filename", "a.json", "b.json"], "no other path"),
        (["--stdin-filename", "a.json"], "a.json: the file is empty"),
    ],
)
def test_misuse_is_named(workspace, arguments, cause):
    run = workspace.run("check", *arguments)
    assert (run.code, cause in run.out + run.err) == (2, True)
