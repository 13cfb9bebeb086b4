import pytest

APP = """
from typing import Literal
from pydantic import BaseModel, model_validator

class Part(BaseModel):
    size: int
    shade: str

class Out(BaseModel):
    %s

def run(llm):
    return llm.with_structured_output(Out).invoke("").approved
"""
VALIDATOR = "@model_validator(mode='after')\n    def check(self):\n        assert self.size\n        return self"


@pytest.mark.parametrize(
    ("lines", "unused"),
    [
        (["reasoning: str", "approved: bool"], []),
        (["claim_id: int", "approved: bool"], []),
        (["approved: bool", "reasoning: str"], ["reasoning"]),
        (["approved: bool", "parts: list[Part]"], ["parts"]),
        (["type: Literal['review']", "approved: bool"], []),
        (["approved: bool", "size: int", VALIDATOR], []),
    ],
)
def test_which_unread_fields_are_reported(workspace, lines, unused):
    workspace.write("app.py", APP % "\n    ".join(lines))
    for path in (".", "app.py"):
        findings = workspace.report("check", path, "--select", "unused-field")["findings"]
        assert [finding["field"] for finding in findings] == unused


def test_late_reasoning_gets_both_findings(workspace):
    workspace.write("app.py", APP % "approved: bool\n    reasoning: str")
    rules = {finding["rule"] for finding in workspace.report("check", ".")["findings"]}
    assert rules >= {"conclusion-before-evidence", "unused-field"}
