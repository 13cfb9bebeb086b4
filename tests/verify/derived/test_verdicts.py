"""Verdicts from bare inputs, with a function in the model's place."""

import json
import re

import schemalint
from benchmarks.false_regressions import Scenario, share_called_worse
from tests.samples import closed
from tests.verify.samples import NULLABLE, STRING, enum, jsonl

INPUTS = [{"input": f"Please write to user{n}@shop.org about parcel {n}, thank you."} for n in range(12)]
REQUIRED, OPTIONAL = closed(email=STRING), closed(email=NULLABLE)


def address(messages):
    return next(iter(re.findall(r"\w+@shop.org", messages[-1]["content"])), None)


def can_abstain(schema):
    return "null" in json.dumps(schema)


def honest(messages, schema):
    return {"email": address(messages) or (None if can_abstain(schema) else "x@example.com")}


def verified(*versions, model=honest, cases=INPUTS, **settings):
    return schemalint.verify(*versions, cases=cases, model=model, **settings)


def said(result):
    return " ".join(schemalint.render(result).split())


def test_an_escape_that_stops_inventions_is_better_and_losing_it_is_a_regression():
    result = verified(REQUIRED, OPTIONAL)
    assert said(result).startswith("better: ") and "on derived cases" in said(result)
    assert "`email` was invented 12 times in 12 (v1); with v2, 0" in said(result)
    assert [one.cases for one in result.schemas[0].comparisons if one.gate] == [12, 12, 12]
    assert verified(OPTIONAL, REQUIRED).failed
    assert verified(OPTIONAL, REQUIRED, derive=False).schemas[0].verdict is None


def test_an_escape_that_is_always_taken_is_no_gain():
    result = verified(
        REQUIRED, OPTIONAL, model=lambda m, schema: {"email": None} if can_abstain(schema) else honest(m, schema)
    )
    assert result.schemas[0].verdict == "inconclusive"
    assert "turned into the escape in 12 of 12 in v2" in said(result)


def test_labels_are_used_where_there_are_any():
    cases = [{**INPUTS[0], "expected": {"email": "user0@shop.org"}}, *INPUTS[1:]]
    assert [run.derived for run in verified(REQUIRED, OPTIONAL, cases=cases).schemas[0].runs] == [(), ()]


def test_derived_cases_meet_no_floor():
    [error] = verified(OPTIONAL, floors={"score": 0.5}).errors
    assert "`floors.score` cannot be checked" in error.message


def test_a_model_that_needs_to_see_an_escape_is_shown_one():
    def imitating(messages, schema):
        has_seen = any(one["role"] == "assistant" and "null" in one["content"] for one in messages)
        return honest(messages, schema if has_seen else {})

    [verification] = verified(REQUIRED, OPTIONAL, model=imitating).schemas
    assert verification.verdict == "inconclusive"
    assert [(case.input, case.expected["email"]) for case in verification.examples] == [
        ("Please write about parcel 0, thank you.", None),
        (INPUTS[1]["input"], "user1@shop.org"),
    ]
    [taught] = (one for one in verification.comparisons if (one.new, one.metric) == ("v2 + examples", "score"))
    assert (taught.verdict, taught.cases, taught.gate) == ("better", 10, False)


def test_no_example_is_offered_where_the_prompt_has_its_own():
    example = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": '{"email": null}'}]
    [verification] = verified(REQUIRED, OPTIONAL, prompt=[*example, {"role": "user", "content": "{input}"}]).schemas
    assert (verification.verdict, len(verification.runs)) == ("better", 2)


def test_a_withheld_label_leaves_the_schema_the_prompt_and_the_examples():
    asked = []

    def model(messages, schema):
        asked.append((messages, members := schema["properties"]["topic"]["enum"]))
        wanted = messages[-1]["content"].split()[0]
        return {"topic": wanted if wanted in members else members[-1]}

    labels = "billing", "shipping", "returns"
    cases = [{"input": f"{label} {n}"} for label in labels for n in range(4)]
    cases.append({"input": "A fee", "expected": {"topic": "billing"}, "shot": True})
    [found] = verified(
        closed(topic=enum(*labels)), closed(topic=enum(*labels, "other")), model=model, cases=cases
    ).schemas
    assert found.verdict == "better"
    assert found.runs[0].fields["topic"].confusion["billing (withheld)"] == {"returns": 4}
    lacking = [messages for messages, members in asked if "billing" not in members]
    assert len(lacking) == 8
    assert all("billing" not in str(messages[:-1]) and "billing" in messages[-1]["content"] for messages in lacking)


def test_a_schema_is_a_regression_of_itself_no_more_often_than_the_level(workspace):
    """If the old version alone chose the cases, it would be right on them by construction."""
    assert share_called_worse(Scenario("itself", 48, 2, derived=True), trials=40) <= 0.05
    assert share_called_worse(Scenario("loss", 48, 2, loss=0.9, derived=True), trials=5) >= 0.8


def test_inputs_that_differ_only_in_the_value_make_one_derived_case():
    cases = [{"input": f"Please write to user{n}@shop.org about my parcel, thank you."} for n in range(12)]
    [found] = verified(REQUIRED, OPTIONAL, cases=cases).schemas
    assert (len(found.runs[0].derived), found.verdict) == (1, "inconclusive")


def test_fixes_prove_a_finding(workspace, stub):
    workspace.write("contact.json", {**REQUIRED, "description": "Extract the sender's details from a message."})
    workspace.write("cases.jsonl", jsonl(INPUTS))
    stub.answer = lambda asked: honest(asked.body["messages"], asked.schema)
    command = "verify", "contact.json", "--fixes", "--cases", "cases.jsonl", *stub.flags
    proof = "with its value removed from the input, `email` was invented 12 times in 12; with the fix, 0"
    assert proof in " ".join(workspace.run(*command).out.split())
    report = workspace.report(*command)
    assert (report["schemas"][0]["verdict"], report["runs"][0]["derived"]) == ("better", 12)
    assert report["runs"][0]["derived_outputs"][0]["made_from"] == "#1"
    workspace.write("cases.jsonl", jsonl([*report["schemas"][0]["derived_examples"], *INPUTS[2:]]))
    assert [run["shots"] for run in workspace.report(*command)["runs"]] == [1, 2]


def test_a_fix_that_nothing_scores_is_inconclusive(workspace, stub):
    workspace.write("contact.json", {**REQUIRED, "description": "Extract the sender's details from a message."})
    workspace.write("cases.jsonl", jsonl(INPUTS))
    stub.answer = lambda _: {"email": "x@example.com"}
    run = workspace.run("verify", "contact.json", "--fixes", "--cases", "cases.jsonl", *stub.flags)
    assert run.code == 0 and run.out.startswith("inconclusive: ")
    assert "with no labels to score against" in " ".join(run.out.split())
