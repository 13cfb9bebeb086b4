"""Runs that could tell nothing, and labels and settings that could have no effect, all exit 2."""

import pytest

from tests.samples import closed
from tests.verify.samples import CLOSED, OPEN, STRING, TICKETS, array, enum, jsonl, write_pair

INTEGER = {"type": "integer"}
SCORES = closed(
    topic=enum("billing", "other"), scores={"additionalProperties": closed(score=INTEGER)}, tags=array(STRING)
)


def scored(workspace, schema, row, config=""):
    workspace.write("schemalint.toml", config)
    workspace.write("order.json", schema)
    workspace.write("outputs.jsonl", jsonl([row]))
    return workspace.run("verify", "order.json", "--outputs", "outputs.jsonl")


def test_versions_with_no_case_in_common_are_refused_before_any_request(workspace, stub):
    run = workspace.run(*write_pair(workspace, cases=[{**case, "version": ">=2"} for case in TICKETS]), *stub.flags)
    assert (run.code, stub.requests) == (2, [])
    assert "no case is for both version 1.0.0 (v1) and version 2.0.0 (v2)" in run.err


def test_labels_that_are_all_for_a_field_that_is_gone_compare_nothing(workspace, stub):
    stub.answer = lambda asked: {"topic": "billing"} if asked.schema == CLOSED else {"urgent": True}
    run = workspace.run(*write_pair(workspace, CLOSED, closed(urgent={"type": "boolean"})), *stub.flags)
    assert run.code == 2
    assert "the cases label `topic`, which v2 does not have" in run.out


def test_a_run_in_which_every_output_is_truncated_says_so(workspace, stub, reply):
    stub.answer = lambda asked: reply.of('{"to', "length")
    run = workspace.run(*write_pair(workspace), *stub.flags, "--fail-on", "never")
    assert run.code == 2
    assert "every output was truncated" in run.out


@pytest.mark.parametrize(
    ("config", "labels"),
    [
        ("[verify.floors]\nscore = 0.5", {}),
        ("[verify.floors]\nabstention = 0.5", {"expected": {"topic": "billing"}}),
        ("[verify.floors]\naccuracy = 0.5", {"absent": ["topic"]}),
        ("[verify.fields.tags]\nfloor = 0.5", {"expected": {"topic": "billing"}}),
    ],
)
def test_a_floor_with_nothing_to_measure(workspace, config, labels):
    run = scored(workspace, SCORES, {**labels, "output": {"topic": "billing"}}, config)
    assert (run.code, "cannot be checked" in run.out) == (2, True)


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (enum("billing", "shipping"), "biling"),
        (enum("billing", "shipping"), "other"),
        (INTEGER, "three"),
        (INTEGER, 2.5),
        ({**INTEGER, "maximum": 5}, 7),
        ({"type": "boolean"}, "yes"),
        ({**STRING, "pattern": r"^\d{4}$"}, "12"),
        (STRING, ["a"]),
        (array(STRING), "a"),
        (array(enum("a", "b")), ["a", "c"]),
        ({**array(STRING), "maxItems": 1}, ["a", "b"]),
        (array(closed(size=enum("S", "M"))), [{"size": "XL"}]),
        (closed(size=STRING), "S"),
    ],
    ids=str,
)
def test_a_label_that_no_version_allows(workspace, node, expected):
    run = scored(workspace, closed(value=node), {"expected": {"value": expected}, "output": {"value": 1}})
    assert run.code == 2
    assert run.err.startswith("error: outputs.jsonl:1: `value")
    assert "which no version of the schema allows" in run.err


@pytest.mark.parametrize(
    ("node", "expected", "settings"),
    [
        (enum("billing"), " Billing", ""),
        (INTEGER, "3", ""),
        (INTEGER, 2.5, "tolerance = 0.5"),
        ({**STRING, "pattern": "^[A-Z]+$"}, "eur", ""),
        ({"anyOf": [array(STRING), {"type": "null"}]}, ["a"], ""),
        ({"type": ["array", "null"], "items": STRING}, ["a"], ""),
        (closed(a=STRING, b=STRING), {"a": "x"}, ""),
        ({}, [1, {"a": 2}], ""),
    ],
    ids=str,
)
def test_a_label_that_some_valid_output_matches_is_taken(workspace, node, expected, settings):
    row = {"expected": {"value": expected}, "output": {"value": 1}}
    assert scored(workspace, closed(value=node), row, f"[verify.fields.value]\n{settings}").code == 0


def test_a_label_is_held_to_the_versions_that_its_case_is_for(workspace, stub):
    wider = closed(topic=enum("billing", "shipping", "refund"))
    case = {"input": "Money back", "expected": {"topic": "refund"}}
    assert workspace.run(*write_pair(workspace, CLOSED, wider, [case]), *stub.flags).code == 0
    run = workspace.run(*write_pair(workspace, CLOSED, wider, [*TICKETS, {**case, "version": "1"}]), *stub.flags)
    assert (run.code, run.err.startswith("error: cases.jsonl:28: `topic`")) == (2, True)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('"scores.*.score"]', "a setting on `scores` holds for everything inside it"),
        ('"tags[]"]', "a setting on `tags` holds for everything inside it"),
        ("topics]", "did you mean `topic`?"),
        ("total]", "unknown field `total`"),
        ('"ordr::topic"]', "unknown schema `ordr`; did you mean `order`?"),
        ('topic]\nescapes = ["othre"]', "unknown escape `othre`; did you mean `other`?"),
    ],
)
def test_a_setting_that_matches_nothing(workspace, entry, message):
    run = scored(workspace, SCORES, {"topic": "billing"}, f"[verify.fields.{entry}")
    assert run.code == 2
    assert message in run.err


@pytest.mark.parametrize("key", ["total", '"invoice::total"'])
def test_a_setting_may_be_for_another_schema_of_the_project(workspace, key):
    workspace.write(
        "invoice.json", {"$schema": "https://json-schema.org/draft/2020-12/schema", **closed(total=INTEGER)}
    )
    assert scored(workspace, OPEN, {"topic": "billing"}, f"[verify.fields.{key}]\ntolerance = 1").code == 0
