import pytest

APP = """
from typing import Literal
from openai import OpenAI
from pydantic import BaseModel

class Out(BaseModel):
    {}

def ask(text):
    return OpenAI().responses.parse(model="gpt-5", instructions={!r}, input=text, text_format=Out)
"""
TICKET = "team: Literal['billing', 'sales', 'legal']; due_day: int; note: str | None"
FILLED = '"team": "sales", "due_day": 3'


def found(workspace, rule, fields, prompt):
    workspace.write("app.py", APP.format(fields, prompt))
    report = workspace.report("check", "--select", rule)
    assert report["errors"] == []
    return report["findings"]


@pytest.mark.parametrize(
    ("prompt", "word"),
    [
        ("Set `due_date` to the deadline.", "due_date"),
        ("Give the due_day. If there is none, return -1 as the dued_day", "dued_day"),
        ("Return these fields:\n- team: who\n- due_day: when\n- mood: how", "mood"),
        ("Classify it as billing, sales, legal or returns.", "returns"),
        ("Teams:\n- billing: money\n- sales: deals\n- support: help", "support"),
        ("If unsure, set team to 'unknown'.", "unknown"),
        ("If there is no deadline, due_day should be null.", "If there"),
        ("Omit due_day if there is none.", "Omit"),
        (f'Reply like this: {{{FILLED}, "mood": "sad"}}', "mood"),
        ('Output: {"team": "sales", "due_day": null}', "due_day"),
        ('Output: {"team": "sales", "note": "x"}', "{"),
        ('Respond in JSON: {"answer": "..."}', "{"),
        ('Your response must follow this format: {"answer": "..."}', "{"),
        ('Return only JSON, with the "mood" key as a string.', "mood"),
        ('Give the "note" key as a list of strings.', "Give"),
    ],
)
def test_a_disagreement_points_at_the_prompt(workspace, prompt, word):
    (finding,) = found(workspace, "prompt-disagrees", TICKET, prompt)
    (place,) = finding["related"]
    assert workspace.read("app.py").split("\n")[place["line"] - 1][place["column"] - 1 :].startswith(word)


@pytest.mark.parametrize(
    "prompt",
    [
        f'You will receive {{{FILLED}, "mood": "sad"}}.',
        f'Wrong output: {{{FILLED}, "mood": "sad"}}',
        'Output: {"team": "<team>", "due_day": "number", "note": null}',
        'Output: {"team": "sales", ...}',
        'Output: {"team": "sales, "due_day": 3, "note": "x"}',
        "Never set due_day to null. Set note to null if there is none.",
        "The due_day must not be null.",
        "The input has a `due_date` field.",
        "Pick billing, sales or legal depending on the topic.",
        "Use null for any missing field.",
        'The "note" field should be a list of what went wrong, in one sentence.',
    ],
)
def test_agreement(workspace, prompt):
    assert found(workspace, "prompt-disagrees", TICKET, prompt) == []


@pytest.mark.parametrize(
    ("fields", "prompt", "severities"),
    [
        ("price: float", "Extract the offer.", ["warning"]),
        ("price: float", "Be brief.", ["note"]),
        ("price: float", "Extract its main ideas.", ["note"]),
        ("price: float", "Invent a product.", []),
        ("price: float", "Extract the offer. If no price is given, use -1.", []),
        ("price: float", "Extract the offer. For a gift, set tax and price to 0.", []),
        ("price: float", "Extract the offer. Never set price to 0.", ["warning"]),
        ("price: float", "Extract the offer. If nothing is found, make your best guess.", []),
        ("price: float", "Extract the offer. If nothing is found, do not guess.", ["warning"]),
        ("booking_price: float", "Generate a price for this booking.", []),
        ("booking_price: float", "Write a note on this booking.", ["warning"]),
        ("year_founded: int", "Search for the year it was founded.", ["warning"]),
        ("year_founded: int", "Given the following text, create a Company object.", ["warning"]),
        ("total: float; breakdown: str", "Extract the marks.", []),
        ("ok: bool; why: str", 'If fine, reply {"ok": true}\nIf not, reply {"ok": false, "why": "x"}', ["warning"]),
        ("element: str", "Return the match. Otherwise, return an empty object.", ["warning"]),
    ],
)
def test_the_prompt_says_whether_a_field_is_forced(workspace, fields, prompt, severities):
    assert [one["severity"] for one in found(workspace, "forced-field", fields, prompt)] == severities


def test_a_reorder_names_the_example_that_shows_the_old_order(workspace):
    found(workspace, "order", "ok: bool; reason: str", 'Reply as {"ok": true, "reason": "x"}')
    workspace.write("app.py", workspace.read("app.py").replace("; ", "\n    "))
    assert "to do: app.py:10:" in workspace.run("check", "--fix").out


def test_sarif_has_the_prompts_line(workspace):
    found(workspace, "prompt", TICKET, "Omit due_day if there is none.")
    (result,) = workspace.run("check", "--select", "prompt", "--format", "sarif").json["runs"][0]["results"]
    assert result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 9
