"""Both languages give the same exits and feeds for the same program."""

import textwrap

import pytest

from schemalint.project import Project
from schemalint.tree.memory import MemoryTree

PYTHON = """
import json, logging
from openai import OpenAI
from pydantic import BaseModel
from pydantic_ai import Agent

class Line(BaseModel):
    sku: str

class Plan(BaseModel):
    title: str
    kind: str
    lines: list[Line]

    def brief(self):
        return f"About {self.title}"

class Draft(BaseModel):
    body: str

def ask(prompt, shape):
    return OpenAI().responses.parse(input=[{"role": "user", "content": prompt}], text_format=shape).output_parsed

def first():
    return ask("Plan", Plan)
"""
SCRIPT = """
import { z } from "zod"; import { generateObject } from "ai";
const Plan = z.object({ title: z.string(), kind: z.string(), lines: z.array(z.object({ sku: z.string() })) });
const Draft = z.object({ body: z.string() });
async function ask(prompt, schema) { return (await generateObject({ prompt, schema })).object }
function first() { return ask("Plan", Plan) }
"""


def consumers(path, text, name="first"):
    project = Project(MemoryTree({path: text}))
    return project.consumers(next(call for call in project.discover().calls if call.id == f"{path}::{name}"))


def python(code, decorator=""):
    return consumers("a.py", f"{PYTHON}{decorator}\ndef main():\n    plan = first()\n{textwrap.indent(code, '    ')}")


def script(code, name="main"):
    return consumers("a.ts", f"{SCRIPT}async function {name}() {{ const plan = await first(); {code} }}")


def exits(found):
    return " ".join(sorted({f"{one.kind}:{'.'.join(one.portion.keys)}" for one in found.exits}))


@pytest.mark.parametrize(
    ("in_python", "in_script", "expected"),
    [
        ("if plan.kind == other: pass", "if (plan.kind === other) {}", ""),
        ("print(plan.title)", "console.log(plan.title)", "logged:title"),
        ("logging.info(f'got {plan}')", "logger.info(`got ${plan}`)", "logged:"),
        ("redis.set(k, plan.model_dump_json())", "redis.set(k, JSON.stringify(plan))", "stored:"),
        ("db.items.insert_one({'t': plan.title})", "db.insert(items).values({ t: plan.title })", "stored:title"),
        (
            "for x in plan.lines: queue.put(x.sku)",
            "for (const x of plan.lines) queue.add(x.sku)",
            "stored:lines.[].sku",
        ),
        ("cache[k] = plan", "cache.set(k, plan)", "stored:"),
        ("session.add(plan)\nsession.commit()", "prisma.plan.create({ data: { ...plan } })", "stored:"),
        ("send(JSONResponse({'k': plan.kind}))", "res.status(200).json({ k: plan.kind })", "served:kind"),
        ("response = plan\nprint(response.json())", "const res = plan; console.log(res.json())", "logged:"),
        ("print(yaml.dump(plan))", "console.log(YAML.stringify(plan))", "logged:"),
        ("yaml.dump(plan, file)", "writeFileSync(file, YAML.stringify(plan))", "stored:"),
        ("ask(q.replace(plan.kind, z), Draft)", "ask(q.replace(plan.kind, z), Draft)", ""),
        ("mystery(plan.lines)", "mystery(plan.lines)", "unknown:lines"),
        ("return plan.title.strip()", "return plan.title.trim()", "unknown:title"),
        ("ask(f'Write {plan.title}', Draft)", "ask(`Write ${plan.title}`, Draft)", "fed:title"),
        (
            "p = 'On '\np += plan.title[:9]\nask(p, Draft)",
            "let p = ''; p += plan.title.slice(9); ask(p, Draft)",
            "fed:title",
        ),
        (
            "def h(x): return 'On {}'.format(x.kind)\nask(h(plan), Draft)",
            "const h = (x) => 'On ' + x.kind; ask(h(plan), Draft)",
            "fed:kind",
        ),
        (
            "ask(', '.join(x.sku for x in plan.lines), Draft)",
            "ask(plan.lines.map((x) => x.sku).join(', '), Draft)",
            "fed:lines.[].sku",
        ),
        (
            "m = []\nm.append({'content': json.dumps(plan.model_dump())})\n"
            "OpenAI().responses.parse(input=m, text_format=Draft)",
            "const messages = []; messages.push({ content: JSON.stringify(plan) });"
            "generateObject({ messages, schema: Draft })",
            "fed:",
        ),
        (
            "agent = Agent('openai:o3', output_type=Draft)\nagent.run_sync(plan.brief())",
            "const chain = llm.withStructuredOutput(Draft); chain.invoke(plan.title)",
            "fed:title",
        ),
        (
            "OpenAI().responses.parse(model=plan.kind, text_format=Draft)",
            "generateObject({ model: plan.kind, schema: Draft })",
            "unknown:kind",
        ),
    ],
)
def test_exits(in_python, in_script, expected):
    for path, found in (("a.py", python(in_python)), ("a.ts", script(in_script))):
        assert (path, exits(found)) == (path, expected)
        assert found.feeds == ([f"{path}::main"] if expected.startswith("fed") else [])


def test_what_a_route_or_a_tool_returns_is_served():
    assert exits(python("return plan", "@app.post('/plan')")) == exits(script("return plan", "POST")) == "served:"
    tool = script("mcp.addTool({ execute: async () => plan.kind })")
    assert exits(python("return plan.kind", "@mcp.tool()")) == exits(tool) == "served:kind"


def test_what_the_programs_own_tool_returns_is_not_served():
    assert "served" not in exits(script("tool({ execute: async () => plan.kind })"))
    assert "served" not in exits(python("return plan.kind", "@tool"))


def test_of_the_calls_through_one_wrapper_only_the_one_that_gets_the_value_is_fed():
    assert python("ask('', Draft)\nask(plan.title, Draft)").feeds == ["a.py::main#2"]
    assert script("ask('', Draft); ask(plan.title, Draft)").feeds == ["a.ts::main#2"]


def test_reads_and_branches_are_those_of_one_call():
    for found in (
        python("ask('', Plan).title\nif plan.kind == 'x': pass"),
        script("(await ask('', Plan)).title; if (plan.kind === 'x') {}"),
    ):
        assert [portion.pointer for portion, _ in found.reads] == ["/properties/kind"]
        assert [(portion.keys, branch.values[0][0]) for portion, branch in found.branches] == [(("kind",), "x")]


@pytest.mark.parametrize(
    ("shape", "use"), [("list[Plan]", "for one in got: print(one.title)"), ("dict[str, Plan]", "print(got['a'].title)")]
)
def test_a_call_that_sends_a_container_gives_one_back(shape, use):
    code = f"got = Agent('openai:o3', output_type={shape}).run_sync('').output\n{use}"
    assert exits(consumers("a.py", PYTHON + code, "<module>")) == "logged:[].title"


def test_a_script_that_asks_for_an_array_gets_one():
    code = "(await generateObject({ schema: Plan, output: 'array' })).object.forEach((x) => console.log(x.title))"
    assert exits(consumers("a.ts", SCRIPT + code, "<module>")) == "logged:[].title"


def test_a_call_whose_schema_is_unread_can_be_fed_and_its_own_output_is_unknown():
    for path, text in (
        ("a.py", PYTHON + "ask(first().title, load())"),
        ("a.ts", SCRIPT + "ask((await first()).title, load())"),
    ):
        assert consumers(path, text).feeds == [f"{path}::<module>"]
        assert exits(consumers(path, text, "<module>")) == "unknown:"
