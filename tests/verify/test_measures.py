"""Measures besides the score, runs side by side, and what the short report says of them."""

import pytest

import schemalint
from schemalint.report import render
from schemalint.report.terminal import Terminal
from tests.samples import closed
from tests.verify.samples import CLOSED, STRING, TICKETS, array, counts, jsonl

INTEGER = {"type": "integer"}


def recorded(schema, *logs):
    return schemalint.verify(*[schema] * len(logs), outputs=list(logs))


def first_line(result):
    return schemalint.render(result).partition("\n")[0]


def test_an_error_of_20_is_not_one_of_1(workspace):
    def log(*errors):
        return [{"id": n, "expected": {"age": 30}, "output": {"age": 30 + off}} for n, off in enumerate(errors)]

    result = recorded(closed(age=INTEGER), log(1, -1), log(20, -10))
    errors = [run.fields["age"].error for run in result.schemas[0].runs]
    assert [(error.mean, error.bias) for error in errors] == [(1, 0), (15, 5)]
    assert "mean error of `age` rose from 1 to 15" in first_line(result)
    assert "scores the same" not in first_line(result)


def test_agreement_counts_pairs_of_repeats(workspace):
    answers = {"a": ["billing", "billing", "shipping"], "b": ["billing", "billing"], "c": ["shipping"]}
    log = [{"id": case, "output": {"topic": topic}} for case, topics in answers.items() for topic in topics]
    agreement = recorded(CLOSED, log).schemas[0].runs[0].fields["topic"].agreement
    assert (agreement.hits, agreement.total, agreement.cases) == (2, 4, 2)


def test_a_log_gives_tokens_and_latency(workspace):
    workspace.write("ticket.json", CLOSED)
    line = {"completion": '{"topic": "billing"}', "usage": {"prompt_tokens": "30", "completion_tokens": 7.0}}
    workspace.write("log.jsonl", jsonl({**line, "prompt": f"Bill {n}", "latency_ms": 100 * n} for n in range(1, 21)))
    [run] = workspace.report("verify", "ticket.json", "--outputs", "log.jsonl")["runs"]
    assert (run["input_tokens"], run["tokens"], run["latency"]) == (30, 7, {"median": 1.05, "p95": 1.9})


def test_a_computed_number_is_not_looked_for_in_the_input(workspace):
    output = {"score": 7, "confidence": 9, "word_count": 7, "scores": {"clarity": 7}, "bonus_points": [7], "total": 7}
    schema = closed(
        **dict.fromkeys(output, INTEGER) | {"scores": closed(clarity=INTEGER), "bonus_points": array(INTEGER)}
    )
    fields = recorded(schema, [{"input": "Total: 12", "output": output}]).schemas[0].runs[0].fields
    assert [path for path, field in fields.items() if field.not_in_input.hits] == ["total"]


def test_a_breakdown_in_words_is_not_looked_for_in_the_input(workspace):
    output = {"breakdown": "Two for effort", "city": "Oslo"}
    schema = closed(breakdown={"type": "string"}, city={"type": "string"})
    fields = recorded(schema, [{"input": "Hello", "output": output}]).schemas[0].runs[0].fields
    assert [path for path, field in fields.items() if field.not_in_input.hits] == ["city"]


def test_a_field_that_is_never_copied_does_not_go_wrong(workspace):
    outputs = [{"strength": "Tidy", "city": city} for city in ("Oslo", "Rome")]
    lines = [{"input": f"Note {n} from Oslo", "output": output} for n, output in enumerate(outputs)]
    report = schemalint.render(recorded(closed(strength={"type": "string"}, city={"type": "string"}), lines))
    assert '`city` is "Rome", which is not' in report and "`strength` is" not in report


def test_models_and_prompts_are_compared_side_by_side(workspace, stub):
    workspace.write("ticket.json", CLOSED)
    workspace.write("cases.jsonl", jsonl(TICKETS[3:11]))
    workspace.write("terse.txt", "Terse")
    workspace.write("long.txt", "Long")
    is_right = {("org/big", "Long"), ("org/big", "Terse"), ("small", "Long")}.__contains__
    stub.answer = lambda asked: {
        "topic": "billing" if is_right((asked.body["model"], asked.body["messages"][0]["content"])) else "shipping"
    }
    setups = "--model", "org/big", "--model", "small", "--prompt", "long.txt", "--prompt", "terse.txt"
    command = "verify", "ticket.json", "--cases", "cases.jsonl", "--endpoint", stub.url, *setups
    assert [
        (run["label"], run["model"], counts(run["score"]["topic"])[0]) for run in workspace.report(*command)["runs"]
    ] == [
        ("big long.txt", "org/big", 8),
        ("big terse.txt", "org/big", 8),
        ("small long.txt", "small", 8),
        ("small terse.txt", "small", 0),
    ]
    run = workspace.run(*command)
    assert (run.code, "small terse.txt against big long.txt" in run.out.partition("\n")[0]) == (0, True)


APP = """
from openai import OpenAI
from pydantic import BaseModel

class Gist(BaseModel):
    gist: str

class Reply(BaseModel):
    reply: str

def read(text):
    messages = [{"role": "user", "content": f"Sum up: {text}"}]
    return OpenAI().chat.completions.parse(model="gpt-4o", messages=messages, response_format=Gist)

def answer(text):
    gist = read(text).choices[0].message.parsed
    messages = [{"role": "user", "content": f"Answer: {gist.gist}"}]
    return OpenAI().chat.completions.parse(model="gpt-4o", messages=messages, response_format=Reply)
"""


def test_a_chain_multiplies_the_valid_rates_of_its_steps(workspace, stub):
    workspace.write("app.py", APP)
    for name in ("Gist", "Reply"):
        workspace.write(f"contracts/{name}/cases.jsonl", jsonl({"input": text} for text in ("good", "bad")))
    stub.answer = lambda asked: dict.fromkeys(asked.schema["properties"], 7 if "bad" in asked.input else "Hi")
    [chain] = workspace.report("verify", *stub.flags)["chains"]
    assert ([step["call"] for step in chain["steps"]], chain["chance"]) == (["app.py::read", "app.py::answer"], 0.25)
    assert "is 25%, assuming that they fail independently" in workspace.run("verify", *stub.flags).out


def test_columns_and_logs_fill_the_holes_of_the_calls_own_prompt(workspace):
    workspace.write("app.py", APP)
    workspace.write("a.csv", "Text,gist\nMy bill,bill\n")
    workspace.write("b.jsonl", jsonl([{"messages": [{"role": "user", "content": "Sum up: My parcel"}]}]))
    workspace.run("cases", "import", "a.csv")
    workspace.run("cases", "import", "b.jsonl", "Gist")
    assert workspace.read("contracts/Gist/cases.jsonl").count('"input": {"text": "My ') == 2
    turns = [{"role": role, "content": "Hi"} for role in ("system", "user")]
    workspace.write("c.jsonl", jsonl([{"messages": turns}]))
    assert "1 logged call do not fit the call's prompt" in workspace.run("cases", "import", "c.jsonl", "Gist").out


def wide(fields, right):
    """Forty cases, of which `right` says how many each field gets."""
    rows = [{name: "yes" if n < right(name) else "no" for name in fields} for n in range(40)]
    expected = dict.fromkeys(fields, "yes")
    return [{"id": n, "input": "yes no " * 40, "expected": expected, "output": row} for n, row in enumerate(rows)]


@pytest.mark.parametrize("output_format", ["text", "markdown", "html", "json"])
def test_a_fall_is_never_hidden_under_better(workspace, output_format):
    logs = wide("ab", {"a": 10, "b": 30}.get), wide("ab", {"a": 40, "b": 28}.get)
    result = recorded(closed(a=STRING, b=STRING), *logs)
    assert first_line(result).startswith("better: ")
    assert "fell 5 points (within chance)" in schemalint.render(result, output_format).replace("\\", "")


@pytest.mark.parametrize("width", [0, 80, 120])
@pytest.mark.parametrize("versions", [1, 2, 5])
def test_a_schema_takes_at_most_40_lines(workspace, width, versions):
    fields = [f"field_{n}" for n in range(30)]
    logs = (wide(fields, lambda _, n=n: 38 - 7 * n) for n in range(versions))
    result = recorded(closed(**dict.fromkeys(fields, STRING)), *logs)
    lines = render(result.__class__(**vars(result) | {"findings": ()}), "text", Terminal(width)).splitlines()
    assert len(lines) <= 40
    assert sum(line.startswith("score: ") for line in lines) == 1
    assert any(line.startswith("Cases that") for line in lines)
