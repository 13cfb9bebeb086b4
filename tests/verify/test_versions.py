"""Which versions are decoded, and what each is asked."""

import json
import subprocess
import sys

import pytest

from tests.samples import closed
from tests.verify.samples import CLOSED, OPEN, STRING, TICKETS, comparison, counts, enum, jsonl, write_pair

MODELS = """
    from typing import Literal
    from pydantic import BaseModel

    class Sender(BaseModel):
        name: str

    class Ticket(BaseModel):
        topic: Literal[{}]
        sender: Sender | None = None
"""


def versions(report):
    assert report["errors"] == []
    return [run["version"] for run in report["runs"]]


def answers(asked):
    return [json.loads(message["content"]) for message in asked.body["messages"] if message["role"] == "assistant"]


def test_a_git_ref_is_compared_with_the_working_tree_after_a_move(workspace, stub):
    old = workspace.write("models.py", MODELS.format('"billing", "shipping"'))
    workspace.commit()
    old.unlink()
    workspace.write("app/models.py", MODELS.format('"billing", "shipping", "other"'))
    workspace.write("contracts/Ticket/cases.jsonl", jsonl(TICKETS))
    report = workspace.report("verify", "app/models.py", "--against", "main", *stub.flags)
    assert versions(report) == ["main", "working tree"]
    assert report["schemas"][0]["verdict"] == "better"


def test_a_new_schema_is_measured_alone(workspace, stub):
    workspace.commit()
    write_pair(workspace)
    report = workspace.report("verify", "v2.json", "--cases", "cases.jsonl", "--against", "HEAD", *stub.flags)
    assert versions(report) == ["working tree"]
    assert "does not exist at `HEAD`" in report["schemas"][0]["warnings"][0]


@pytest.fixture
def released(workspace):
    workspace.write("ticket.json", {"$schema": "https://json-schema.org/draft/2020-12/schema", **OPEN})
    workspace.commit()
    workspace.write("ticket.json", {"$schema": "https://json-schema.org/draft/2020-12/schema", **CLOSED})
    assert workspace.run("release").code == 0
    late = {"id": "late", "input": "Invoice 9 is wrong.", "expected": {"topic": "billing"}, "version": ">=2"}
    workspace.write("contracts/ticket/cases.jsonl", jsonl([*TICKETS, late]))
    workspace.commit()


def test_every_recorded_version_gets_the_cases_that_claim_it(workspace, stub, released):
    run = workspace.run("verify", *stub.flags, "--format", "json")
    assert versions(run.json) == ["1.0.0", "2.0.0"]
    assert [len(one["outputs"]) for one in run.json["runs"]] == [24, 25]
    assert (comparison(run.json, "score", "topic")["cases"], run.code) == (24, 1)


def test_only_the_last_change_can_fail(workspace, stub, released):
    workspace.write("ticket.json", {**json.loads(workspace.read("ticket.json")), "description": "Route it."})
    run = workspace.run("verify", "ticket", *stub.flags)
    assert run.code == 0
    assert "2.0.0 against 1.0.0" in run.out
    assert run.out.startswith("inconclusive: ticket, working tree against 2.0.0")


def test_a_recorded_version_can_be_a_side(workspace, stub, released):
    assert versions(workspace.report("verify", "--old", "ticket@1", "--new", "ticket.json", *stub.flags)) == [
        "1.0.0",
        "2.0.0",
    ]


def test_folders_and_cases_may_lie_outside_the_project(workspace, stub):
    workspace.commit()
    for folder, members in (("before", '"billing", "shipping"'), ("after", '"billing", "shipping", "other"')):
        source = MODELS.format(members).replace(
            "class Ticket(BaseModel):", "class Ticket(BaseModel):  # schemalint: output"
        )
        workspace.write(f"../{folder}/models.py", source)
    workspace.write("../cases.jsonl", jsonl(TICKETS))
    report = workspace.report(
        "verify", "--old", "../before", "--new", "../after", "--cases", "../cases.jsonl", *stub.flags
    )
    assert versions(report) == ["old", "new"]
    assert report["schemas"][0] == {**report["schemas"][0], "id": "../after/models.py::Ticket", "verdict": "better"}


@pytest.mark.parametrize("label", [{"topic": "bug"}, {"topic": "defect"}])
def test_a_renamed_enum_value_is_one_label(workspace, stub, label):
    cases = [{"input": "Shot.", "expected": label, "shot": True}, {"input": "Invoice", "expected": label}]
    pair = write_pair(workspace, closed(topic=enum("bug", "sales")), closed(topic=enum("defect", "sales")), cases)
    report = workspace.report(*pair, *stub.flags)
    assert [counts(run["accuracy"]["topic"]) for run in report["runs"]] == [(1, 1), (1, 1)]
    assert list(map(answers, stub.requests)) == [[{"topic": "bug"}], [{"topic": "defect"}]]
    assert report["disagreements"][0]["examples"] == []


@pytest.mark.parametrize("label", [{"guest": {"town": "Oslo"}}, {"guest.town_name": "Oslo"}])
def test_a_renamed_field_is_one_field(workspace, stub, label):
    old, new = (
        closed(guest=closed(**{name: {**STRING, "description": "Their town"}})) for name in ("town", "town_name")
    )
    stub.answer = lambda asked: answers(asked)[0]
    cases = [{"input": "Shot.", "expected": label, "shot": True}, {"input": "In Oslo", "expected": label}]
    report = workspace.report(*write_pair(workspace, old, new, cases), *stub.flags)
    assert [(counts(run["accuracy"]["guest.town_name"]), run["valid"]["hits"]) for run in report["runs"]] == [
        ((1, 1), 1)
    ] * 2


@pytest.mark.parametrize(("flags", "shots"), [((), [2, 3]), (("--shared-shots",), [2, 2])])
def test_a_version_gets_the_worked_examples_that_it_can_express(workspace, stub, flags, shots):
    report = workspace.report(*write_pair(workspace), *stub.flags, *flags)
    assert [run["shots"] for run in report["runs"]] == shots
    assert [len(answers(stub.requests[index])) for index in (0, -1)] == shots
    assert ("--shared-shots" in str(report["schemas"][0]["warnings"])) == (not flags)


def test_the_schema_and_examples_go_in_the_targets_key_order(workspace, stub):
    workspace.write("note.json", closed(why=STRING, answer=STRING))
    shot = {"input": "Shot.", "expected": {"why": "a", "answer": "b"}, "shot": True}
    workspace.write("cases.jsonl", jsonl([shot, {"input": "Hi"}]))
    stub.answer = lambda asked: answers(asked)[0]
    for flags in ((), ("--target", "gemini-openapi")):
        workspace.run("verify", "note.json", "--cases", "cases.jsonl", *stub.flags, *flags)
    orders = [["why", "answer"], ["answer", "why"]]
    assert [list(asked.schema["properties"]) for asked in stub.requests] == orders
    assert [list(answers(asked)[0]) for asked in stub.requests] == orders


@pytest.mark.parametrize(
    ("name", "template", "messages"),
    [
        (
            None,
            None,
            ["Route it.\nAnswer in JSON with these fields:\n- topic (one of billing, shipping)", "a {fields}"],
        ),
        ("p.txt", 'Say {"topic": ...}. {description}', ['Say {"topic": ...}. Route it.', "a {fields}"]),
        ("p.txt", "Ticket: {{ input }}", ["Ticket: a {fields}"]),
        (
            "p.json",
            [{"role": "system", "content": "Hi"}, {"role": "user", "content": "<{input}>"}],
            ["Hi", "<a {fields}>"],
        ),
    ],
)
def test_prompts(workspace, stub, name, template, messages):
    workspace.write("ticket.json", {**CLOSED, "description": "Route it."})
    workspace.write("cases.jsonl", jsonl([{"input": "a {fields}"}]))
    if name:
        workspace.write(name, template)
        workspace.write("schemalint.toml", f'[verify]\nprompt = "{name}"')
    workspace.run("verify", "ticket.json", "--cases", "cases.jsonl", *stub.flags)
    assert [message["content"] for message in stub.requests[0].body["messages"]] == messages


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('prompt = "../p.txt"', "must be a file inside the project"),
        ('prompt = "p.txt"', "unknown placeholder `inputs`; did you mean `input`?"),
        ('[verify.fields."v2::topc"]', "unknown field `topc`; did you mean `topic`?"),
    ],
)
def test_bad_config_is_refused_before_any_request(workspace, stub, config, message):
    workspace.write("p.txt", "{inputs}")
    workspace.write("../p.txt", "{input}")
    workspace.write("schemalint.toml", f"[verify]\n{config}")
    run = workspace.run(*write_pair(workspace), *stub.flags)
    assert (run.code, stub.requests) == (2, [])
    assert message in run.err


def test_with_reuse_an_unchanged_version_costs_nothing(workspace, stub):
    command = *write_pair(workspace), *stub.flags, "--reuse"
    workspace.run(*command)
    workspace.write("v2.json", {**OPEN, "description": "Route it."})
    workspace.run(*command)
    assert len(stub.requests) == 3 * 24
    workspace.run(*command, "--no-cache")
    assert len(stub.requests) == 5 * 24


def without_torch(*arguments):
    """Run the command line where importing torch fails, and looking for it finds nothing."""
    program = "import sys; sys.modules['torch'] = None; from schemalint.cli import main; main()"
    return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)


def test_only_a_local_model_needs_torch(workspace, stub):
    command = write_pair(workspace)
    workspace.write("outputs.jsonl", jsonl([{"id": "b1", "output": {"topic": "billing"}}]))
    assert without_torch(*command, *stub.flags).returncode == 0
    assert without_torch(*command, "--outputs", "outputs.jsonl").returncode == 0
    local = without_torch(*command)
    assert local.returncode == 2
    assert "pip install 'llm-schemalint[verify] @ git+URL'" in local.stderr
