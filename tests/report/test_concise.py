from schemalint.lint.finding import Finding
from schemalint.records import replace
from schemalint.report.finding_groups import group_findings
from schemalint.schema import Location
from tests.samples import REASON_FIRST, STRING, VERDICT_FIRST, closed


def test_one_line_for_each_finding_with_paths_as_typed(workspace, monkeypatch):
    workspace.write("api/a.json", VERDICT_FIRST)
    workspace.write("api/b\n.schema.json", "{")
    workspace.commit()
    monkeypatch.chdir("api")
    run = workspace.run("check", "--format", "concise")
    finding, error, tally, coverage = run.out.splitlines()
    assert finding.startswith("a.json:4:5: warning[conclusion-before-evidence]: `approve`")
    assert error.startswith("b\\n.schema.json:1:1: error[could-not-be-done]: invalid JSON")
    assert (run.code, tally, coverage[:9]) == (2, "Found 1 warning.", "Coverage:")


def test_a_diff_and_writing_over_an_earlier_report(workspace):
    workspace.write("a.json", REASON_FIRST)
    workspace.commit()
    workspace.write("a.json", closed(notes=STRING, **REASON_FIRST["properties"]))
    assert [workspace.run("diff", "--format", "concise", "-o", "found").code for _ in range(2)] == [1, 1]
    assert workspace.read("found").startswith("a.json:4:5: error[required-field-added]: ")


def test_two_routes_to_one_target_say_a_thing_once():
    grave = Finding("target-rejects", "warning", "openai will reject `not`", "", "a.json", Location("a.json"), "")
    [group] = group_findings([replace(grave, severity="note"), grave])
    assert (group.lead.severity, group.message) == ("warning", "openai will reject `not`")
