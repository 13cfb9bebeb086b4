"""The code that a change leaves behind."""

import pytest

MODELS = """
    from typing import Literal
    from pydantic import BaseModel, Field

    class Ticket(BaseModel):
        summary: str
        topic: Literal["bug", "billing"]
        owner: str
        spare: int
"""
HANDLER = """
    from models import Ticket

    def handle(client):
        ticket = client.responses.parse(model="gpt-4o", input="", text_format=Ticket).output_parsed
        print(ticket.summary.upper())
        if ticket.topic == "bug":
            print("to engineering")
        elif ticket.topic == "billing":
            print("to finance")
        if ticket.owner is not None:
            print(ticket.owner.lower())
"""


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        ("summary: str", "", [5]),
        ("summary: str", "headline: str", [5]),
        ("summary: str", "summary: str = Field(alias='headline')", []),
        ("summary: str", "summary: str | None", [5]),
        ("owner: str", "owner: str | None", []),
        ('"billing"]', '"payment"]', [8]),
        ('"billing"]', '"billing", "other"]', [6]),
        ('Literal["bug", "billing"]', "str", [6]),
        ("spare: int", "", []),
    ],
)
def test_the_line_is_named_and_decides_the_exit_code(workspace, before, after, lines):
    workspace.write("models.py", MODELS)
    workspace.write("handler.py", HANDLER)
    workspace.commit()
    workspace.write("models.py", MODELS.replace(before, after))
    [schema] = workspace.report("diff")["schemas"]
    places = [(place["path"], place["line"]) for change in schema["changes"] for place in change["left_behind"]]
    assert places == [("handler.py", line) for line in lines]
    run = workspace.run("diff", "--fail-on", "left-behind")
    assert run.code == bool(lines)
    assert ("left behind: this" in run.out) == bool(lines)
