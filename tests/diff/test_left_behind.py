"""The code that a change leaves behind."""

import pytest

MODELS = """
    from typing import Literal
    from pydantic import BaseModel, Field

    class Ticket(BaseModel):
        summary: str
        topic: Literal["bug", "billing"]
        owner: str
        title: str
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
        title = ticket.title
        print(title.upper(), title.lower())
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
        ("title: str", "", [12]),
        ("title: str", "title: str | None", [13]),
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


ZOD = """
    import { generateObject } from "ai";
    import { z } from "zod";

    const Ticket = z.object({ summary: z.string(), urgent: z.boolean() });

    export async function handle(model, prompt) {
      const { object } = await generateObject({ model, prompt, schema: Ticket });
      return object.urgent ? object.summary.trim() : "";
    }
"""


@pytest.mark.parametrize("after", ["", "summary: z.string().nullable(),", "summary: z.string().optional(),"])
def test_typescript_is_left_behind_too(workspace, after):
    workspace.write("handle.ts", ZOD)
    workspace.commit()
    workspace.write("handle.ts", ZOD.replace("summary: z.string(),", after))
    [schema] = workspace.report("diff")["schemas"]
    assert [place["line"] for change in schema["changes"] for place in change["left_behind"]] == [8]
