"""What is remembered of an output's consumers equals what a first run finds."""

import random

import pytest

from schemalint.cache import Cache
from schemalint.consumers.python.worklist import Worklist
from schemalint.consumers.typescript.following import Follower
from schemalint.languages.python import program
from schemalint.languages.typescript.syntax import Script
from schemalint.project import Project
from schemalint.tree.memory import MemoryTree

MODELS = "from pydantic import BaseModel\nclass A(BaseModel): x: str; {}: str\nclass B(BaseModel): p: str; q: str\n"
ASK = "import openai\ndef ask(text, shape):\n    r = openai.OpenAI().responses.parse(input=text, text_format=shape)\n"
USES = "from ask import ask\nfrom models import A, B\nfrom show import show\n"
ZOD = 'import { z } from "zod"; import { generateObject } from "ai"; import { show } from "./show"; '
SEND = "(await generateObject({{ prompt, schema: z.object({{ x: z.string(), {}: z.string() }}) }})).object"
# Every version of each file. It may be missing too.
VERSIONS = {
    "models.py": [MODELS.format("y"), MODELS.format("z")],
    "ask.py": [ASK + "    return r.output_parsed", ASK + "    print(r)\n    return r.output_parsed"],
    "show.py": [
        "def show(a): return a.x",
        "def show(a): return f'{a.y}'",
        "from two import second as show",
        "def show(",
    ],
    "one.py": [USES + "def first(): return ask('', A)\nprint(show(first()))", USES + "ask(show(ask('', A)), B).p"],
    "two.py": [USES + "def second(text): return ask(text, B).q", "from one import first\nsave(first().y)"],
    "three.py": ["from models import A\ndef f(a: A): a.y", "import json\njson.load(open('s.schema.json'))\nr['x']"],
    "s.schema.json": ['{"type": "object", "properties": {"x": {"type": "string"}, "y": {"type": "string"}}}'],
    "show.ts": ["export const show = (a) => a.x", "export const show = (a) => `${a.y}`", "export const show = (;"],
    "one.ts": [
        ZOD + f"console.log(show({SEND.format('y')}))",
        ZOD + f"import {{ go }} from './two'; go({SEND.format('z')})",
    ],
    "two.ts": [ZOD + f"export async function go(prompt) {{ {SEND.format('y')}.x }}", "load('s.schema.json').y"],
}
FIRST = {path: versions[0] for path, versions in VERSIONS.items()}


def answers(project):
    found = project.discover()
    by_schema = [(project.unread_fields(schema), project.usage(schema)) for schema in found.schemas]
    return by_schema, {call.id: project.consumers(call) for call in found.calls}


@pytest.mark.parametrize("seed", range(4))
def test_cached_answers_equal_uncached_ones(seed, tmp_path):
    chance, texts = random.Random(seed), dict(FIRST)
    refreshed = Project(MemoryTree(dict(texts)))
    for _ in range(20):
        for path in chance.sample(sorted(VERSIONS), chance.randint(1, 2)):
            texts[path] = chance.choice([*VERSIONS[path] * 3, None])
        present = {path: text for path, text in texts.items() if text}
        refreshed.refresh(MemoryTree(dict(present)))
        from_disk = Project(MemoryTree(dict(present)), cache=Cache(tmp_path))
        assert answers(refreshed) == answers(from_disk) == answers(Project(MemoryTree(dict(present))))
        from_disk.save()


def test_a_warm_run_parses_nothing(tmp_path, monkeypatch):
    cold = Project(MemoryTree(dict(FIRST)), cache=Cache(tmp_path))
    expected = answers(cold)
    cold.save()
    monkeypatch.setattr(program, "read_module", None)
    monkeypatch.setattr(Script, "__init__", None)
    assert answers(Project(MemoryTree(dict(FIRST)), cache=Cache(tmp_path))) == expected


def test_an_edit_traces_nothing_that_did_not_read_the_file(monkeypatch):
    project = Project(MemoryTree(FIRST | {"other.py": "n = 1", "other.ts": "let n = 1"}))
    expected = answers(project)
    monkeypatch.setattr(Worklist, "__init__", None)
    monkeypatch.setattr(Follower, "__init__", None)
    project.refresh(MemoryTree(FIRST | {"other.py": "n = 2", "other.ts": "let n = 2"}))
    assert answers(project) == expected
