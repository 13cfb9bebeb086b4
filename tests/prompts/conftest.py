import textwrap

import pytest

from schemalint.project import Project
from schemalint.tree.memory import MemoryTree

PYTHON = """\
import inspect, json, os, textwrap, yaml
from pathlib import Path
from openai import OpenAI
from pydantic import BaseModel
client = OpenAI()
class Out(BaseModel):
    answer: str
"""
SCRIPT = """\
import fs from "node:fs"; import path from "node:path"; import dedent from "dedent";
import { z } from "zod"; import { generateObject } from "ai";
const Out = z.object({ answer: z.string() });
"""


@pytest.fixture
def recover():
    """The prompt of a project's only call. Each of its words must be where its piece says that it is."""

    def prompt_of(path, source, others=None):
        head = {"py": PYTHON, "ts": SCRIPT}.get(path.rpartition(".")[2], "")
        texts = {path: head + textwrap.dedent(source), **(others or {})}
        project = Project(MemoryTree(texts))
        (call,) = project.discover().calls
        prompt = project.prompt(call)
        for piece in prompt.pieces if prompt else ():
            for offset, character in enumerate("" if piece.is_hole else piece.text):
                at = piece.locate(offset)
                written = texts[at.path].split("\n")[at.line - 1][at.column - 1 :]
                assert not (character.isascii() and character.isalpha()) or written.startswith(character)
        return prompt

    return prompt_of


@pytest.fixture
def said_by_call():
    def texts(path, source):
        head = {"py": PYTHON, "ts": SCRIPT}[path.rpartition(".")[2]]
        project = Project(MemoryTree({path: head + textwrap.dedent(source)}))
        return {call.id.partition("::")[2]: project.prompt(call).messages[0].text for call in project.discover().calls}

    return texts


@pytest.fixture
def said(recover):
    return lambda *arguments: [(message.role, message.text) for message in recover(*arguments).messages]
