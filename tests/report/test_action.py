"""The composite action's review step, run by bash as a runner would run it."""

import os
import subprocess
import sys
from pathlib import Path

import yaml

from tests.samples import REASON_FIRST, VERDICT_FIRST

ACTION = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text())


def test_the_review_step_annotates_summarises_and_fails(workspace, tmp_path):
    workspace.write("a.json", REASON_FIRST)
    base = workspace.commit()
    workspace.write("a.json", VERDICT_FIRST)
    workspace.commit()
    (tmp_path / "schemalint").symlink_to(sys.prefix)
    step = ACTION["runs"]["steps"][-1]
    variables = dict.fromkeys(step["env"], "") | {
        "AGAINST": base,
        "TARGETS": "openai,anthropic",
        "SARIF": "my $(report).sarif",
    }
    variables |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    done = subprocess.run(["bash", "-e", "-c", step["run"]], env=os.environ | variables, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("::warning title=schemalint (conclusion-before-evidence),file=a.json,line=4,")
    assert "Contract changes" in (tmp_path / "summary").read_text()
    assert "fields-reordered" in workspace.read("my $(report).sarif")
