import json
import os
import pty
import subprocess
import sys

import pytest

from tests.verify.samples import CLOSED, OPEN, jsonl

BOOK = "contracts/ticket/cases.jsonl"


def stored(workspace):
    return [json.loads(line) for line in workspace.read(BOOK).splitlines() if line.startswith("{")]


def imported(workspace, table, *flags):
    workspace.write("ticket.json", OPEN)
    workspace.write("data.csv", table)
    return workspace.run("cases", "import", "data.csv", "ticket.json", *flags)


def test_import_drops_duplicates_and_warns_of_the_commit(workspace):
    run = imported(workspace, "input,topic\nMy  bill,\nMy bill ,billing\nA parcel,\n")
    assert [(case["input"], case.get("expected")) for case in stored(workspace)] == [
        ("My  bill", {"topic": "billing"}),
        ("A parcel", None),
    ]
    assert (run.code, "Duplicates dropped: 1." in run.out, "will be committed" in run.err) == (0, True, True)


def test_import_never_replaces_a_label_or_another_line(workspace):
    before = '// mine\n{"input":"Bill",  "expected": {"topic": "billing"}}\n'
    workspace.write(BOOK, before + '{"input": "Parcel", "note": "kept"}')
    run = imported(workspace, "input,topic\nBill,shipping\nParcel,shipping\nSong,null\n")
    assert workspace.read(BOOK).startswith(before)
    assert stored(workspace)[1] == {"input": "Parcel", "note": "kept", "expected": {"topic": "shipping"}}
    assert (len(stored(workspace)), "and were kept: 1." in run.out) == (3, True)


def test_one_input_may_have_a_case_for_each_version(workspace):
    for _ in range(2):
        assert imported(workspace, "input,topic,version\nSong,other,>=2\nSong,billing,1\n").code == 0
    assert [case["version"] for case in stored(workspace)] == [">=2", "1"]
    assert len({case["id"] for case in stored(workspace)}) == 2


def test_a_sample_depends_on_the_seed_alone(workspace):
    def sample(rows, seed):
        (workspace.root / BOOK).unlink(missing_ok=True)
        for _ in range(2):
            imported(workspace, "\n".join(["input,topic", *rows]), "--sample", 5, "--seed", seed)
        return sorted(case["input"] for case in stored(workspace))

    rows = [*(f"Text {n}," for n in range(50)), "Bill,billing"]
    assert sample(rows, 1) == sample(rows[::-1], 1) != sample(rows, 2)
    assert (len(sample(rows, 1)), sample(rows, 1)[0]) == (5, "Bill")


@pytest.mark.parametrize(
    ("table", "cause"),
    [("input,topic\nA,billing\nA,shipping", "line 2 has this input too"), ("input,topic\nA,biling", "`billing`?")],
)
def test_a_bad_table_writes_nothing(workspace, table, cause):
    run = imported(workspace, table)
    assert (run.code, cause in run.err, (workspace.root / "contracts").exists()) == (2, True, False)


def test_a_logs_outputs_are_labels_only_when_trusted(workspace):
    workspace.write("ticket.json", OPEN)
    workspace.write("log.jsonl", jsonl([{"prompt": "Bill", "completion": '{"topic": "billing"}'}]))
    for flags, expected in (((), None), (("--trust-outputs",), {"topic": "billing"})):
        workspace.run("cases", "import", "log.jsonl", "ticket.json", *flags)
        assert [case.get("expected") for case in stored(workspace)] == [expected]


@pytest.fixture
def labelling(workspace):
    workspace.write("old/ticket.json", CLOSED)
    workspace.write("ticket.json", OPEN)
    workspace.write(BOOK, jsonl([{"input": "Text 0", "expected": {"topic": "billing"}}]))
    for name, topics in (("a", ["billing"] * 7), ("b", ["shipping"] * 6 + ["billing"])):
        rows = ({"input": f"Text {n}", "output": {"topic": topic}} for n, topic in enumerate(topics))
        workspace.write(f"{name}.jsonl", jsonl(rows))
    versions = "--old", "old/ticket.json", "--new", "ticket.json"
    return "cases", "label", *versions, "--outputs", "a.jsonl", "--outputs", "b.jsonl"


def test_label_takes_a_key_for_each_unlabelled_disagreement(workspace, labelling):
    run = workspace.spawn(*labelling, input="x2nstbiling\ntOther\nq")
    assert [(case["input"], case.get("expected"), case.get("absent")) for case in stored(workspace)] == [
        ("Text 0", {"topic": "billing"}, None),
        ("Text 1", {"topic": "shipping"}, None),
        ("Text 2", None, ["topic"]),
        ("Text 4", {"topic": "other"}, None),
    ]
    assert ("5 of 5" in run.out, "not taken" in run.out, "Added 3 labels" in run.out) == (True, True, True)


def test_label_needs_no_enter_at_a_terminal(workspace, labelling):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "schemalint", *labelling]
    with subprocess.Popen(command, stdin=theirs, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        for _ in range(1200):
            os.write(ours, b"1")
            try:
                process.wait(0.1)
                break
            except subprocess.TimeoutExpired:
                continue
        process.kill()
    os.close(ours)
    os.close(theirs)
    assert [case["expected"] for case in stored(workspace)] == [{"topic": "billing"}] * 6
