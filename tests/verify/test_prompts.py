"""Which prompt is sent, as a server on loopback receives it."""

import json

import pytest

from schemalint.cache import default_folder
from tests.verify.samples import CLOSED, TICKETS, comparison, jsonl

HEAD = """
import json
from pathlib import Path
from typing import Literal

import jinja2
import ollama
from openai import OpenAI
from pydantic import BaseModel


class Ticket(BaseModel):
    topic: Literal["billing", "shipping", "other"]


def route(text, shop, note=None):
"""
SYSTEM = '{"role": "system", "content": Path("rules.txt").read_text()}'
TEMPLATE = 'jinja2.Template(Path("ask.j2").read_text())'


def app(
    workspace, user='f"Ticket: {text}"', before="pass", call="ollama.chat(model='m', format=Ticket.model_json_schema()"
):
    messages = f'[{SYSTEM}, {{"role": "user", "content": {user}}}]'
    workspace.write("app.py", f"{HEAD}    {before}\n    return {call}, messages={messages})\n")
    workspace.write("rules.txt", "Route it.\n")


def sent(workspace, stub, given, *flags):
    workspace.write("cases.jsonl", jsonl([{"input": given}]))
    run = workspace.run("verify", "Ticket", "--cases", "cases.jsonl", "--no-derive", *stub.flags, *flags)
    assert run.code == 0, run.err
    return [message["content"] for message in stub.requests[-1].body["messages"]]


def refusal(workspace, stub, given, *flags):
    workspace.write("cases.jsonl", jsonl([{"input": given}]))
    run = workspace.run("verify", "Ticket", "--cases", "cases.jsonl", *stub.flags, *flags)
    assert (run.code, stub.requests) == (2, [])
    return " ".join(run.err.split())


@pytest.mark.parametrize(
    ("user", "before", "given", "expected"),
    [
        ('f"Ticket: {text}"', "pass", "Hi {text} {{ 1 }}", "Ticket: Hi {text} {{ 1 }}"),
        ('f"Ticket: {text}"', "pass", {"body": "Hi"}, "Ticket: Hi"),
        ('f"{shop}: {text}"', "pass", {"text": "Hi", "shop": 7}, "7: Hi"),
        ('f"{shop}: {text}"', "pass", {"input": "Hi", "shop": "A"}, "A: Hi"),
        ('f"{{input}} {text}"', "pass", "Hi", "{input} Hi"),
        ('f"Long {text}" if shop else f"Short {text}"', "pass", "Hi", "Long Hi"),
        ("ask", 'ask = f"T: {text}"\n    if note:\n        ask += f" Note: {note}"', "Hi", "T: Hi"),
        (
            "ask",
            'ask = f"T: {text}"\n    if note:\n        ask += f" N: {note}"',
            {"text": "a", "note": "b"},
            "T: a N: b",
        ),
    ],
)
def test_a_case_fills_the_calls_own_prompt(workspace, stub, user, before, given, expected):
    app(workspace, user, before)
    assert sent(workspace, stub, given) == ["Route it.\n", expected]


@pytest.mark.parametrize(
    ("source", "arguments", "given", "expected"),
    [
        ("{% if note %}{{ note }}! {% endif %}T: {{ text | upper }}", "text=text, note=note", "Hi", "T: HI"),
        ("{% for one in shop %}<{{ one }}>{% endfor %}", "shop=shop", {"shop": [1, 2]}, "<1><2>"),
        ("{% if strict %}Strict {% endif %}{{ kind }} {{ text }}", "text=text, strict=False, kind='A'", "Hi", "A Hi"),
        ("From {{ mail.sender }}: {{ mail.body }}", "mail=text", {"sender": "A", "body": "Hi"}, "From A: Hi"),
        ("{% include 'rules.txt' %} {{ text }}", "text=text", "Hi", "Route it. Hi"),
    ],
)
def test_the_applications_jinja_is_rendered(workspace, stub, source, arguments, given, expected):
    app(workspace, f"{TEMPLATE}.render({arguments})")
    workspace.write("ask.j2", source)
    assert sent(workspace, stub, given)[-1] == expected


def test_a_hole_that_nothing_fills_is_named_and_a_setting_can_fill_it(workspace, stub):
    app(workspace, 'f"{shop}: {text}"')
    assert "cases.jsonl:1: nothing fills `shop`, `text` in the prompt of `app.py::route`" in refusal(
        workspace, stub, "Hi"
    )
    assert "nothing fills `shop` in" in refusal(workspace, stub, {"text": "Hi"})
    workspace.write("schemalint.toml", '[verify.schemas.Ticket]\nholes = {shop = "Acme"}')
    assert sent(workspace, stub, "Hi")[-1] == "Acme: Hi"


def test_the_schema_is_shown_only_where_the_provider_shows_it(workspace, stub):
    app(workspace, call="OpenAI().chat.completions.parse(model='gpt-4o', response_format=Ticket")
    assert json.loads(sent(workspace, stub, "Hi")[0].splitlines()[-1]) == stub.requests[-1].schema
    assert sent(workspace, stub, "Hi", "--target", "ollama")[0] == "Route it.\n"


def test_a_schema_that_the_application_writes_into_its_prompt_is_no_hole(workspace, stub):
    app(workspace, 'f"{text}\\n{shape}"', "shape = json.dumps(Ticket.model_json_schema())")
    text, shape = sent(workspace, stub, "Hi")[-1].split("\n")
    assert (text, json.loads(shape)) == ("Hi", stub.requests[-1].schema)


def test_the_json_report_says_where_each_prompt_came_from(workspace, stub):
    app(workspace)
    workspace.write("cases.jsonl", jsonl([{"input": "Hi"}]))
    workspace.write("own.txt", "Sort it.")
    command = "verify", "Ticket", "--cases", "cases.jsonl", *stub.flags
    runs = workspace.report(*command)["runs"]
    runs += workspace.report(*command, "--prompt", "own.txt", "--prompt", "generic")["runs"]
    [call] = workspace.report("list")["calls"]
    assert [(run["prompt"]["source"], run["prompt"]["path"], run["prompt"]["line"]) for run in runs] == [
        ("call", "app.py", call["line"]),
        ("file", "own.txt", 1),
        ("generic", None, None),
    ]


def test_what_was_read_of_the_project_is_kept_for_the_next_run(workspace, stub):
    app(workspace)
    sent(workspace, stub, "Hi")
    assert list(default_folder().rglob("analysis/*"))


def test_worked_examples_go_through_the_same_prompt(workspace, stub):
    app(workspace)
    workspace.write("cases.jsonl", jsonl([TICKETS[0], TICKETS[3]]))
    workspace.run("verify", "Ticket", "--cases", "cases.jsonl", *stub.flags)
    contents = [message["content"] for message in stub.requests[0].body["messages"]]
    assert contents[1:] == ["Ticket: I was charged twice.", '{"topic": "billing"}', "Ticket: Invoice 0 is wrong."]


def test_a_flag_wins_over_a_schemas_setting_and_that_over_the_projects(workspace, stub):
    app(workspace)
    for name in ("flag", "own", "all"):
        workspace.write(f"{name}.j2", name + " {{ body | lower }}")
    workspace.write("schemalint.toml", '[verify]\nprompt = "all.j2"\nschemas.Ticket.prompt = "own.j2"')
    assert sent(workspace, stub, "Hi") == ["own hi"]
    assert sent(workspace, stub, "Hi", "--prompt", "flag.j2") == ["flag hi"]
    assert sent(workspace, stub, "Hi", "--prompt", "generic")[0].startswith("Answer in JSON with these fields:")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{{ input.__class__.__name__ }}", "cannot be rendered"),
        ("{% if input %}", "is not Jinja that can be run"),
        ("{{ input }} {% include 'gone.txt' %}", "uses `gone.txt`, which is not in the project"),
        ("{{ a }} {{ b }}", "nothing fills `a`, `b`"),
    ],
)
def test_a_template_that_cannot_be_rendered_is_refused(workspace, stub, source, message):
    app(workspace)
    workspace.write("p.j2", source)
    assert message in refusal(workspace, stub, "Hi", "--prompt", "p.j2")


def test_a_misspelt_schema_or_call_in_the_settings_is_refused(workspace, stub):
    app(workspace)
    workspace.write("schemalint.toml", '[verify.schemas.Tickets]\ncall = "route"')
    assert "did you mean `Ticket`?" in refusal(workspace, stub, "Hi")
    workspace.write("schemalint.toml", '[verify.schemas.Ticket]\ncall = "rout"')
    assert "`rout`" in refusal(workspace, stub, "Hi")


@pytest.mark.parametrize("output_format", ["text", "markdown", "html", "json"])
def test_every_report_names_the_prompt(workspace, stub, output_format):
    app(workspace)
    workspace.write("plain.json", CLOSED)
    workspace.write("cases.jsonl", jsonl(TICKETS[3:5]))
    for schema, name in (("Ticket", "app.py::route"), ("plain.json", "generic prompt")):
        assert (
            name
            in workspace.run("verify", schema, "--cases", "cases.jsonl", *stub.flags, "--format", output_format).out
        )


@pytest.mark.parametrize("config", ["", '[verify]\nprompt = "rules.txt"'], ids=["the call's", "a file"])
def test_a_change_to_the_prompt_alone_is_verified(workspace, stub, config):
    app(workspace)
    workspace.write("schemalint.toml", config)
    workspace.write("contracts/Ticket/cases.jsonl", jsonl(TICKETS[3:11]))
    workspace.commit()
    stub.answer = lambda asked: {"topic": "billing" if "Route" in asked.body["messages"][0]["content"] else "other"}
    review = "review", "--against", "HEAD", "--verify", *stub.flags
    workspace.write("app.py", "\n" + workspace.read("app.py"))
    assert (workspace.run(*review).code, stub.requests) == (0, [])
    workspace.write("rules.txt", "Guess.")
    report = workspace.report("verify", "--against", "HEAD", *stub.flags)
    assert comparison(report, "score", "topic")["verdict"] == "worse"
    run = workspace.run(*review)
    assert (run.code, "worse: Ticket" in run.out) == (1, True)


def test_a_script_is_asked_in_its_own_words(workspace, stub):
    workspace.write(
        "app.ts",
        """
import { generateObject } from "ai";
import { z } from "zod";
const Ticket = z.object({ topic: z.enum(["billing", "other"]) });
export const route = (model, text: string) =>
  generateObject({ model, schema: Ticket, system: `Route this: ${text}`, prompt: "Go." });
""",
    )
    assert sent(workspace, stub, "Hi") == ["Route this: Hi", "Go."]


def test_an_example_in_the_prompt_goes_with_its_withheld_label(workspace, stub):
    example = """"A fee"}, {"role": "assistant", "content": '{"topic": "billing"}'}, {"role": "user", "content": text"""
    app(workspace, example)
    workspace.write("cases.jsonl", jsonl([{"input": "Invoice 1"}]))
    workspace.run("verify", "Ticket", "--cases", "cases.jsonl", *stub.flags)
    assert [[message["content"] for message in asked.body["messages"][1:]] for asked in stub.requests] == [
        ["A fee", '{"topic": "billing"}', "Invoice 1"],
        ["Invoice 1"],
    ]


def test_a_log_of_the_old_prompt_is_asked_again_in_the_new(workspace, stub):
    app(workspace)
    workspace.commit()
    app(workspace, 'f"Mail: {text}"')
    messages = [{"role": "system", "content": "Route it."}, {"role": "user", "content": "Ticket: Hi"}]
    workspace.write("log.jsonl", jsonl([{"messages": messages}]))
    workspace.run("verify", "Ticket", "--against", "HEAD", "--cases", "log.jsonl", "--no-derive", *stub.flags)
    assert [asked.input for asked in stub.requests] == ["Ticket: Hi", "Mail: Hi"]
