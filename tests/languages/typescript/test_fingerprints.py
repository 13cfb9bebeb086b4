"""In each case `{{a|b}}` is an edit from `a` to `b`."""

import re

import pytest

EDIT = re.compile(r"\{\{(.*?)\|(.*?)\}\}")
SEND = "; generateObject({ schema: z.object({ a: z.enum(pick(K)) }) })"


@pytest.fixture
def versions(scripts):
    def fingerprints(main, others, side):
        texts = {path: EDIT.sub(side, text) for path, text in others.items()}
        found = scripts(EDIT.sub(side, main), texts).discover()
        unread = [payload.unread for call in found.calls for payload in call.payloads if payload.unread]
        unread += [unknown for schema in found.schemas for unknown in schema.unknowns]
        assert unread and not found.errors
        return [each.behind for each in unread]

    return lambda main, others=(): [fingerprints(main, dict(others), side) for side in (r"\1", r"\2")]


def shapes(fingerprints):
    return [(each.shape, each.arguments) for each in fingerprints]


@pytest.mark.parametrize(
    "code",
    [
        "const K = `{{a|b}} ${x}`",
        "const K = process.env.{{A|B}}",
        "const settings = { labels: load({{1|2}}), port: 1 }; const K = settings.labels",
        "const settings = { ...base(), deep: { labels: {{1|2}} } }; const { deep: { labels: K } } = settings",
        "const s = { a: 1, b: 2 }; const K = f(s.a, s.b, s.{{a|b}})",
        "const settings = { labels: 1 }; settings.labels = {{2|3}}; const K = settings.labels",
        "class Settings { labels = {{1|2}} }; const K = new Settings().labels",
        "class A { constructor(n) { this.labels = n } }; class B extends A {}; const K = new B({{1|2}}).labels",
        "const K = []; for (const each of [{{1|2}}]) K.push(each)",
        "const K = []; for (const each of all) { if (each > {{1|2}}) continue; K.push(each) }",
        "const K = []; [{{1|2}}].forEach((each) => K.push(each))",
        "const K = []; if ({{a|b}}) K.push(1)",
        "const K = {}; function fill(into) { into.a = {{1|2}} }; fill(K)",
        "const K = new Map(); function add(name) { K.set(name, 1) }; add('a'); {{|add('b')}}",
        "const K = new Registry(); K.register({{1|2}})",
        "let K = 1; try { K = {{2|3}} } catch {}",
        "if (x) { var K = {{1|2}} } else { var K = 3 }",
        "if (x) { var K = 1 } else { var K = {{2|3}} }",
        "import { {{A|B}} as K } from 'a-package'",
        "enum K { A = {{1|2}} }",
        "const K = { description: '{{a|b}}' }",
        "const K = { {{description|other}}: 'Some prose' }",
    ],
)
def test_an_edit_behind_an_unread_part_moves_its_shape(versions, code):
    old, new = versions(code + SEND)
    assert shapes(old) != shapes(new)


@pytest.mark.parametrize(
    ("code", "others"),
    [
        ("import K from './k.json'", {"k.json": '["{{a|b}}"]'}),
        ("const { K } = require('./k')", {"k.json": '{"K": {{1|2}} }'}),
        ("import K from './k.yaml?raw'", {"k.yaml": "- {{a|b}}"}),
        ("const K = readFileSync(join(__dirname, 'data', 'k.txt'))", {"data/k.txt": "{{a|b}}"}),
        ("import { K } from '~/lib/k'", {"src/lib/k.ts": "export const K = {{1|2}}"}),
        ("import { K } from '@labels'", {"src/labels/index.ts": "export const K = {{1|2}}"}),
        ("import { K } from '~/k'", {"vite.config.ts": "export default { resolve: { alias: { '~': '/{{a|b}}' } } }"}),
        (
            "import { K } from 'labels'",
            {"webpack.config.js": "exports.resolve = { alias: { labels: './k.js' } }", "k.js": "exports.K = {{1|2}}"},
        ),
        (
            "import { K } from '@/k'",
            {
                "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./{{a|b}}/*"]} } }',
                "a/k.ts": "export const K = 1",
                "b/k.ts": "export const K = 2",
            },
        ),
        (
            "import * as all from './m'; const K = all.L",
            {"m.ts": "export * from './k'", "k.ts": "export let L = {{1|2}}"},
        ),
        ("export const K = {}", {"plugin.ts": "import { K } from './a'\nK.extra = {{1|2}}"}),
    ],
)
def test_so_does_an_edit_in_another_file(versions, code, others):
    old, new = versions(code + SEND, others)
    assert shapes(old) != shapes(new)


@pytest.mark.parametrize(
    "code",
    [
        "const make = (all) => z.object({ a: z.enum(pick(all)) }); generateObject({ schema: make({{1|2}}) })",
        "function ask({ all }) { generateObject({ schema: z.enum(pick(all)) }) }; ask({ all: load({{1|2}}) })",
        "const make = (all) => z.enum(pick(all)); const outer = () => z.array(make({{1|2}}));"
        "generateObject({ schema: outer() })",
        "const S = {}; for (const k of [{{1|2}}]) if (k) S[k] = z.string(); generateObject({ schema: z.object(S) })",
        "const S = {}; function fill(into) { into.a = {{1|2}} }; fill(S); generateObject({ schema: z.object(S) })",
        "const limits = { most: 1 }; limits.most = {{2|3}}; generateObject({ schema: z.string().max(limits.most) })",
        "generateObject({ schema: jsonSchema({ properties: { description: { type: '{{string|number}}' } } }) })",
        "const ask = (schema) => generateObject({ schema }); ask(Type.Object({ a: Type.{{String|Number}}() }))",
    ],
)
def test_so_does_an_edit_to_what_a_call_or_a_factory_is_given(versions, code):
    old, new = versions(code)
    assert shapes(old) != shapes(new)


@pytest.mark.parametrize(
    "code",
    [
        "const K = z.string(){{|.describe('New')}}.min(1)" + SEND,
        "const K = z.string().meta({ title: '{{a|b}}' })" + SEND,
        "const NOTE = '{{a|b}}'; const K = z.string().describe(NOTE)" + SEND,
        "const K = [{ name: 'a', description: 'The {{old|new}} words' }]" + SEND,
        "generateObject({ schema: jsonSchema({ type: 'string'{{|, description: 'New'}} }) })",
        "generateObject({ schema: Type.String({{|{ description: 'New' \x7d }}) })",
    ],
)
def test_a_description_moves_only_the_text(versions, code):
    old, new = versions(code)
    assert shapes(old) == shapes(new)
    assert old != new


@pytest.mark.parametrize(
    ("code", "others"),
    [
        (
            "const settings = { labels: 1, port: {{1|2}} }; settings.port = {{1|2}}; const K = settings.labels" + SEND,
            {},
        ),
        ("class Settings { labels = 1; port = {{1|2}} }; const K = new Settings().labels" + SEND, {}),
        (
            "import { s } from './s'; const K = s.a" + SEND,
            {"s.ts": "export const s = Object.freeze({ a, b: {{1|2}} })"},
        ),
        ("import all from './k.json'; const K = all.labels" + SEND, {"k.json": '{"labels": [], "port": {{1|2}} }'}),
        ("{{const K = f(1)|import { K \x7d from './k'}}" + SEND, {"k.ts": "export const K: T = f(1,); // moved"}),
        ("generateObject({ prompt: '{{a|b}}', schema: jsonSchema({}) })", {}),
        ("const ask = (o) => generateObject({ ...o }); ask({ prompt: {{1|2}}, schema: load() })", {}),
        (
            "const make = (all) => z.enum(pick(all)); generateObject({ schema: make(1) }); const Form = make({{1|2}})",
            {},
        ),
    ],
)
def test_an_unrelated_edit_moves_nothing(versions, code, others):
    old, new = versions(code, others)
    assert old == new
