"""A case must fit the versions that it claims."""

import json

import pytest

from tests.diff.shapes import INTEGER, STRING, enum, listed, record


def ticket(*topics):
    lines = listed(record(sku=STRING, count=INTEGER))
    return record(topic=enum(*topics), customer=record(name=STRING, age=INTEGER), lines=lines, tags={"type": "object"})


@pytest.fixture
def project(workspace):
    for document in (ticket("bug", "idea"), ticket("defect", "idea")):
        workspace.write("ticket.json", document)
        workspace.run("release")
    return workspace


def checked(project, case):
    project.write("contracts/ticket/cases.jsonl", json.dumps({"id": "t1", "input": "text", **case}))
    return project.report("check", "--select", "stale-example")


@pytest.mark.parametrize(
    "case",
    [
        {"expected": {"topic": "defect"}},
        {"expected": {"topic": "bug"}, "version": "1"},
        {"expected": {"topic": "idea"}, "version": "*"},
        {"expected": {"customer": {"name": "Ann"}, "lines": [{"count": 1}], "tags": {"any": 1}}},
        {"expected": {"customer.age": 3}, "absent": ["topic", "lines[].sku"]},
        {"version": ">=3"},
    ],
)
def test_a_case_that_fits(project, case):
    report = checked(project, case)
    assert (report["findings"], report["errors"]) == ([], [])


@pytest.mark.parametrize(
    ("case", "complaint"),
    [
        ({"expected": {"topic": "bug"}}, '`topic` to be "bug", which the current schema refuses'),
        ({"expected": {"topic": "bug"}, "version": ">=1"}, "which version 2.0.0 refuses"),
        ({"expected": {"topic": "defect"}, "version": "<=2"}, "which version 1.0.0 refuses"),
        ({"expected": {"lines": [{"count": "1"}]}}, "`lines[].count`"),
        ({"expected": {"customer": {"email": ""}}}, "names `customer.email`"),
        ({"absent": ["total"]}, "names `total`"),
        ({"version": "3"}, "no such version"),
    ],
)
def test_a_stale_case(project, case, complaint):
    [finding] = checked(project, case)["findings"]
    assert (finding["rule"], finding["severity"]) == ("stale-example", "error")
    assert "case `t1`" in finding["message"]
    assert complaint in finding["message"]


def test_a_bad_range_names_its_line(project):
    [error] = checked(project, {"version": "latest"})["errors"]
    assert (error["path"], error["line"]) == ("contracts/ticket/cases.jsonl", 1)
