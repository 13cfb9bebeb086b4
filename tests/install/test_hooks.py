"""Both hooks, installed by the real pre-commit and run by real commits."""

import json
import subprocess
import sys

import pytest

from tests.samples import REASON_FIRST, STRING, VERDICT_FIRST, closed
from tests.team import NEGATED, write_package

pytestmark = [pytest.mark.install, pytest.mark.xdist_group("install")]


@pytest.fixture(scope="module")
def hook_home(tmp_path_factory):
    return tmp_path_factory.mktemp("pre-commit")


@pytest.fixture
def guarded(workspace, published, hook_home, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(hook_home))
    revision = workspace.git("-C", str(published), "rev-parse", "HEAD")
    hooks = [{"id": "schemalint"}, {"id": "schemalint-diff"}]
    workspace.write(".pre-commit-config.yaml", {"repos": [{"repo": str(published), "rev": revision, "hooks": hooks}]})
    workspace.write("package.json", {"name": "app", "type": "module"})
    workspace.git("init", "-q", "-b", "main")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)
    assert commit(workspace).returncode == 0
    return workspace


def commit(workspace, stage=True):
    if stage:
        workspace.git("add", "-A")
    return subprocess.run(
        ["git", "commit", "-m", "change"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def test_a_bad_schema_is_blocked_and_a_good_one_passes_without_torch(guarded, hook_home):
    guarded.write("review.json", VERDICT_FIRST)
    blocked = commit(guarded)
    assert (blocked.returncode, "conclusion-before-evidence" in blocked.stdout) == (1, True)
    guarded.write("review.json", REASON_FIRST)
    assert commit(guarded, stage=False).returncode == 1, "the repair is not staged yet"
    assert commit(guarded).returncode == 0
    installed = {folder.name for folder in hook_home.glob("*/py_env*/lib/*/site-packages/*")}
    assert "schemalint" in installed
    assert "torch" not in installed


def test_a_break_is_blocked_until_it_is_released(guarded):
    guarded.write("review.json", REASON_FIRST)
    assert commit(guarded).returncode == 0
    guarded.write("review.json", closed(notes=STRING, **REASON_FIRST["properties"]))
    blocked = commit(guarded)
    assert (blocked.returncode, "required-field-added" in blocked.stdout) == (1, True)
    assert guarded.run("release").code == 0
    assert commit(guarded, stage=False).returncode == 1, "the release is not staged yet"
    assert commit(guarded).returncode == 0


def notebook(*fields):
    source = ["from openai import OpenAI\n", "from pydantic import BaseModel\n", "class Review(BaseModel):\n"]
    call = 'OpenAI().responses.parse(model="gpt-5", input="Judge it.", text_format=Review)'
    cells = (["%pip install openai"], [*source, *(f"    {field}\n" for field in fields)], [call])
    return {"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "code", "source": one} for one in cells]}


def test_a_notebook_is_checked_and_compared(guarded):
    guarded.write("review.ipynb", notebook("verdict: bool", "reasoning: str"))
    blocked = commit(guarded)
    assert (blocked.returncode, "conclusion-before-evidence" in blocked.stdout) == (1, True)
    guarded.write("review.ipynb", notebook("reasoning: str", "verdict: bool"))
    assert commit(guarded).returncode == 0
    guarded.write("review.ipynb", notebook("reasoning: str"))
    blocked = commit(guarded)
    assert (blocked.returncode, "field-removed" in blocked.stdout) == (1, True)


def test_a_commit_that_only_deletes_a_schema_is_blocked(guarded):
    file = guarded.write("review.json", REASON_FIRST)
    assert commit(guarded).returncode == 0
    file.unlink()
    blocked = commit(guarded)
    assert (blocked.returncode, "schema-removed" in blocked.stdout) == (1, True)


def test_a_package_of_rules_fires_in_the_hook(guarded, tmp_path):
    config = json.loads(guarded.read(".pre-commit-config.yaml"))
    config["repos"][0]["hooks"][0]["additional_dependencies"] = [str(write_package(tmp_path / "acme"))]
    guarded.write(".pre-commit-config.yaml", config)
    guarded.write("flag.json", NEGATED)
    blocked = commit(guarded)
    assert (blocked.returncode, "warning[negated-flag]" in blocked.stdout) == (1, True)
