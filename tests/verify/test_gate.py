"""Verdicts, floors and reports, with a stub in place of the model."""

import pytest

from tests.samples import closed
from tests.verify.samples import CLOSED, OPEN, STRING, TICKETS, comparison, counts, jsonl, write_pair


def test_an_escape_is_called_better_and_the_report_leads_with_that(workspace, stub):
    command = *write_pair(workspace), *stub.flags
    report = workspace.report(*command)
    assert [(run["version"], counts(run["abstention"]["topic"])) for run in report["runs"]] == [
        ("v1", (0, 8)),
        ("v2", (8, 8)),
    ]
    assert comparison(report, "abstention", "topic")["verdict"] == "better"
    assert comparison(report, "accuracy", "topic")["verdict"] == "inconclusive"
    run = workspace.run(*command)
    assert run.code == 0
    assert run.out.startswith("better: v2, v2 against v1: the score of `topic` +33 points")
    assert run.out.count("\n") <= 40


def test_a_regression_exits_1(workspace, stub):
    command = *write_pair(workspace, OPEN, CLOSED), *stub.flags
    run = workspace.run(*command)
    assert (run.code, run.out.split(":")[0]) == (1, "worse")
    assert workspace.run(*command, "--fail-on", "never").code == 0


def test_the_gate_weighs_an_escapes_price_against_its_gain(workspace, stub):
    usual = stub.answer
    stub.answer = lambda asked: {"topic": "other"} if asked.schema == OPEN and "Parcel" in asked.input else usual(asked)
    run = workspace.run(*write_pair(workspace), *stub.flags, "--format", "json")
    verdicts = [
        comparison(run.json, metric, "topic")["verdict"] for metric in ("abstention", "false_abstention", "score")
    ]
    assert (run.code, verdicts) == (0, ["better", "worse", "inconclusive"])


def test_too_few_cases_are_inconclusive(workspace, stub):
    run = workspace.run(*write_pair(workspace, OPEN, CLOSED, TICKETS[-5:]), *stub.flags)
    assert (run.code, run.out.split(":")[0]) == (0, "inconclusive")
    assert "Too few cases to judge `topic`: even a total collapse takes 6 to show." in run.out
    assert "-100 (-100 to +0) inconclusive" in run.out


@pytest.mark.parametrize(("fields", "verdict"), [(1, "worse"), (5, "inconclusive")])
def test_more_fields_need_more_evidence(workspace, fields, verdict):
    right = {f"f{n}": "a" for n in range(fields)}
    schema = closed(**dict.fromkeys(right, STRING))
    command = write_pair(workspace, schema, schema, [{"input": str(n), "expected": right} for n in range(7)])
    workspace.write("old.jsonl", jsonl([right] * 7))
    workspace.write("new.jsonl", jsonl([{**right, "f0": "b"}] * 7))
    report = workspace.report(*command, "--outputs", "old.jsonl", "--outputs", "new.jsonl")
    assert comparison(report, "score", "f0")["verdict"] == verdict


@pytest.mark.parametrize(
    ("config", "verdict", "code"),
    [
        ("[verify.floors]\nscore = 0.6", "met", 0),
        ("[verify.floors]\nscore = 0.75", "inconclusive", 0),
        ("[verify.floors]\nscore = 0.95", "missed", 1),
        ("[verify.floors]\nabstention = 0.5", "missed", 1),
        ("[verify.floors]\nvalid = 1", "met", 0),
        ("[verify.floors]\nscore = 0.95\n[verify.fields.topic]\nfloor = 0.5", "met", 0),
    ],
)
def test_a_floor_is_missed_only_beyond_chance(workspace, stub, config, verdict, code):
    workspace.write("schemalint.toml", config)
    run = workspace.run(*write_pair(workspace, CLOSED, CLOSED), *stub.flags, "--format", "json")
    assert ([floor["verdict"] for floor in run.json["floors"]], run.code) == ([verdict], code)


def test_a_model_no_better_than_the_commonest_answer_is_called_too_weak(workspace, stub):
    command = *write_pair(workspace), *stub.flags, "--no-cache"
    assert "too weak" not in workspace.run(*command).out
    stub.answer = lambda asked: {"topic": "billing"}
    assert "too weak on `topic` for this result to mean anything: 8 of 16 right" in workspace.run(*command).out


def test_bare_inputs_show_where_the_versions_disagree(workspace, stub):
    cases = [{"input": case["input"]} for case in TICKETS[3:]]
    report = workspace.report(*write_pair(workspace, cases=cases), *stub.flags, "--no-derive")
    [found] = report["disagreements"]
    assert (counts(found["rate"]), found["examples"][0]["values"]) == ((8, 24), ["shipping", "other"])
    assert report["schemas"][0]["verdict"] is None


def test_fixes_show_gain_and_price_and_change_no_file(workspace, stub):
    schema = closed(topic={"enum": ["billing", "shipping", "returns"], "description": "What the message is about"})
    before = workspace.write("ticket.json", schema).read_bytes()
    workspace.write("cases.jsonl", jsonl(TICKETS))
    usual = stub.answer
    stub.answer = lambda a: {"topic": "other"} if "other" in str(a.schema) and "Parcel 1" in a.input else usual(a)
    run = workspace.run("verify", "ticket.json", "--cases", "cases.jsonl", "--fixes", "--verbose", *stub.flags)
    assert run.code == 0 and run.out.startswith("better: ")
    assert "fix 1 against as is (enum-without-escape on `topic`" in run.out
    assert "gain:  abstention of `topic` +100 points" in run.out
    assert "price: wrong abstention of `topic` +6 points" in run.out
    assert (workspace.root / "ticket.json").read_bytes() == before


def test_modes_are_compared_with_the_first(workspace, stub, reply):
    usual = stub.answer
    stub.answer = lambda asked: usual(asked) if asked.schema else reply.of("It is about billing.")
    write_pair(workspace)
    modes = "--mode", "masked,unmasked", "--mode", "reasoning"
    run = workspace.run("verify", "v2.json", "--cases", "cases.jsonl", *modes, *stub.flags, "--format", "json")
    masked, unmasked, reasoning = run.json["runs"]
    assert (run.code, counts(masked["parsed"]), counts(unmasked["parsed"])) == (0, (24, 24), (0, 24))
    assert (reasoning["outputs"][0]["reasoning"], reasoning["tokens"]) == ("It is about billing.", 14)
    assert stub.requests[-1].body["messages"][-2] == {"role": "assistant", "content": "It is about billing."}
    assert {(one["old"], one["new"]) for one in run.json["comparisons"]} == {
        ("masked", "unmasked"),
        ("masked", "reasoning"),
    }


@pytest.mark.parametrize("output_format", ["text", "json", "markdown", "html", "github", "sarif", "gitlab", "junit"])
def test_every_format_reports_a_regression_in_the_same_bytes_twice(workspace, stub, output_format):
    command = *write_pair(workspace, OPEN, CLOSED), *stub.flags, "--format", output_format
    first, second = workspace.run(*command), workspace.run(*command)
    assert (first.code, first.out) == (1, second.out)
    assert "worse" in first.out


def test_the_text_report_fits_a_narrow_terminal_and_shows_control_characters(workspace, stub, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    stub.answer = lambda asked: {"topic": f"\x1b[2J{len(str(asked.schema))}"}
    out = workspace.run(*write_pair(workspace), *stub.flags).out
    assert "\x1b" not in out
    assert max(map(len, out.splitlines())) <= 60


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--mode", "maskd"), "did you mean `masked`?"),
        (("--repeats", 3), "need a --temperature"),
        (("--temperature", "nan"), "`temperature` should be a finite number"),
        (("--top-p", 2), "`top-p` should be less than or equal to 1"),
        (("--trace", "b11"), "did you mean `b1`?"),
        (("--outputs", "cases.jsonl", "--fixes"), "--outputs decodes nothing"),
        (("--against", "main"), "--old and --new go together"),
        (("--target", "opnai"), "did you mean `openai`?"),
        (("--prompt", "missing.txt"), "missing.txt: cannot read the file"),
        ((), "`.` holds no model"),
    ],
)
def test_bad_options_exit_2(workspace, flags, message):
    run = workspace.run(*write_pair(workspace), "--model", ".", *flags)
    assert run.code == 2
    assert message in run.err
