"""What is remembered of scripts equals what a first run finds, whatever was edited in between."""

import random
import subprocess
import sys

import pytest

from schemalint.cache import Cache
from schemalint.discovery.model import Scope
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
    "src/index.ts": ['export * from "./schema"; export * from "./ask"', 'export * from "./next.js"'],
    "src/next.ts": ['export * from "./schema"', Z + "export const S = z.object({ next: z.null() })"],
    "src/one.test.ts": ['import { S } from "."; S.parse(text).b', 'import { L } from "@/labels"\nL.push("mock")'],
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
        AI + 'import { S } from "./index"; (await generateObject({ schema: S })).object.a',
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


@pytest.fixture
def parsed(monkeypatch):
    paths, parse = [], Script.__init__
    monkeypatch.setattr(Script, "__init__", lambda self, path, text: paths.append(path) or parse(self, path, text))
    return paths


def test_an_edit_redoes_only_what_read_the_file(tmp_path, parsed):
    texts = {f"{name}.ts": AI + Z + "generateObject({ schema: z.object({}) })" for name in "abc"}
    first = Project(tree_of(texts), cache=Cache(tmp_path))
    first.discover()
    first.save()
    parsed.clear()
    found = Project(tree_of(texts | {"b.ts": f"\n{texts['b.ts']}"}), cache=Cache(tmp_path)).discover()
    assert (len(found.schemas), parsed) == (3, ["b.ts"])


def test_a_comparison_takes_fingerprints_only_of_what_it_asks_about(tmp_path, parsed):
    texts = {f"{name}.ts": AI + Z + "generateObject({ schema: z.object({ a: load() }) })" for name in "ab"}
    checked = Project(tree_of(texts), cache=Cache(tmp_path), compares=False)
    assert [schema.unknowns[0].behind for schema in checked.discover().schemas] == [None, None]
    checked.save()
    parsed.clear()
    (schema,) = Project(tree_of(texts), cache=Cache(tmp_path)).discover(["b.ts"], Scope.OUTPUTS).schemas
    assert schema.unknowns[0].behind
    assert parsed == ["b.ts"]


def test_an_index_leads_only_to_the_module_that_exports_a_name(tmp_path, parsed):
    texts = {
        "call.ts": AI + 'import { Shape } from "./index"; generateObject({ schema: Shape })',
        "index.ts": 'export * from "./shape"; export * from "./user"; export * from "./other"',
        "shape.ts": Z + "export const Shape = z.object({})",
        "user.ts": 'import { Shape } from "./shape"; export const list = [Shape]',
        "other.ts": "export const other = 1",
    }
    first = Project(tree_of(texts), cache=Cache(tmp_path))
    assert [schema.id for schema in first.discover().schemas] == ["shape.ts::Shape"]
    assert parsed == ["call.ts", "index.ts", "shape.ts"]
    first.save()
    Project(tree_of(texts | {"other.ts": "export const other = 2"}), cache=Cache(tmp_path)).discover()
    assert len(parsed) == 3


@pytest.mark.parametrize(
    "module",
    [
        "export const first = 1,\n  // the second\n  S = MADE",
        "export const { S } = { S: MADE }",
        "export const [S] = [MADE]",
        "const made = MADE; export {\n  made as S,\n}",
        "export /* shared */ const S = MADE",
        "exports.S = MADE",
    ],
)
def test_every_way_to_export_shows_through_an_index(module):
    texts = {
        "call.ts": AI + 'import { S } from "./index"; generateObject({ schema: S })',
        "index.ts": 'export * from "./shape"',
        "shape.ts": Z + module.replace("MADE", "z.object({ a: z.string() })"),
    }
    assert [schema.path for schema in Project(tree_of(texts)).discover().schemas] == ["shape.ts"]


def test_tests_are_searched_only_for_a_field_that_nothing_else_reads(parsed):
    made = "export const S = z.object({ a: z.string(), b: z.string() });"
    call = AI + Z + made + "const { object } = await generateObject({ schema: S }); use(object.a"
    test = {"call.test.ts": 'import { S } from "./call"; use(S.parse(text).b)'}
    for ending, expected in ((", object.b)", ["call.ts"]), (")", ["call.ts", "call.test.ts"])):
        parsed.clear()
        project = Project(tree_of(test | {"call.ts": call + ending}))
        assert project.unread_fields(project.discover().schemas[0]) == set()
        assert parsed == expected


def test_a_warm_run_never_loads_the_parser(workspace):
    for path, versions in VERSIONS.items():
        workspace.write(path, versions[0])
    code = (
        "import sys; from schemalint.project import open_project; project, paths = open_project();"
        "assert project.discover(paths).calls; project.save(); print('tree_sitter' in sys.modules)"
    )
    runs = [subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True) for _ in range(2)]
    assert [run.stdout.strip() for run in runs] == ["True", "False"]
