import pytest

from schemalint.consumers.keymap import KeyMap
from schemalint.consumers.typescript.seeds import trace_script

S = "const S = z.object({ a: z.string(), b: z.string(), list: z.array(z.object({ c: z.number() })) });\n"
ASK = "await generateObject({ schema: S })"
OBJECT = f"const {{ object }} = {ASK};"


def traced(project):
    return trace_script(project.typescript, KeyMap(project.find("S")))


def spelt(routes):
    return " ".join(sorted({".".join(route) or "$" for route in routes}))


def summary(found):
    """The fields that are read, and the values with fields inside that escape."""
    return spelt(route for route, _ in found.reads), spelt(r for r in found.escapes if r[-1:] not in zip("abc"))


FOLLOWED = [
    (f"const r = {ASK}; use(r.object.a, r.usage)", "a"),
    (f"const {{ object: {{ a, b: other = '' }} }} = {ASK}", "a b"),
    (f"use(({ASK}).object?.['b']!)", "b"),
    (OBJECT + "const copy = object as X; if (!copy) return; copy.a", "a"),
    (OBJECT + "for (const { c } of object.list) use(c)", "list list.[].c"),
    (OBJECT + "object.list.filter((x) => x.c > 1).map((x) => x).length", "list list.[].c"),
    (OBJECT + "object.list[0].c; object.list[i].c; object.list.length", "list list.[].c"),
    (OBJECT + "const [first] = object.list.slice(1); first.c", "list list.[].c"),
    (OBJECT + "function show(x, y) { return y.b }; show(1, object)", "b"),
    (OBJECT + "const box = { kept: object, other }; box.kept.a; box.other.b", "a"),
    (OBJECT + "{ const object = other(); object.b }; object.a", "a"),
    ("generateObject({ schema: S }).then(({ object }) => object).then((o) => use(o.a))", "a"),
    (f"async function get() {{ return ({ASK}).object }}; (await get()).a; (await get()).b", "a b"),
    (f"const [x, y] = await Promise.all([other(), {ASK}]); x.object.a; y.object.b", "b"),
    ("const all = await Promise.all(xs.map(() => generateObject({ schema: S }))); all.forEach((r) => r.object.a)", "a"),
    (
        "const ask = async (schema) => (await generateObject({ schema })).object;"
        "(await ask(S)).a; (await ask(z.object({ b: z.string() }))).b",
        "a",
    ),
    ("const { object } = await generateObject({ schema: S, output: 'array' }); object.map((x) => x.a)", "a"),
    ("const { output } = await generateText({ output: Output.object({ schema: S }) }); output.a", "a"),
    (
        'import { zodResponseFormat as f } from "openai/helpers/zod";'
        "const r = await client.chat.completions.parse({ response_format: f(S, 's') }); r.choices[0].message.parsed.a",
        "a",
    ),
    (
        'import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod"; const format = zodOutputFormat(S);'
        "(await client.messages.parse({ output_config: { format } })).parsed_output.b",
        "b",
    ),
    ("const chain = prompt.pipe(llm.withStructuredOutput(S)); (await chain.invoke(x)).a", "a"),
    ("(await llm.withStructuredOutput(S, { includeRaw: true }).invoke(x)).parsed.a", "a"),
    ("mcp.registerTool('t', { inputSchema: S }, async ({ a }) => a)", "a"),
    ("tool({ inputSchema: S, execute: async (input) => input.b })", "b"),
    (OBJECT + "S.parse(stored).b; type T = z.infer<typeof S>; function f(t: T) { t.a }", "a b"),
]


@pytest.mark.parametrize(("code", "reads"), FOLLOWED)
def test_every_route_is_followed(scripts, code, reads):
    assert summary(traced(scripts(S + code))) == (reads, "")


ESCAPES = [
    *(
        OBJECT + code
        for code in (
            "console.log(object)",
            "`${object}`",
            "object[key]",
            "Object.keys(object)",
            "this.kept = object",
            "save({ ...object })",
            "const { a, ...rest } = object",
            "for (const key in object) {}",
            "results.push(object)",
            "function f(...all) {}; f(object)",
            "function f() { arguments[0].a }; f(object)",
            "function* f() { yield object }",
            "register(S)",
            "throw object",
        )
    ),
    f"use(({ASK}).response)",
    f"export const {{ object }} = {ASK}",
    f"export async function get() {{ return ({ASK}).object }}",
    f"async function get() {{ return ({ASK}).object }}; (await get()).a; route(get)",
    f"class A {{ async get() {{ return ({ASK}).object }} }}; (await new A().get()).a",
    f"function f() {{ if (x) {{ var r = {ASK} }} r.object.a }}",
    f"class A {{ async run() {{ this.show(({ASK}).object) }} show(x) {{}} }}; class B extends A {{}}",
    "retry(() => generateObject({ schema: S }))",
    "generateObject({ schema: S, onFinish({ object }) {} })",
    "tool({ inputSchema: S })",
    "llm.call({ model, prompt, schema: S }).a",
]


@pytest.mark.parametrize("code", ESCAPES)
def test_what_cannot_be_followed_escapes(scripts, code):
    assert () in traced(scripts(S + code)).escapes


def test_only_the_part_that_is_handed_on_escapes(scripts):
    assert summary(traced(scripts(S + OBJECT + "save(object.list)"))) == ("list", "list")


@pytest.mark.parametrize("callback", ["refine", "transform"])
def test_the_schemas_own_callbacks_may_read_anything(scripts, callback):
    assert () in traced(scripts(f"const S = z.object({{ a: z.string() }}).{callback}(f); {ASK}")).escapes


GET = S + f"export async function get() {{ return ({ASK}).object }}"


@pytest.mark.parametrize(
    ("others", "escapes"),
    [
        ({}, ""),
        ({"c.ts": "const m = await import(name); m.get()"}, "$"),
        ({"c.ts": 'import * as all from "./a"; serve(all)'}, "$"),
        ({"c.ts": 'import { get } from "./a"; get('}, "$"),
        ({"package.json": '{"main": "dist/index.js"}', "src/index.ts": 'export * from "../a"'}, "$"),
    ],
)
def test_callers_in_other_files_are_combined_unless_some_may_be_hidden(scripts, others, escapes):
    callers = {
        "barrel.ts": 'export { get as fetchIt } from "./a"',
        "b.tsx": """
            import { fetchIt } from "./barrel"; import * as a from "./a";
            (await fetchIt()).a; (await a.get()).b;
        """,
    }
    assert summary(traced(scripts(GET, callers | others))) == ("a b", escapes)


def test_a_components_props_are_followed(scripts):
    page = 'import { get } from "./a"; const Card = ({ it }) => <p>{it.b}</p>; <Card it={await get()} />'
    assert summary(traced(scripts(GET, {"page.tsx": page})))[0] == "b"


@pytest.mark.parametrize(
    ("code", "fails"),
    [
        ("object.a.trim()", True),
        ("const { a } = object; a.length", True),
        ("object.a * 2", True),
        ("for (const x of object.a) {}", True),
        ("object.a.trim(); if (object.a) {}", True),
        ("object.a?.trim()", False),
        ("(object.a ?? '').trim()", False),
        ("if (object.a !== null) object.a.trim()", False),
        ("const { a } = object; if (!a) throw e; a.trim()", False),
        ("object.a && object.a.trim()", False),
        ("use(object.a)", False),
    ],
)
def test_reads_that_fail_on_null(scripts, code, fails):
    assert any(traced(scripts(S + OBJECT + code)).reads.values()) is fails


@pytest.mark.parametrize(
    ("code", "values", "has_default"),
    [
        ("switch (object.a) { case 'x': case 'y': break }", ["x", "y"], False),
        ("switch (object.a) { case 'x': break; default: other() }", ["x"], True),
        ("switch (object.a) { case 'x': break; default: assertNever(object.a) }", ["x"], False),
        ("const { a } = object; if (a === 'x') {} else if ('y' == a || a === 'z') {}", ["x", "y", "z"], False),
        ("enum E { X = 'x' }; if (object.a === E.X) {} else {}", ["x"], True),
        ("object.a === 'x' ? 1 : object.a === 'y' ? 2 : 3", ["x", "y"], True),
        ("function f({ a }) { if (a === 'x') return 1; return 3 }; f(object)", ["x"], True),
        (
            "function f({ a }) { if (a === 'x') return 1; if (a === 'y') return 2; throw e }; f(object)",
            ["x", "y"],
            False,
        ),
        ("const T = { x: 1, y: 2 }; T[object.a]", ["x", "y"], False),
        ("const T = { x: 1 }; T[object.a] ?? 0", ["x"], True),
        ("if (['x', 'y'].includes(object.a)) {}", ["x", "y"], False),
    ],
)
def test_branches(scripts, code, values, has_default):
    (((route, _), branch),) = traced(scripts(S + OBJECT + code)).branches.items()
    assert (route, [value for value, _ in branch.values], branch.has_default) == (("a",), values, has_default)
