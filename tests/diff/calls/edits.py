"""A small application in each language, and a way to edit it."""

import textwrap

MODELS = """
    from typing import Literal
    from pydantic import BaseModel, Field

    class Ticket(BaseModel):
        title: str
        score: int = Field(ge=1, le=5)

    class Brief(BaseModel):
        title: str

    class Twin(BaseModel):
        title: str
        score: int = Field(ge=1, le=5)

    class Urgent(Ticket):
        deadline: str
"""
APP = """
    import instructor
    from anthropic import Anthropic
    from openai import OpenAI
    from models import Brief, Ticket, Twin, Urgent

    client = instructor.from_openai(OpenAI())

    def triage(text):
        reply = OpenAI().responses.parse(model="gpt-4o", input=text, text_format=Ticket)
        return reply.output_parsed.score
"""
PARSE = 'OpenAI().responses.parse(model="gpt-4o", input=text, text_format=Ticket)'
PYTHON = {"models.py": MODELS, "app.py": APP}

SHAPES = """
    import { z } from "zod";
    export const Ticket = z.object({ title: z.string(), score: z.number().min(1).max(5) });
    export const Brief = z.object({ title: z.string() });
    export const Twin = z.object({ title: z.string(), score: z.number().min(1).max(5) });
"""
SCRIPT = """
    import { z } from "zod";
    import { generateObject, generateText } from "ai";
    import { openai } from "@ai-sdk/openai";
    import { anthropic } from "@ai-sdk/anthropic";
    import { Brief, Ticket, Twin } from "./shapes";

    export async function triage(prompt: string) {
      const { object } = await generateObject({ model: openai("gpt-4o"), schema: Ticket, prompt });
      return object.score;
    }
"""
TYPESCRIPT = {"shapes.ts": SHAPES, "app.ts": SCRIPT}


def swapped(files, path, old, new):
    assert old in files[path]
    return {**files, path: files[path].replace(old, new)}


def added(files, path, text):
    return {**files, path: textwrap.dedent(files.get(path, "")) + "\n" + textwrap.dedent(text)}


def edit(workspace, before, after):
    for path, text in before.items():
        workspace.write(path, text)
    workspace.commit()
    for path in before.keys() - after.keys():
        (workspace.root / path).unlink()
    for path, text in after.items():
        workspace.write(path, text)


def judged(workspace, before, after, *arguments):
    """The exit code of `diff`, and its changes."""
    edit(workspace, before, after)
    run = workspace.run("diff", *arguments, "--format", "json")
    return run.code, [change for schema in run.json["schemas"] for change in schema["changes"]]


def kinds(changes):
    return [change["kind"] for change in changes]
