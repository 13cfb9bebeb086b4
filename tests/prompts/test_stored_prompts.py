import json

import pytest
import yaml

from schemalint.cache import Cache
from schemalint.project import Project
from schemalint.tree.folder import FolderTree

SCHEMA = {"type": "object", "properties": {"answer": {"type": "string"}}}
REQUEST = {
    "model": "gpt-4o",
    "messages": [
        {"role": "developer", "content": 'Be brief.\nnever say "no", café'},
        {"role": "user", "content": [{"type": "text", "text": "Sort {{ mail }}"}]},
    ],
    "response_format": {"type": "json_schema", "json_schema": {"name": "out", "schema": SCHEMA}},
}


@pytest.mark.parametrize(("path", "dump"), [("request.json", json.dumps), ("request.yaml", yaml.safe_dump)])
def test_a_request_body(said, path, dump):
    assert said(path, dump(REQUEST)) == [("system", 'Be brief.\nnever say "no", café'), ("user", "Sort {mail}")]


@pytest.mark.parametrize("language", ["py", "ts"])
def test_a_cached_prompt_follows_every_file_that_it_read(workspace, tmp_path, language):
    def text(cache):
        project = Project(FolderTree(workspace.root), cache=cache)
        prompt = project.prompt(project.discover().calls[0])
        project.save()
        return prompt

    python = """
    from openai import OpenAI
    from pydantic import BaseModel
    from words import LEAD
    class Out(BaseModel):
        answer: str
    OpenAI().responses.parse(input=LEAD + open("ask.md").read(), text_format=Out)
    """
    script = """
    import { z } from "zod"; import { generateObject } from "ai"; import fs from "fs"; import { LEAD } from "./words";
    generateObject({ prompt: LEAD + fs.readFileSync("ask.md"), schema: z.object({ answer: z.string() }) });
    """
    workspace.write(f"a.{language}", python if language == "py" else script)
    declare = "LEAD = '{}'" if language == "py" else "export const LEAD = '{}'"
    steps = [
        (f"words.{language}", declare.format("One "), "One {value}"),
        ("ask.md", "two", "One two"),
        ("ask.md", "three", "One three"),
        (f"words.{language}", declare.format("Four "), "Four three"),
        ("other.txt", "five", "Four three"),
    ]
    for path, content, expected in steps:
        workspace.write(path, content)
        cached = text(Cache(tmp_path / "cache"))
        assert cached == text(Cache())
        assert cached.messages[0].text == expected
