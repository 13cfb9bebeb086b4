"""`--fail-on harm`: the ways in which old outputs get back into a schema."""

import pytest

from tests.diff.calls.edits import added, swapped
from tests.diff.test_harm import FROM_FILE, NEW_FIELD, PYTHON, STORE, TYPESCRIPT, gate, places

KEPT = {
    "sqlite": "import sqlite3\nc = sqlite3.connect('a')\nALL = [Digest(**r) for r in c.execute('select')]",
    "redis": """import redis
class Kept:
    def __init__(self):
        self.client = redis.from_url('u')
    def load(self, k):
        return Digest.model_validate_json(self.client.get(k))""",
    "typed": "from sqlalchemy.orm import Session\ndef load(s: Session):\n    return Digest(**s.get(Row, 1).body)",
    "kafka": "from kafka import KafkaConsumer\nfor m in KafkaConsumer('t'):\n    Digest.model_validate_json(m.value)",
    "callback": "def on(ch, body):\n    Digest.model_validate_json(body)\nch.basic_consume(on_message_callback=on)",
    "map": "ALL = list(map(Digest.model_validate_json, open('a')))",
    "yaml": "import yaml\nONE = Digest(**yaml.safe_load(open('a')))",
    "appended": "out = []\nfor line in open('a'):\n    out.append(json.loads(line))\nALL = [Digest(**d) for d in out]",
    "helper": "def parse(text, cls):\n    return cls.model_validate_json(text)\nparse(open('a').read(), Digest)",
    "root": "class All(RootModel[list[Digest]]): ...\nAll.model_validate_json(open('a').read())",
    "alias": "All = list[Digest]\nclass Day(BaseModel):\n    all: All\nDay.model_validate_json(open('a').read())",
    "quoted": "class Day(BaseModel):\n    all: 'list[Digest]'\nDay.model_validate_json(open('a').read())",
    "jsonschema": "import jsonschema\njsonschema.validate(json.load(open('a')), Digest.model_json_schema())",
}
NOT_REFUSED = {
    "in memory": "_cache = {}\ndef load(k):\n    return Digest(**_cache[k]), Digest(**_cache.get(k))",
    "mended": "def load(p):\n    d = json.load(open(p))\n    d.setdefault('tone', '')\n    return Digest(**d)",
    "merged": "def load(p):\n    return Digest(**{'tone': '', **json.load(open(p))})",
    "helper": """def parse(text, cls):
    return cls.model_validate_json(text)
parse(open('a').read(), Settings)
parse(reply.output_text, Digest)""",
}


@pytest.mark.parametrize(
    ("text", "code"),
    [*(pytest.param(text, 1, id=name) for name, text in KEPT.items()), *((text, 0) for text in NOT_REFUSED.values())],
)
def test_into_a_class(workspace, text, code):
    found, changes = gate(workspace, added(PYTHON, "store.py", STORE + text), *NEW_FIELD)
    assert (found, places(changes, "harms")) == (code, ["store.py"] * code)


def test_a_client_that_another_module_makes(workspace):
    before = added(PYTHON, "links.py", "from pymongo import MongoClient\ndays = MongoClient().a.b")
    before = added(before, "store.py", f"{STORE}from links import days\nALL = [Digest(**d) for d in days.find()]")
    assert places(gate(workspace, before, *NEW_FIELD)[1], "harms") == ["store.py"]


IMPORTS = 'import { z } from "zod";\nimport { Digest } from "./shapes";\ntype D = z.infer<typeof Digest>;\n'
READ = 'JSON.parse(fs.readFileSync("a"))'
TONE = "gist:", "tone: z.string(), gist:"
RENAMED = "open:", "isOpen:"


@pytest.mark.parametrize(
    ("text", "edit", "code"),
    [
        ("(await prisma.digest.findMany()).map(Digest.parse);", TONE, 1),
        ('import R from "ioredis";\nconst c = new R();\nDigest.parse(JSON.parse(await c.get("a")));', TONE, 1),
        ("const [row] = await sql`select 1`;\nDigest.parse(row.body);", TONE, 1),
        ('new Worker("q", async (job) => Digest.parse(job.data));', TONE, 1),
        (f"function take(raw, s) {{ return s.parse(raw); }}\ntake({READ}, Digest);", TONE, 1),
        (f"function take(raw, s) {{ return s.parse(raw); }}\ntake({READ}, z.any());\ntake({{}}, Digest);", TONE, 0),
        ('const cache = new Map();\nDigest.parse(cache.get("a"));', TONE, 0),
        (f'Digest.parse({{ tone: "", ...{READ} }});', TONE, 0),
        (f"({READ} as D).tone.trim();", TONE, 1),
        (f"({READ} as D).tone?.trim();", TONE, 0),
        (f"({READ} as D).gist.trim();", TONE, 0),
        (f"const all: D[] = {READ};\nall.filter((one) => one.isOpen);", RENAMED, 1),
        (
            f"async function load(): Promise<D | null> {{ return {READ}; }}\nif ((await load()).isOpen) go();",
            RENAMED,
            1,
        ),
        ('if ((await redis.get<D>("a")).isOpen) go();', RENAMED, 1),
        ("if ((JSON.parse((await generateText({ prompt })).text) as D).isOpen) go();", RENAMED, 0),
    ],
)
def test_in_a_script(workspace, text, edit, code):
    found, changes = gate(workspace, added(TYPESCRIPT, "store.ts", IMPORTS + text), "shapes.ts", *edit)
    assert (found, places(changes, "harms")) == (code, ["store.ts"] * code)


DOCUMENT = '{"type": "object", "properties": {"gist": {"type": "string"}, "tone": {}}, "required": ["gist"]}'
SENDER = """
import json, jsonschema
from openai import OpenAI
with open("digest.schema.json") as file:
    SCHEMA = json.load(file)
def digest(messages):
    form = {"type": "json_schema", "json_schema": {"name": "digest", "schema": SCHEMA}}
    return OpenAI().chat.completions.create(model="gpt-4o", messages=messages, response_format=form)
"""
IN_FILE = {"digest.schema.json": DOCUMENT, "app.py": SENDER}
AJV = 'import schema from "./digest.schema.json";\n'


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("app.py", "jsonschema.validate(json.load(open('a')), SCHEMA)", 1),
        ("app.py", "jsonschema.validate(json.loads(digest([]).choices[0].message.content), SCHEMA)", 0),
        ("app.py", "jsonschema.validate(json.load(open('a')), OTHER)", 0),
        (
            "b.py",
            "import jsonschema\nfrom app import SCHEMA\njsonschema.Draft7Validator(SCHEMA).validate(db.get(1))",
            1,
        ),
        ("a.ts", f"{AJV}const check = new Ajv().compile(schema);\ncheck({READ});", 1),
        ("a.ts", f"{AJV}ajv.validate(schema, {READ});", 1),
        ("a.ts", f"{AJV}ajv.validate(schema, await request.json());", 0),
    ],
)
def test_against_a_schema_file(workspace, path, text, code):
    found, changes = gate(workspace, added(IN_FILE, path, text), "digest.schema.json", '["gist"', '["gist", "tone"')
    assert (found, places(changes, "harms")) == (code, [path] * code)


def test_against_a_literal(workspace):
    opened = 'with open("digest.schema.json") as file:\n    SCHEMA = json.load(file)'
    before = swapped({"app.py": SENDER}, "app.py", opened, f"SCHEMA = {DOCUMENT}")
    before = added(before, "app.py", "jsonschema.validate(schema=SCHEMA, instance=json.load(open('a')))")
    assert places(gate(workspace, before, "app.py", '["gist"', '["gist", "tone"')[1], "harms") == ["app.py"]


def test_into_the_base_of_a_class_that_is_made_at_run_time(workspace):
    helper = """
        from pydantic import BaseModel, create_model
        class Action(BaseModel):
            name: str
        def with_actions(actions):
            return create_model("Step", __base__=Digest, action=(list[actions], ...))
    """
    before = added(
        swapped(PYTHON, "app.py", "text_format=Digest", "text_format=with_actions(Action)"), "app.py", helper
    )
    assert places(gate(workspace, added(before, "store.py", FROM_FILE), *NEW_FIELD)[1], "harms")[:1] == ["store.py"]
