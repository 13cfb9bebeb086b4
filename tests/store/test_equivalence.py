"""Whatever is edited, added or deleted, what the store kept equals what is worked out afresh."""

import random

import pytest

from schemalint import render
from schemalint.cache import Cache
from schemalint.languages.python import indexing
from schemalint.lint.engine import audit
from schemalint.lint.options import CheckOptions
from schemalint.project import Project, open_project
from schemalint.project import project as project_module
from schemalint.project.listing import Request
from schemalint.prompts.python import requests
from schemalint.store import Archive, Store
from schemalint.store.facts import Facts
from schemalint.tree import MemoryTree

MODEL = "from pydantic import BaseModel\nfrom typing import *\n"
ASK = "from openai import OpenAI\ndef ask(shape, model='gpt-5'):\n"
ASK += "    return OpenAI({}).responses.parse(model=model, text_format=shape).output_parsed\n"
# The versions of each file. Any of them may also be absent.
FILES = {
    "app/__init__.py": [
        "",
        "from .models import *",
        "from .other import Out",
        "def __getattr__(name):\n    from .models import Out",
    ],
    "app/models.py": [
        MODEL
        + "from .labels import KINDS\nclass Out(BaseModel):\n    verdict: Literal[tuple(KINDS)]\n    reasoning: str",
        MODEL + "from .base import Base\nclass Out(Base):\n    email: str\n    spare: int",
        MODEL + "from .settings import settings\nclass Out(BaseModel):\n    a: Literal[settings.kinds]\n    b: int",
        MODEL + "class Out(BaseModel):\n    email: str\n    b: int\n__all__ = []",
        "class Out(BaseModel:",
    ],
    "app/models/__init__.py": [MODEL + "class Out(BaseModel):\n    shadow: int\n    email: str"],
    "app/other.py": [MODEL + "class Out(BaseModel):\n    z: int\n    email: str"],
    "app/base.py": [
        MODEL + "class Base(BaseModel):\n    a: int",
        MODEL + "class Base(BaseModel):\n    c: dict",
        "def (",
    ],
    "app/labels.py": ["KINDS = ['a', 'b']", "KINDS = ['a']", "import json\nKINDS = json.load(open('kinds.json'))"],
    "app/more_labels.py": ["from app.labels import KINDS\nKINDS.append('c')", "KINDS = []"],
    "app/kinds.json": ['["a"]', '["a", "b"]'],
    "app/settings.py": [f"class S:\n    kinds = {kinds}\nsettings = S()" for kinds in ("('a',)", "('b',)")],
    "app/llm.py": [ASK.format(""), ASK.format("base_url='https://api.x.ai'"), "def ask(shape): ..."],
    "app/env.py": ["base_url = 1", ""],
    "main.py": [
        "from app import Out\nfrom app.llm import ask\nprint(ask(Out).email)",
        "from app.models import Out\nfrom app.llm import ask\ndef run():\n    return ask(list[Out], 'gpt-4o')",
        "import app.models\nclient.responses.parse(text_format=app.models.Out, input='Say why').output_parsed.b",
        "from app.llm import ask\nask(load())",
    ],
    "worker.py": ["from main import run\nfor one in run():\n    one.spare", "from app.llm import ask\nask("],
    "tests/test_app.py": ["from app.llm import ask\nask(int)"],
}


def answers(project):
    found = project.discover()
    schemas = [
        (one.id, one.document, one.sends, one.unknowns, one.locate(""), project.usage(one)) for one in found.schemas
    ]
    report = render(audit(project, Request(), CheckOptions(pedantic=True)), "json")
    return schemas, found.calls, found.unresolved, found.errors, report


@pytest.mark.parametrize("seed", range(4))
def test_the_kept_answer_is_the_fresh_one(workspace, seed):
    chance = random.Random(seed)
    workspace.write("pyproject.toml", "")
    for path, versions in FILES.items():
        if path != "app/models/__init__.py":
            workspace.write(path, versions[0])
    living, seen = open_project(use_cache=False)[0], []
    for _ in range(40):
        path = chance.choice(sorted(FILES))
        if chance.random() < (0.7 if path == "app/models/__init__.py" else 0.15):
            (workspace.root / path).unlink(missing_ok=True)
        else:
            workspace.write(path, "\n" * chance.randrange(2) + "#\n" + chance.choice(FILES[path]))
        living.refresh()
        fresh = answers(open_project(use_cache=False)[0])
        assert answers(open_project()[0]) == fresh
        assert answers(living) == fresh
        seen.append(repr(fresh))
    assert len(set(seen)) > 5


def test_a_prompt_outlasts_edits_to_another_call_and_to_its_own_schema(workspace, monkeypatch):
    workspace.write("pyproject.toml", "")
    workspace.write("shape.py", MODEL + "class Out(BaseModel):\n    a: int")
    call = "from shape import Out\nclient.responses.parse(text_format=Out, input='Count')"
    for name in ("one", "two"):
        workspace.write(f"{name}.py", call)
    recovered, recover = [], requests.python_prompt
    monkeypatch.setattr(requests, "python_prompt", lambda *given: recovered.append(given[-1].path) or recover(*given))
    workspace.run("list")
    workspace.write("two.py", call.replace("Count", "Count again"))
    workspace.write("shape.py", MODEL + "class Out(BaseModel):\n    b: int")
    workspace.run("list")
    assert recovered == ["one.py", "two.py", "two.py"]


def test_scripts_that_held_nothing_are_read_again_after_an_edit(workspace, monkeypatch):
    monkeypatch.setattr(project_module, "_MANY_FILES", 1)
    workspace.write("pyproject.toml", "")
    workspace.write("main.py", MODEL + "class Out(BaseModel):\n    a: int\nllm.with_structured_output(Out)")
    call = 'import { z } from "zod"; import { generateObject } from "ai";\ngenerateObject({ schema: z.object({}) });'
    counts = []
    for script in "let a;", call, "let b;":
        workspace.write("page.ts", script)
        counts.append(len(workspace.report("list", ".")["schemas"]))
    assert counts == [1, 2, 1]


def test_a_search_outlasts_what_asked_for_it(monkeypatch):
    archive = Archive()
    store = Store(MemoryTree({"a.py": "word", "b.py": ""}), archive)
    store.remember("found", lambda: (store.text("b.py"), store.files_with((".py",), "word")))
    for text in "#", "word":
        store = Store(MemoryTree({"a.py": "word", "b.py": text}), archive)
    monkeypatch.delattr(Facts, "search")
    assert store.files_with((".py",), "word") == ["a.py", "b.py"]


def test_work_follows_what_changed(workspace, monkeypatch):
    workspace.write("pyproject.toml", "")
    for name in ("one", "two"):
        workspace.write(f"{name}.py", MODEL + "class Out(BaseModel):\n    a: int\nllm.with_structured_output(Out)")
    parsed, parse = [], indexing.parse
    monkeypatch.setattr(indexing, "parse", lambda text, path: parsed.append(path) or parse(text, path))

    def parsed_by_a_run():
        parsed.clear()
        project, _ = open_project()
        assert len(project.discover().schemas) == 2
        project.save()
        return sorted(parsed)

    assert parsed_by_a_run() == ["one.py", "two.py"]
    assert parsed_by_a_run() == []
    workspace.write("unrelated.py", "x = 1")
    assert parsed_by_a_run() == []
    workspace.write("two.py", workspace.read("two.py").replace("a: int", "b: int"))
    assert parsed_by_a_run() == ["two.py"]


def test_the_cache_does_not_grow_with_each_edit(workspace):
    workspace.write("pyproject.toml", "")
    workspace.write("llm.py", "def ask(shape):\n    return client.responses.parse(text_format=shape)")
    workspace.write("main.py", MODEL + "from llm import ask\nclass Out(BaseModel):\n    a: str\nask(Out)")
    counts = []
    for path in ["main.py", "llm.py"] * 3:
        workspace.write(path, "#\n" + workspace.read(path))
        project, _ = open_project()
        answers(project)
        counts.append(len(project.store._state.encoded))
    assert counts[-2:] == counts[:2]


def test_a_comparison_takes_no_shallow_fingerprint_from_a_check(tmp_path):
    source = (
        "from pydantic import BaseModel, Field\n"
        "def base():\n    return int(input())\n"
        "def limit():\n    return base() + 1\n"
        "class Out(BaseModel):\n    size: int = Field(le=limit())\n"
        "llm.with_structured_output(Out)\n"
        "llm.with_structured_output(registry[limit()])\n"
    )

    def discovered(**options):
        project = Project(MemoryTree({"a.py": source}), **options)
        found = project.discover()
        project.save()
        return [schema.unknowns for schema in found.schemas], found.calls

    shallow, deep = discovered(cache=Cache(tmp_path), compares=False), discovered()
    assert shallow != deep
    assert discovered(cache=Cache(tmp_path)) == deep
