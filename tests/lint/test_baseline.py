import json
import subprocess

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
    [({"format_version": 3}, "upgrade schemalint"), ([], "not a baseline"), ({"format_version": 1}, "not a baseline")],
)
def test_an_unreadable_baseline_is_an_error_and_is_not_overwritten(workspace, stored, complaint):
    workspace.write("a.json", VERDICT_FIRST)
    workspace.write(BASELINE, stored)
    for command in ("check", "baseline"):
        run = workspace.run(command)
        assert (run.code, complaint in run.err) == (2, True)
    assert json.loads(workspace.read(BASELINE)) == stored


OPENAI = ("--target", "openai")
# Written by release 0.1.0 for `optional("x")`, and never to be edited.
WHOLE_OBJECT = """{
  "format_version": 1,
  "findings": [
    {"schema": "a.json", "pointer": "", "rule": "target-rejects", "target": "openai", "keyword": "required"}
  ]
}
"""


def optional(*names):
    return {**closed(note=STRING, **dict.fromkeys(names, STRING)), "required": ["note"]}


def entries(workspace, key):
    return sorted(entry.get(key, "") for entry in json.loads(workspace.read(BASELINE))["findings"])


def messages(workspace, *arguments):
    return [finding["message"] for finding in workspace.report("check", *arguments)["findings"]]


def test_a_new_optional_field_is_not_hidden_by_an_old_one(workspace):
    workspace.write("a.json", optional("w", "x"))
    workspace.run("baseline", *OPENAI)
    workspace.write("a.json", optional("x"))
    assert messages(workspace, *OPENAI) == []
    workspace.write("a.json", optional("x", "y"))
    [message] = messages(workspace, *OPENAI)
    assert message.endswith("(not in the baseline: `y`)")
    workspace.run("baseline", "--prune", *OPENAI)
    assert (entries(workspace, "subject"), workspace.run("check", *OPENAI).code) == (["x"], 1)


@pytest.mark.parametrize(
    ("accepted", "new"),
    [
        ({"type": "string", "format": "uri"}, {"type": "string", "format": "iri"}),
        ({"$ref": "#/$defs/gone"}, {"$ref": "#/$defs/misspelt"}),
        ({"patternProperties": {"(": STRING}}, {"patternProperties": {"(": STRING, "[": STRING}}),
    ],
)
def test_another_fault_at_the_same_place_is_new(workspace, accepted, new):
    workspace.write("a.json", closed(link=accepted))
    workspace.run("baseline", *OPENAI)
    assert messages(workspace, *OPENAI) == []
    workspace.write("a.json", closed(link=new))
    assert len(messages(workspace, *OPENAI)) == 1


def test_a_second_stale_case_is_new_and_a_moved_one_is_not(workspace):
    workspace.write("a.json", closed(note=STRING))
    first, second = (json.dumps({"input": text, "expected": {"note": 1}}) + "\n" for text in ("one", "two"))
    workspace.write("contracts/a/cases.jsonl", first)
    workspace.run("baseline")
    workspace.write("contracts/a/cases.jsonl", second + first)
    [message] = messages(workspace)
    assert "(line 1 " in message


def test_a_format_1_entry_accepts_what_was_at_fault_when_it_was_committed(workspace):
    workspace.write("a.json", optional("x"))
    workspace.write(BASELINE, WHOLE_OBJECT)
    workspace.commit()
    assert messages(workspace, *OPENAI) == []
    workspace.write("a.json", optional("x", "y"))
    workspace.commit()
    assert (len(messages(workspace, *OPENAI)), workspace.read(BASELINE)) == (1, WHOLE_OBJECT)
    workspace.run("baseline", "--prune", *OPENAI)
    assert (entries(workspace, "subject"), json.loads(workspace.read(BASELINE))["format_version"]) == (["x"], 2)


def test_a_format_1_entry_of_a_class_is_dated_too(workspace):
    source = "from typing import NotRequired, TypedDict\n\nclass A(TypedDict):  # schemalint: output\n"
    source += "    note: str\n    x: NotRequired[str]\n"
    flags = (*OPENAI, "--via", "none")
    workspace.write("a.py", source)
    workspace.run("baseline", *flags)
    stored = json.loads(workspace.read(BASELINE))["findings"]
    places = [{key: value for key, value in entry.items() if key not in ("subject", "via")} for entry in stored]
    workspace.write(BASELINE, {"format_version": 1, "findings": places})
    workspace.commit()
    assert messages(workspace, *flags) == []
    workspace.write("a.py", source + "    y: NotRequired[str]\n")
    assert len(messages(workspace, *flags)) == 1


def test_without_git_a_format_1_entry_is_migrated_to_todays_faults(workspace):
    workspace.write("a.json", optional("x"))
    workspace.write(BASELINE, WHOLE_OBJECT)
    assert messages(workspace, *OPENAI) == []
    workspace.run("baseline", "--prune", *OPENAI)
    workspace.write("a.json", optional("x", "y"))
    assert len(messages(workspace, *OPENAI)) == 1


@pytest.mark.parametrize("later", [[], ["--prune"], ["--target", "anthropic"]])
def test_entries_of_other_targets_are_kept_until_their_schema_is_gone(workspace, later):
    workspace.write("a.json", optional("x"))
    workspace.write("b.json", REASON_FIRST)
    workspace.run("baseline", *OPENAI)
    workspace.run("baseline", *later)
    assert messages(workspace, *OPENAI) == []
    (workspace.root / "a.json").unlink()
    workspace.run("baseline", *later)
    assert recorded(workspace) == []


def test_entries_for_no_target_outlast_a_run_for_one(workspace):
    workspace.write("a.json", closed(tags={"type": "array", "items": STRING, "uniqueItems": True}))
    assert messages(workspace)
    workspace.run("baseline")
    workspace.run("baseline", *OPENAI)
    assert messages(workspace) == messages(workspace, *OPENAI) == []


def test_entries_for_another_sdk_are_kept_until_a_run_for_it_finds_them_fixed(workspace):
    source = "from pydantic import BaseModel\n\nclass A(BaseModel):  # schemalint: output\n    note: str\n"
    flags = (*OPENAI, "--via", "none")
    workspace.write("a.py", source)
    workspace.run("baseline", *flags)
    workspace.run("baseline", *OPENAI)
    assert (messages(workspace, *flags), entries(workspace, "via")) == ([], ["none"])
    workspace.write("a.py", source.replace("BaseModel):", 'BaseModel, extra="forbid"):'))
    workspace.run("baseline", *flags)
    assert recorded(workspace) == []


def test_entries_recorded_with_all_outlast_a_run_without_it(workspace):
    workspace.write("a.json", REASON_FIRST)
    workspace.write("m.py", "from pydantic import BaseModel\n\nclass R(BaseModel):\n  approve: bool\n  reason: str\n")
    workspace.run("baseline", "--all")
    workspace.run("baseline")
    assert recorded(workspace) == ["m.py::R"]


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_merge_conflict_is_named_and_resolved(workspace, style):
    workspace.write("a.json", optional("x"))
    workspace.run("baseline", *OPENAI)
    workspace.commit()
    for branch in ("one", "two"):
        workspace.git("switch", "-qc", branch, "main")
        workspace.write(f"{branch}.json", optional("x"))
        workspace.run("baseline", *OPENAI)
        workspace.commit()
    with pytest.raises(subprocess.CalledProcessError):
        workspace.git("-c", f"merge.conflictStyle={style}", "merge", "one")
    run = workspace.run("check", *OPENAI)
    assert (run.code, "merge conflict" in run.err, "baseline --prune" in run.err) == (2, True, True)
    workspace.write("new.json", VERDICT_FIRST)
    assert workspace.run("baseline", "--prune").code == 0
    assert recorded(workspace) == ["a.json", "one.json", "two.json"]
