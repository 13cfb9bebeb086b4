"""Bounds that are lost together, and the link from a finding to its source."""

import json

from tests.samples import closed

BOUNDED = closed(code={"type": "string", "minLength": 2, "maxLength": 9})
CHECK = ("check", "--target", "gemini", "--select", "target-ignores")
DOC = "https://ai.google.dev/gemini-api/docs/generate-content/structured-output"


def accept(workspace, *keywords):
    place = {"schema": "a.json", "pointer": "/properties/code", "rule": "target-ignores", "target": "gemini"}
    entries = [place | {"keyword": keyword} for keyword in keywords]
    workspace.write("schemalint-baseline.json", {"format_version": 1, "findings": entries})
    return entries


def test_two_bounds_are_one_finding(workspace):
    workspace.write("a.json", BOUNDED)
    (finding,) = workspace.report(*CHECK)["findings"]
    assert finding["message"] == "gemini will not enforce `minLength` and `maxLength`, so the output can break them"
    assert (finding["keyword"], finding["keywords"]) == ("minLength", ["minLength", "maxLength"])


def test_a_baseline_holds_each_bound_by_itself(workspace):
    workspace.write("a.json", BOUNDED)
    entries = accept(workspace, "maxLength", "minLength")
    assert workspace.report(*CHECK)["findings"] == []
    accept(workspace, "minLength")
    (finding,) = workspace.report(*CHECK)["findings"]
    assert finding["message"].endswith("(not in the baseline: `maxLength`)")
    workspace.run("baseline", "--target", "gemini")
    stored = json.loads(workspace.read("schemalint-baseline.json"))["findings"]
    assert [entry for entry in stored if entry["rule"] == "target-ignores"] == entries


def test_a_finding_links_to_its_source_in_each_format(workspace):
    workspace.write("a.json", BOUNDED)
    assert f"= source: {DOC}" in workspace.run(*CHECK).out
    assert workspace.report(*CHECK)["findings"][0]["source"] == DOC
    (result,) = workspace.run(*CHECK, "--format", "sarif").json["runs"][0]["results"]
    assert result["message"]["text"].endswith(f"[source]({DOC})")


def test_what_an_sdk_does_links_to_the_sdk(workspace):
    workspace.write("a.json", BOUNDED)
    found = workspace.report("check", "--target", "anthropic", "--via", "anthropic", "--select", "sdk-weakens")
    assert [one["source"] for one in found["findings"]] == ["https://github.com/anthropics/anthropic-sdk-python"]
