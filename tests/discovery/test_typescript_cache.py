"""What is remembered of scripts equals what a first run finds, whatever was edited in between."""

import random
import subprocess
import sys

import pytest

from schemalint.cache import Cache
from schemalint.languages.typescript.syntax import Script
from schemalint.project import Project
from schemalint.tree.memory import MemoryTree

Z = 'import { z } from "zod"; '
AI = 'import { generateObject, jsonSchema } from "ai"; import { openai } from "@ai-sdk/openai"; '
# Every version of each file. It may be missing too.
VERSIONS = {
    "package.json": ['{"dependencies": {"ai": "^4", "zod": "^3"}}', '{"dependencies": {"ai": "^6"}}', "{"],
    "tsconfig.json": [f'{{"compilerOptions": {{"paths": {{"@/*": ["./{to}/*"]}}}}}}' for to in ("src", "next")],
    "kit/package.json": ['{"name": "kit", "main": "dist/index.js"}', '{"name": "other"}'],
    "kit/src/index.ts": [Z + "export const Line = z.object({ sku: z.string() })", "export const Line = make()"],
    "src/labels.ts": ['export const L = ["a"]', 'export { default as L } from "./l.json"', "export const L = (;"],
    "src/labels/index.ts": ['export const L = ["folder"]', 'import { M } from "../schema"; export const L = [...M]'],
    "src/l.json": ['["x"]', '["y"]'],
    "next/labels.ts": ['export const L = ["b", "c"]', "export const L = load()"],
    "src/schema.ts": [
        Z + 'import { L } from "@/labels"; export const M = [...L], S = z.object({ a: z.enum(L), b: z.enum(M) })',
        Z + 'import { Line } from "kit"; export const S = z.object({ line: Line, n: z.int() })',
        Z + "export const S = z.object({}); // schemalint: not-output",
    ],
    "src/plugin.ts": ['import { L } from "@/labels"\nL.push("late")', "const strictJsonSchema = false"],
    "src/ask.ts": [
        AI + 'export const ask = (schema) => generateObject({ model: openai("o3"), schema, ...more })',
        AI + Z + "export const ask = (item) => generateObject({ schema: z.object({ all: z.array(item) }) })",
    ],
    "src/one.ts": [
        'import { ask } from "./ask"; import { S } from "./schema"; async function f() { (await ask(S)).object.a }',
        AI + "generateObject({ schema: jsonSchema({ type: 'object' }) })",
        "ask(;",
    ],
    "src/two.ts": [
        Z + 'import { ask } from "./ask"; function g() { ask(z.object({ b: z.string(), c: z.null() })) }',
        AI + 'import { S } from "./schema"; generateObject({ schema: S.partial() })',
    ],
}


def answers(project, path=""):
    found = project.discover([path])
    schemas = [
        (each.id, each.document, each.sends, each.unknowns, each.parts, each.library, project.unread_fields(each))
        for each in found.schemas
    ]
    return schemas, found.calls, found.errors


def tree_of(texts):
    return MemoryTree(dict(texts))


@pytest.mark.parametrize("seed", range(6))
def test_cached_answers_equal_uncached_ones(seed, tmp_path):
    chance = random.Random(seed)
    texts = {path: versions[0] for path, versions in VERSIONS.items()}
    refreshed = Project(tree_of(texts))
    for _ in range(25):
        for path in chance.sample(sorted(VERSIONS), chance.randint(1, 2)):
            texts[path] = chance.choice([*VERSIONS[path], *VERSIONS[path], None])
        present = {path: text for path, text in texts.items() if text}
        refreshed.refresh(tree_of(present))
        from_disk = Project(tree_of(present), cache=Cache(tmp_path))
        for asked in chance.sample(["", "src/schema.ts", "src/two.ts"], 2):
            expected = answers(Project(tree_of(present)), asked)
            assert answers(refreshed, asked) == expected
            assert answers(from_disk, asked) == expected
        from_disk.save()


def test_an_edit_redoes_only_what_read_the_file(tmp_path, monkeypatch):
    texts = {f"{name}.ts": AI + Z + "generateObject({ schema: z.object({}) })" for name in "abc"}
    first = Project(tree_of(texts), cache=Cache(tmp_path))
    first.discover()
    first.save()
    parsed, parse = [], Script.__init__
    monkeypatch.setattr(Script, "__init__", lambda self, path, text: parsed.append(path) or parse(self, path, text))
    found = Project(tree_of(texts | {"b.ts": f"\n{texts['b.ts']}"}), cache=Cache(tmp_path)).discover()
    assert (len(found.schemas), parsed) == (3, ["b.ts"])


def test_a_warm_run_never_loads_the_parser(workspace):
    for path, versions in VERSIONS.items():
        workspace.write(path, versions[0])
    code = (
        "import sys; from schemalint.project import open_project; project, paths = open_project();"
        "assert project.discover(paths).calls; project.save(); print('tree_sitter' in sys.modules)"
    )
    runs = [subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True) for _ in range(2)]
    assert [run.stdout.strip() for run in runs] == ["True", "False"]
