import json
import subprocess
import sys

import pytest

from tests.team import NEGATED, RULE, write_package

pytestmark = pytest.mark.asyncio


@pytest.mark.install
async def test_an_installed_package_fires_in_check_and_in_the_editor(serve, workspace, tmp_path, monkeypatch):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", tmp_path / "site"]
    subprocess.run([*install, write_package(tmp_path / "acme")], check=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    workspace.write("a.json", NEGATED)
    assert "warning[negated-flag]" in workspace.spawn("check").out
    assert (tmp_path / "acme").as_uri() in workspace.spawn("init", "--format", "json").json["snippets"][0]["text"]
    async with serve() as editor:
        assert [found.code for found in await editor.open("b.json", json.dumps(NEGATED))] == ["negated-flag"]


async def test_a_rule_that_prints_or_raises_stops_nothing(serve, workspace):
    workspace.write("ours/negated_flag.py", RULE + "    print('Content-Length: 1\\r\\n\\r', flush=True)\n")
    workspace.write("ours/broken.py", RULE + "raise KeyError\n")
    async with serve("--rules", "ours") as editor:
        found, error = await editor.open("a.json", json.dumps(NEGATED))
        assert (found.code, "rule `broken`" in error.message) == ("negated-flag", True)
