import json

import pytest

from tests.samples import REASON_FIRST, STRING, VERDICT_FIRST, closed

BASELINE = "schemalint-baseline.json"
# Written by release 0.1.0, and never to be edited: every later release must read it.
FORMAT_1 = """{
  "format_version": 1,
  "findings": [
    {"schema": "a.json", "pointer": "/properties/approve", "rule": "conclusion-before-evidence"}
  ]
}
"""


def recorded(workspace):
    return [entry["schema"] for entry in json.loads(workspace.read(BASELINE))["findings"]]


def test_it_is_written_in_format_1_and_survives_moved_lines(workspace):
    workspace.write("a.json", VERDICT_FIRST)
    assert workspace.run("baseline").code == 0
    assert workspace.read(BASELINE) == FORMAT_1
    workspace.write("a.json", {"title": "Review", **closed(notes=STRING, **VERDICT_FIRST["properties"])})
    run = workspace.run("check")
    assert (run.code, "1 in the baseline" in run.out) == (0, True)
    assert workspace.run("check", "--no-baseline").code == 1


def test_a_new_finding_still_fails_and_pruning_does_not_accept_it(workspace):
    workspace.write(BASELINE, FORMAT_1)
    workspace.write("a.json", REASON_FIRST)
    workspace.write("b.json", VERDICT_FIRST)
    workspace.run("baseline", "--prune")
    assert recorded(workspace) == []
    assert workspace.run("check").code == 1


def test_entries_for_unchecked_and_unreadable_files_are_kept(workspace):
    workspace.write(BASELINE, FORMAT_1)
    workspace.write("a.json", '{"type": "object", "properties": {')
    workspace.write("b.json", VERDICT_FIRST)
    workspace.run("baseline", "b.json")
    assert recorded(workspace) == ["a.json", "b.json"]
    assert workspace.run("baseline").code == 2
    assert recorded(workspace) == ["a.json", "b.json"]


@pytest.mark.parametrize(
    ("stored", "complaint"),
    [({"format_version": 2}, "upgrade schemalint"), ([], "not a baseline"), ({"format_version": 1}, "not a baseline")],
)
def test_an_unreadable_baseline_is_an_error_and_is_not_overwritten(workspace, stored, complaint):
    workspace.write("a.json", VERDICT_FIRST)
    workspace.write(BASELINE, stored)
    for command in ("check", "baseline"):
        run = workspace.run(command)
        assert (run.code, complaint in run.err) == (2, True)
    assert json.loads(workspace.read(BASELINE)) == stored
