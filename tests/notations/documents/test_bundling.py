import pytest

from schemalint.project import open_project
from tests.samples import STRING, VERDICT_FIRST, closed


def load(path):
    project, (inside,) = open_project([path])
    return project.find(inside)


def test_only_what_is_referenced_is_brought_in_and_findings_point_at_its_file(workspace):
    shared = {"Review": closed(approve={"$ref": "#/$defs/Flag"}, reason=STRING), "Flag": {"type": "boolean"}}
    workspace.write("common/parts.json", {"$defs": {**shared, "Unused": STRING}})
    workspace.write("main.json", closed(review={"$ref": "common/parts.json#/$defs/Review"}))
    assert list(load("main.json").document["$defs"]) == ["Review", "Flag"]
    (finding,) = workspace.report("check", "main.json")["findings"]
    assert (finding["schema"], finding["path"], finding["line"]) == ("main.json", "common/parts.json", 6)


def test_files_that_refer_to_each_other(workspace):
    workspace.write("a.json", closed(b={"$ref": "b.yaml"}))
    workspace.write("b.yaml", "$id: b.yaml\nproperties:\n  a: {$ref: a.json}\n  again: {$ref: '#'}\n")
    assert load("a.json").document["$defs"] == {
        "b": {"properties": {"a": {"$ref": "#"}, "again": {"$ref": "#/$defs/b"}}}
    }


def test_a_remote_reference_is_unchecked(workspace):
    workspace.write("a.json", closed(address={"$ref": "https://schemas.invalid/address.json"}))
    gaps = workspace.report("check")["unchecked"]
    assert {"schema": "a.json", "pointer": "/properties/address", "reason": "a remote `$ref` is never fetched"} in gaps


def test_a_missing_file_is_a_finding(workspace):
    workspace.write("a.json", closed(address={"$ref": "address.json"}))
    assert "invalid-schema" in [finding["rule"] for finding in workspace.report("check")["findings"]]


@pytest.mark.parametrize("reference", ["../outside.json", "%2e%2e/outside.json", "link.json", "{outside}"])
def test_a_reference_cannot_leave_the_project(workspace, reference):
    outside = workspace.write("../outside.json", VERDICT_FIRST)
    (workspace.root / "link.json").symlink_to(outside)
    workspace.write("a.json", closed(x={"$ref": reference.format(outside=outside)}))
    run = workspace.run("check", "a.json")
    assert run.code == 2
    assert "leads outside the project" in run.out
