"""Which labels a recorded output gets, which output it is compared with, and what is no log at all."""

from random import Random

import pytest

from tests.samples import closed
from tests.verify.samples import CLOSED, STRING, array, comparison, counts, jsonl

TOPICS = ("billing", "shipping")


def record(number, right=True, **keys):
    wanted, wrong = TOPICS[number % 3 > 0], TOPICS[number % 3 == 0]
    return {**keys, "expected": {"topic": wanted}, "output": {"topic": wanted if right else wrong}}


def verify(workspace, *files, cases=None, schema=CLOSED):
    command = ["verify", "v2.json"] if len(files) == 1 else ["verify", "--old", "v1.json", "--new", "v2.json"]
    workspace.write("v1.json", schema)
    workspace.write("v2.json", schema)
    for name, rows in zip(("old.jsonl", "new.jsonl")[-len(files) :], files, strict=True):
        workspace.write(name, jsonl(rows))
        command += ["--outputs", name]
    if cases:
        workspace.write("cases.jsonl", jsonl(cases))
        command += ["--cases", "cases.jsonl"]
    return workspace.run(*command, "--format", "json")


def scores(run):
    return [counts(one["score"]["topic"]) for one in run.json["runs"]]


def error(run):
    assert run.code == 2
    [found] = run.json["errors"]
    return found["message"]


NAMES = {
    "nothing": lambda n: {},
    "input": lambda n: {"input": f"text {n}"},
    "id": lambda n: {"id": n},
    "both": lambda n: {"id": n, "input": f"text {n}"},
    "one id for all": lambda n: {"id": "prod", "input": f"text {n}"},
    "ids that restart": lambda n: {"id": n % 7, "input": f"text {n}"},
    "empty ids": lambda n: {"id": "", "input": f"text {n}\r\n"},
}


@pytest.mark.parametrize(
    ("old_names", "new_names"),
    [*((name, name) for name in NAMES), ("both", "id"), ("input", "both"), ("both", "empty ids")],
)
@pytest.mark.parametrize("seed", range(2))
def test_the_order_of_a_file_does_not_change_the_verdict(workspace, old_names, new_names, seed):
    old = [record(n, **NAMES[old_names](n)) for n in range(60)]
    new = [record(n, n < 30, **NAMES[new_names](n)) for n in range(60)]
    run = verify(workspace, old, Random(seed).sample(new, 60) if seed else new[::-1])
    found = comparison(run.json, "score", "topic")
    assert (scores(run), run.code) == ([(60, 60), (30, 60)], 1)
    assert (found["cases"], found["rose"], found["fell"]) == (60, 0, 30)


def test_records_that_share_only_an_id_keep_their_own_labels(workspace):
    assert scores(verify(workspace, [record(n, id="a") for n in range(9)])) == [(9, 9)]


def test_a_records_own_labels_win_over_its_cases(workspace):
    cases = [{"id": "a", "input": "one", "expected": {"topic": "shipping"}}]
    assert scores(verify(workspace, [record(0, id="a")], cases=cases)) == [(1, 1)]


def test_labels_in_one_file_hold_for_the_same_case_in_the_other(workspace):
    old = [record(n, id=n) for n in range(9)]
    new = [{"id": n, "output": record(n, right=False)["output"]} for n in range(9)]
    run = verify(workspace, old, new)
    assert (scores(run), run.code) == ([(9, 9), (0, 9)], 1)


def test_an_id_with_another_input_does_not_get_that_cases_labels(workspace):
    cases = [{"id": n, "input": f"text {n}", "expected": {"topic": TOPICS[n]}} for n in range(2)]
    rows = [{"id": 0, "input": text, "output": {"topic": "shipping"}} for text in ("text 1", "a new text")]
    run = verify(workspace, rows, cases=cases)
    assert scores(run) == [(1, 1)]
    assert len({output["id"] for output in run.json["runs"][0]["outputs"]}) == 2


def test_an_input_is_known_however_it_was_saved(workspace):
    cases = [{"id": "a", "input": "Caf\u00e9\nbill", "expected": {"topic": "billing"}}]
    rows = [{"id": "a", "input": "Cafe\u0301\r\nbill ", "output": {"topic": "billing"}}]
    assert scores(verify(workspace, rows, cases=cases)) == [(1, 1)]


def test_an_input_that_two_cases_label_differently_is_ambiguous(workspace):
    cases = [{"input": "Hi", "expected": {"topic": topic}} for topic in TOPICS]
    run = verify(workspace, [{"input": "Hi", "output": {"topic": "shipping"}}], cases=cases)
    assert "`#1` and `#2` both have this input" in error(run)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ([record(0, id="a")], [record(0, id="b")], "nothing to compare"),
        ([record(0, input="a")], [record(0, input="b")], "nothing to compare"),
        ([record(0, id=1, input="a")], [record(0, id=1, input="b")], "nothing to compare"),
        ([record(0)], [record(1)], "cannot be paired"),
        ([{"topic": "billing"}], [{"topic": "billing"}] + [{"topic": "?"}] * 50, "cannot be paired"),
        ([record(0, id=1)], [record(0, id=1, version="1")], "no output is for version 2.0.0 (v2)"),
        ([record(0, id=1, version="2")], [record(0, id=1)], "no output is for version 1.0.0 (v1)"),
    ],
)
def test_files_with_nothing_in_common_exit_2(workspace, old, new, cause):
    assert cause in error(verify(workspace, old, new))


def test_named_cases_that_no_output_matches_exit_2(workspace):
    run = verify(workspace, [{"id": "x", "output": {"topic": "billing"}}], cases=[{"id": "a", "input": "Hi"}])
    assert "no output matches a case" in error(run)


ANSWER = {"id": "7", "topic": "billing"}


@pytest.mark.parametrize(
    "line",
    [
        {"question": "Hi", "reply": "It is about billing."},
        {"id": "r1", "input": "Hi", "response": ANSWER},
        {"input": "Hi", "Output": ANSWER},
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("is_open", [False, True])
def test_a_log_in_another_form_exits_2(workspace, line, is_open):
    schema = {"properties": {"id": STRING, "topic": STRING}} if is_open else closed(id=STRING, topic=STRING)
    assert "is neither an output of `v2` nor a record" in error(verify(workspace, [line] * 3, schema=schema))


def test_a_log_of_objects_is_not_taken_for_outputs_that_are_lists(workspace):
    run = verify(workspace, [{"question": "Hi", "reply": "[]"}] * 2, schema=array(STRING))
    assert "`question`, `reply`" in error(run)


def test_a_stray_object_among_bare_outputs_is_an_invalid_output(workspace):
    run = verify(workspace, [{"topic": "billing"}, {"topic": "billing"}, {"error": "no idea"}, {}])
    assert (run.code, counts(run.json["runs"][0]["valid"])) == (0, (2, 4))


def test_a_call_that_failed_or_was_cut_is_no_abstention(workspace):
    rows = [{"output": None}, {"output": None, "error": "timeout"}, {"output": "nul", "finish_reason": "length"}]
    schema = {"anyOf": [CLOSED, {"type": "null"}]}
    run = verify(workspace, [{**row, "absent": ["topic"]} for row in rows], schema=schema)
    assert (scores(run), run.json["runs"][0]["truncated"]["hits"]) == ([(1, 3)], 1)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"output": '{"top', "truncated": True}, "every output was truncated"),
        ({"output": "No.", "refused": True}, "every output was refused"),
        ({"output": "It is about billing."}, "no output is JSON"),
    ],
)
@pytest.mark.parametrize("files", [1, 2])
def test_outputs_of_which_none_can_be_read_exit_2(workspace, row, cause, files):
    rows = [{**record(n, id=n), **row} for n in range(9)]
    assert cause in error(verify(workspace, *[rows] * files))


@pytest.mark.parametrize(("output", "metric"), [({"topic": "refund"}, "valid"), ("Sure!", "parsed")])
def test_a_fall_in_valid_outputs_is_a_regression_with_no_labels(workspace, output, metric):
    good, bad = ([{"id": n, "output": one} for n in range(60)] for one in ({"topic": TOPICS[0]}, output))
    workspace.write("schemalint.toml", 'ignore = ["constant-field"]')
    run = verify(workspace, good, bad)
    assert (run.code, run.json["schemas"][0]["verdict"], comparison(run.json, metric)["gate"]) == (1, "worse", True)
    flags = "--old", "v1.json", "--new", "v2.json", "--outputs", "old.jsonl", "--outputs", "new.jsonl"
    assert f"{metric} outputs -100 points" in workspace.run("verify", *flags).out.partition("\n\n")[0]
    assert verify(workspace, bad, good).code == 0


def test_a_fall_in_valid_outputs_outweighs_a_rise_in_the_score(workspace):
    old = [record(n, right=False, id=n) for n in range(20)]
    new = [record(n, id=n) for n in range(20)]
    run = verify(workspace, old, [{**row, "output": {**row["output"], "extra": 1}} for row in new])
    assert (run.code, run.json["schemas"][0]["verdict"]) == (1, "worse")


def test_six_cases_still_show_a_collapse_of_score_and_validity_together(workspace):
    old = [record(n, id=n) for n in range(6)]
    assert verify(workspace, old, [{**row, "output": {"topic": "?"}} for row in old]).code == 1
