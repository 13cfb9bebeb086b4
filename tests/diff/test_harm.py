"""`--fail-on harm`: each way of doing harm, beside its harmless twin."""

import pytest

from tests.diff.calls.edits import added, judged, kinds, swapped

MODELS = """
    from enum import Enum
    from typing import Annotated, Literal
    from pydantic import *

    class Mood(str, Enum):
        CALM = "calm"
        CROSS = "cross"
        SAD = "sad"

    class Digest(BaseModel):
        gist: str
        next_step: str
        topics: list[str]
        mood: Mood
        # more
"""
APP = """
    from openai import OpenAI
    from models import Digest

    def digest(text):
        reply = OpenAI().responses.parse(model="gpt-5", instructions="Sum it up.", input=text, text_format=Digest)
        return reply.output_parsed
"""
PYTHON = {"models.py": MODELS, "app.py": APP}
SHAPES = """
    import { z } from "zod";
    export const Digest = z.object({ gist: z.string(), open: z.boolean(), topics: z.array(z.string()) });
"""
SCRIPT = """
    import { generateObject } from "ai";
    import { Digest } from "./shapes";
    export async function digest(prompt: string) {
      const { object } = await generateObject({ model, prompt, schema: Digest });
      return object.gist;
    }
"""
TYPESCRIPT = {"shapes.ts": SHAPES, "app.ts": SCRIPT}
PROSE = "You are to read the thread of a customer, and you must tell us what it is about. " * 3
RENAME = "models.py", "next_step", "follow_up"
NEW_FIELD = "models.py", "# more", "tone: str"
OBJECTS = "models.py", "list[str]", "list[dict[str, str]]"
NULLABLE = "models.py", "gist: str", "gist: str | None"


def gate(workspace, before, *edit):
    return judged(workspace, before, swapped(before, *edit), "--fail-on", "harm")


def places(changes, key):
    return [one["path"] for change in changes for one in change[key] or ()]


def test_a_break_that_hurts_nobody_is_shown_with_the_reason(workspace):
    code, [change] = gate(workspace, PYTHON, *RENAME)
    assert (code, change["fails"], change["harms"]) == (0, False, [])
    assert change["searched"] == "2 files of code, tests and templates, for `next_step`"
    for form in ("text", "markdown", "html", "sarif"):
        assert "no line was found" in " ".join(workspace.run("diff", "--fail-on", "harm", "--format", form).out.split())
    assert workspace.run("diff").code == 1


@pytest.mark.parametrize(
    ("path", "text", "is_stale"),
    [
        ("web/card.ts", "const show = (d) => d.next_step;", True),
        ("web/card.tsx", "const { gist, next_step } = await reply.json();", True),
        ("cmd/main.go", 'type D struct {\n Next string `json:"next_step"`\n}', True),
        ("lib/card.rb", "puts body['next_step']", True),
        ("templates/card.html", "<p>{{ digest.next_step }}</p>", True),
        ("templates/mail.j2", "{{ gist }}: {{ next_step }}", True),
        ("tests/test_app.py", "from app import digest\ndef test():\n    assert digest('').next_step", True),
        ("tests/test_app.py", "from models import Digest\nD = Digest(gist='', next_step='')", True),
        ("job.py", "def show(row):\n    return row['gist'] + row.get('next_step')", True),
        ("job.py", "from app import digest\nprint('{gist} {next_step}'.format(**digest('').model_dump()))", True),
        ("job.py", "from app import digest\ndef show(next_step, **_): ...\nshow(**digest('').model_dump())", True),
        ("job.py", "from app import digest\nprint(digest('').model_dump(include={'next_step'}))", True),
        ("tests/test_app.py", "from models import Digest\nDigest.model_validate({'next_step': ''})", True),
        ("run.sh", "curl localhost | jq -r '.next_step'", True),
        ("src/main.rs", "struct Digest {\n    gist: String,\n    next_step: String,\n}", True),
        ("Card.kt", "data class Digest(val gist: String, val next_step: String)", True),
        ("prompts/digest.txt", "Give the gist and the next_step.", True),
        ("prompts/wizard.txt", "Say what the next_step is.", False),
        ("web/card.ts", "const show = (d) => d.follow_up ?? d.next_step;", False),
        ("web/card.ts", "// d.next_step is gone", False),
        ("web/card.test.ts", "expect(digest.next_step).toBeUndefined();", False),
        ("words.py", f'ASK = """{PROSE}\nPut the plan in next_step, after the `gist`."""', True),
        ("words.ts", f'const ask = `{PROSE}\n{{ "gist": "", "next_step": "" }}`;', True),
        ("words.py", f'ASK = """{PROSE}\nSay what the next_step is."""', False),
        ("words.py", f'"""{PROSE}\nIt had a next_step, after the `gist`."""', False),
        ("words.py", f'ASK = """{PROSE}\nGive `gist` and next_step."""\nprint(ask(ASK)["next_step"])', False),
        ("migrations/1.py", "def up(row):\n    row['gist'] + row['next_step']", False),
        ("CHANGELOG.md", "`digest.next_step` is gone", False),
        ("plan.py", "class Plan:\n    next_step: int\ndef go(plan):\n    return plan.next_step", False),
        ("job.py", "def go(wizard):\n    return wizard.next_step", False),
    ],
)
def test_the_whole_tree_is_searched(workspace, path, text, is_stale):
    code, changes = gate(workspace, added(PYTHON, path, text), *RENAME)
    assert (code, places(changes, "left_behind")) == (is_stale, [path] * is_stale)


@pytest.mark.parametrize(
    ("text", "old", "new", "code"),
    [
        ("Give the next_step.", "next_step", "follow_up", 1),
        ("Put it in `gist`.", "gist", "abstract", 1),
        ("Give the gist of it.", "gist", "abstract", 0),
        ("Read <next_step> first.", "next_step", "follow_up", 0),
        ("Say 'cross' if so.", 'CROSS = "cross"', "", 1),
        ("Pick one.\\nNOT SURE - when in doubt.", 'SAD = "Not sure"', "", 1),
        ("If you are not sure, say so.", 'SAD = "Not sure"', "", 0),
    ],
)
def test_a_prompt_is_left_behind(workspace, text, old, new, code):
    before = swapped(swapped(PYTHON, "app.py", "Sum it up.", text), "models.py", '"sad"', '"Not sure"')
    assert gate(workspace, before, "models.py", old, new)[0] == code


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("web/a.ts", 'if (d.mood === "cross") alert();'),
        ("job.py", "from models import Mood\nWORST = Mood.CROSS"),
        ("tests/test_app.py", "from models import Digest\nONE = Digest(gist='', mood='cross')"),
    ],
)
def test_a_member_is_left_behind(workspace, path, text):
    assert places(gate(workspace, added(PYTHON, path, text), "models.py", 'CROSS = "cross"', "")[1], "left_behind") == [
        path
    ]


@pytest.mark.parametrize(
    ("use", "code"),
    [
        ("', '.join(digest('').topics)", 1),
        ("[t.lower() for t in digest('').topics]", 1),
        ("[f'- {t}' for t in digest('').topics]", 1),
        ("digest('').topics[0] == 'tax'", 1),
        ("', '.join(t.gist for t in digest('').topics)", 0),
        ("'tax' in digest('').topics", 1),
        ("map(str.lower, digest('').topics)", 1),
        ("{t: 1 for t in digest('').topics}", 1),
        ("len(digest('').topics)", 0),
    ],
)
def test_items_that_became_objects(workspace, use, code):
    before = added(PYTHON, "app.py", f"def show():\n    print({use})")
    assert gate(workspace, before, "models.py", "list[str]", "list[dict[str, str]]")[0] == code


@pytest.mark.parametrize(
    ("use", "code"),
    [("topics.join()", 1), ("topics.map((t) => t.trim())", 1), ("topics.map((t) => t.label).join()", 0)],
)
def test_items_that_became_objects_in_a_script(workspace, use, code):
    before = swapped(TYPESCRIPT, "app.ts", "object.gist", f"object.{use}")
    assert (
        gate(workspace, before, "shapes.ts", "array(z.string())", "array(z.object({ label: z.string() }))")[0] == code
    )


@pytest.mark.parametrize(
    ("path", "text", "edit", "code"),
    [
        ("a.html", "{% for t in digest.topics %}<li>{{ t }}</li>{% endfor %}", OBJECTS, 1),
        ("a.html", "{% for t in digest.topics %}<li>{{ t.name }}</li>{% endfor %}", OBJECTS, 0),
        ("a.tsx", "const show = (digest) => digest.topics.map((t) => t.toUpperCase());", OBJECTS, 1),
        ("a.tsx", "const show = (digest) => digest.topics.map((t) => t.name.toUpperCase());", OBJECTS, 0),
        ("a.ts", "const show = (digest) => digest.gist.trim();", NULLABLE, 1),
        ("a.ts", "const show = (digest) => digest.gist && digest.gist.trim();", NULLABLE, 0),
        ("app.py", "d = digest('')\nDONE = d.topics and (len(d.gist) == 0 or d.gist in ['{}'])", NULLABLE, 1),
        ("app.py", "d = digest('')\nDONE = d.topics and (d.gist is None or len(d.gist) == 0)", NULLABLE, 0),
    ],
)
def test_a_reader_assumes_the_old_type(workspace, path, text, edit, code):
    found, changes = gate(workspace, added(PYTHON, path, text), *edit)
    assert (found, places(changes, "left_behind")) == (code, [path] * code)


def test_items_that_became_strings(workspace):
    before = added(swapped(PYTHON, *OBJECTS), "app.py", "print([t['name'] for t in digest('').topics])")
    assert gate(workspace, before, "models.py", "list[dict[str, str]]", "list[str]")[0] == 1


@pytest.mark.parametrize(
    ("text", "old", "new", "code"),
    [
        ("Without the next_step", "next_step: ", "follow_up: ", 1),
        ("Why it is `cross`", 'CROSS = "cross"', "", 1),
        ("Do not cross out", 'CROSS = "cross"', "", 0),
    ],
)
def test_a_description_is_left_behind(workspace, text, old, new, code):
    before = swapped(PYTHON, "models.py", "gist: str", f"gist: str = Field(description='{text}')")
    assert places(gate(workspace, before, "models.py", old, new)[1], "left_behind") == ["models.py"] * code


def test_fields_that_became_the_functions_of_a_registry(workspace):
    actions = "def next_step(): ...\n" + "\n" * 40 + "def topics(): ...\ndef gist(): ..."
    test = "def test(action):\n    assert action.next_step\n    assert action.topics\n    assert action.gist"
    before = added(added(PYTHON, "actions.py", actions), "tests/test_a.py", test)
    before = swapped(before, "app.py", "Sum it up.", "Pick next_step or topics.")
    assert gate(workspace, before, "models.py", "next_step: str", "action: registry.actions()")[0] == 0


@pytest.mark.parametrize(("kept", "code"), [({}, 1), ({"app/lib/shapes.ts": "export type Draft = {};"}, 0)])
def test_a_deleted_file_that_is_still_imported(workspace, kept, code):
    card = {"card.tsx": 'import { Draft } from "@/lib/shapes";'}
    before = {"lib/shapes.ts": SHAPES, "lib/app.ts": SCRIPT, **card}
    assert judged(workspace, before, card | kept, "--fail-on", "harm")[0] == code


def test_a_reader_of_an_experimental_stream(workspace):
    before = swapped(TYPESCRIPT, "app.ts", "{ object } = await generateObject", "r = await experimental_streamObject")
    before = swapped(before, "app.ts", "return object.gist", "for await (const o of r.partialObjectStream) say(o.gist)")
    assert gate(workspace, before, "shapes.ts", "gist", "abstract")[0] == 1


STORE = "import json\nfrom pathlib import Path\nfrom pydantic import *\nfrom models import Digest\n"
FROM_FILE = STORE + "def load(p):\n    return Digest.model_validate_json(Path(p).read_text())"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("def load(p):\n    with open(p) as f:\n        return Digest(**json.load(f))", 1),
        ("async def load(redis):\n    raw = await redis.get('k')\n    return Digest.model_validate_json(raw)", 1),
        ("class Day(BaseModel):\n    all: list[Digest]\ndef load(db):\n    return Day(**db.days.find_one())", 1),
        ("class Kept(Digest):\n    id: int\ndef load(row):\n    return Kept.model_validate(row)", 1),
        ("ALL = TypeAdapter(list[Digest])\ndef load(p):\n    return ALL.validate_json(p.read_bytes())", 1),
        ("def make(d):\n    return Digest(**d)\ndef load(cache):\n    return make(cache['k'])", 1),
        ("@shared_task\ndef work(body):\n    return Digest(**body)", 1),
        ("class T(Base):\n    __tablename__ = 't'\n    def digest(self):\n        return Digest(**self.body)", 1),
        ("class Day(BaseModel):\n    all: list[Digest]\ndef day(rows: list[Digest]):\n    return Day(all=rows)", 0),
        ("class Day(BaseModel):\n    all: list[Digest]\ndef day(rows: list[dict]):\n    return Day(all=rows)", 1),
        ("from beanie import Document\nclass Day(Document):\n    one: Digest\nALL = Day.find().to_list()", 1),
        ("class Day(Digest):\n    @staticmethod\n    def get(): ...\nONE = Day.get()", 0),
        ("def parse(reply):\n    return Digest.model_validate_json(reply.choices[0].message.content)", 0),
        ("def ask(llm, p):\n    return Digest.model_validate_json(llm.invoke(p.read_text()).content)", 0),
        ("def load(row):\n    return Digest(**row)  # schemalint: ignore[left-behind] the rows are migrated", 0),
    ],
)
def test_old_outputs_are_loaded(workspace, text, code):
    found, changes = gate(workspace, added(PYTHON, "store.py", STORE + text), *NEW_FIELD)
    assert (found, places(changes, "harms")) == (code, ["store.py"] * code)


def validator(target, body):
    return f"\n        @{target}mode='before')\n        def mend(cls, v):\n            {body}"


@pytest.mark.parametrize(
    ("old", "new", "mend", "code"),
    [
        ("gist: str", "gist: str\n        tone: str = ''", "", 0),
        ("gist: str", "gist: str\n        tone: str", validator("model_validator(", "return {'tone': '', **v}"), 0),
        ("next_step: str", "follow_up: str", "", 1),
        ("next_step: str", "follow_up: str = ''", "", 0),
        (
            "next_step: str",
            "follow_up: str",
            validator("model_validator(", "return {'follow_up': v['next_step']} | v"),
            0,
        ),
        ('CROSS = "cross"', "", validator("field_validator('mood', ", "return 'sad' if v == 'cross' else v"), 0),
        ('CROSS = "cross"', "", validator("field_validator('mood', ", "return v.strip()"), 1),
        ('CROSS = "cross"', "", validator("field_validator('gist', ", "return v if v in 'ab' else 'a'"), 1),
    ],
)
def test_what_takes_every_old_value_removes_the_harm(workspace, old, new, mend, code):
    before = added(PYTHON, "store.py", FROM_FILE)
    after = swapped(swapped(before, "models.py", old, new), "models.py", "# more", mend)
    assert judged(workspace, before, after, "--fail-on", "harm")[0] == code


@pytest.mark.parametrize(
    ("text", "field", "code"),
    [
        ('Digest.parse(JSON.parse(fs.readFileSync("a", "utf8")))', "tone: z.string()", 1),
        ("(await db.select().from(t)).map((one) => Digest.safeParse(one.body))", "tone: z.string()", 1),
        ('z.object({ all: z.array(Digest) });\nlet b = a.parse(await redis.get("k"))', "tone: z.string()", 1),
        ('Digest.parse(await redis.get("k"))', 'tone: z.string().default("")', 0),
        ('Digest.parse(await redis.get("k"))', 'tone: z.string().catch("")', 0),
        ('Digest.pick({ gist: true }).parse(await redis.get("k"))', "tone: z.string()", 0),
        ("Digest.parse(JSON.parse((await generateText({ prompt })).text))", "tone: z.string()", 0),
    ],
)
def test_old_outputs_are_loaded_by_a_script(workspace, text, field, code):
    store = f'import {{ z }} from "zod";\nimport {{ Digest }} from "./shapes";\nconst a = {text};'
    assert gate(workspace, added(TYPESCRIPT, "store.ts", store), "shapes.ts", "gist:", f"{field}, gist:")[0] == code


@pytest.mark.parametrize(
    ("new", "code"), [("z.string().nullable()", 1), ('z.string().nullable().transform((s) => s ?? "")', 0)]
)
def test_readers_are_judged_after_transforms(workspace, new, code):
    before = swapped(TYPESCRIPT, "app.ts", "object.gist", "object.gist.trim()")
    assert gate(workspace, before, "shapes.ts", "gist: z.string()", f"gist: {new}")[0] == code
    assert workspace.run("diff").code == code


def test_a_fraction_in_place_of_an_integer_reaches_readers(workspace):
    before = swapped(TYPESCRIPT, "shapes.ts", "z.boolean()", "z.number().int()")
    code, [change] = judged(workspace, before, swapped(before, "shapes.ts", ".int()", ""))
    assert (code, change["audiences"]) == (1, ["readers"])


@pytest.mark.parametrize(
    ("body", "code"), [("return v or ''", 0), ("return '' if v is None else v", 0), ("if v is None: return v", 1)]
)
def test_readers_are_judged_after_validators(workspace, body, code):
    before = added(PYTHON, "app.py", "print(digest('').gist.strip())")
    mend = validator("field_validator('gist', ", body).replace("before", "after")
    after = swapped(swapped(before, *NULLABLE), "models.py", "# more", mend)
    assert [judged(workspace, before, after, "--fail-on", "harm")[0], workspace.run("diff").code] == [code, code]


@pytest.mark.parametrize(("ending", "code"), [("", 1), ('.catch("a")', 0)])
def test_a_catch_spares_stored_outputs_under_every_gate(workspace, ending, code):
    before = swapped(TYPESCRIPT, "shapes.ts", "gist: z.string()", f'gist: z.enum(["a", "b", "c"]){ending}')
    assert judged(workspace, before, swapped(before, "shapes.ts", ', "c"', ""))[0] == code


def test_a_validator_that_was_not_run_does_not_pass_the_strict_gate(workspace):
    mend = validator("field_validator('mood', ", "return 'sad' if v == 'cross' else v")
    after = swapped(swapped(PYTHON, "models.py", 'CROSS = "cross"', ""), "models.py", "# more", mend)
    code, [change] = judged(workspace, PYTHON, after)
    assert (code, change["message"].endswith("may take the old values")) == (1, True)


def test_an_alias_spares_stored_outputs_under_every_gate(workspace):
    field = "follow_up: str = Field(validation_alias=AliasChoices('follow_up', 'next_step'))"
    after = swapped(PYTHON, "models.py", "next_step: str", field)
    assert judged(workspace, PYTHON, after, "--audience", "stored")[0] == 0


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ('Digest.parse({ gist: "", open: true, topics: [] })', 1),
        ('Digest.parse({ tone: "", gist: "", open: true, topics: [] })', 0),
        ("Digest.parse({ ...raw, tone: raw.tone?.trim() })", 1),
        ('Digest.parse({ ...raw, tone: raw.tone?.trim() ?? "" })', 0),
        ("Digest.parse({ ...raw, open: true })", 0),
        ("Digest.safeParse({ open: true })", 0),
        ("expect(() => Digest.parse({ open: true })).toThrow()", 0),
    ],
)
def test_a_literal_that_a_script_parses(workspace, text, code):
    before = added(TYPESCRIPT, "a.test.ts", f'import {{ Digest }} from "./shapes";\n{text};')
    assert gate(workspace, before, "shapes.ts", "gist:", "tone: z.string(), gist:")[0] == code


SERVED = swapped(PYTHON, "app.py", "def digest", '@api.post("/digest")\n    def digest')


@pytest.mark.parametrize(
    ("before", "edit", "code"),
    [
        (SERVED, RENAME, 1),
        (SERVED, NEW_FIELD, 0),
        (added(PYTHON, "app.py", "@api.get('/', response_model=list[Digest])\ndef past(): ..."), RENAME, 1),
        (added(SERVED, "web/card.ts", "const show = (data) => data.follow_up;"), RENAME, 0),
        (swapped(PYTHON, "app.py", "def digest", "@tool\n    def digest"), RENAME, 0),
        (added(SERVED, "web/card.ts", "const show = (digest) => digest.gist;"), RENAME, 0),
        (
            {"a.schema.json": '{"type": "object", "properties": {"a": {}, "b": {}}}'},
            ("a.schema.json", ', "b": {}', ""),
            1,
        ),
    ],
)
def test_consumers_outside(workspace, before, edit, code):
    found, changes = gate(workspace, before, *edit)
    assert (found, [one["kind"] for change in changes for one in change["harms"]]) == (code, ["outside"] * code)


def test_a_recorded_contract_fails_until_it_is_released(workspace):
    for path, text in PYTHON.items():
        workspace.write(path, text)
    workspace.commit()
    workspace.run("release", "--initial")
    assert gate(workspace, PYTHON, *RENAME)[0] == 1
    assert [workspace.run(*words).code for words in (["release"], ["diff", "--fail-on", "harm"])] == [0, 0]


SERVER = {
    "server.ts": """
        import { z } from "zod";
        import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
        const Note = z.object({ text: z.string(), kind: z.enum(["a", "b"]) });
        new McpServer({}).registerTool("save", { inputSchema: Note }, async () => ({}));
    """
}


@pytest.mark.parametrize(
    ("old", "new", "code"), [('"save"', '"keep"', 1), (', "b"', "", 1), ('"b"', '"b", "c"', 0), ("Note", "Memo", 0)]
)
def test_an_mcp_tool(workspace, old, new, code):
    assert gate(workspace, SERVER, "server.ts", old, new)[0] == code


def test_options_that_are_named_as_an_mcp_tools_arguments_are_not_left_behind(workspace):
    before = added(SERVER, "cli.ts", "run(options.text, options.kind);")
    code, changes = gate(workspace, before, "server.ts", "text: z.string(),", "")
    assert (code, places(changes, "left_behind")) == (1, [])


def test_an_mcp_tool_that_was_rewritten_elsewhere_is_not_removed(workspace):
    wider = "text: z.string(), tag: z.string().optional(), day: z.string().optional(),"
    after = {"tools/save.ts": SERVER["server.ts"].replace("Note", "Save").replace("text: z.string(),", wider)}
    code, changes = judged(workspace, SERVER, after, "--fail-on", "harm")
    assert (code, set(kinds(changes))) == (0, {"optional-field-added"})


@pytest.mark.parametrize(("store", "code"), [("", 0), (FROM_FILE, 1)])
def test_an_undecided_change_fails_where_old_outputs_are_loaded(workspace, store, code):
    before = swapped(added(PYTHON, "store.py", store), "models.py", "gist: str", "gist: other.kind('a')")
    found, changes = gate(workspace, before, "models.py", "'a'", "'b'")
    assert (found, kinds(changes)) == (code, ["undecided"])
    assert code or "not known" in changes[0]["harmless"]


def test_a_name_that_code_still_has_leaves_no_reader_behind(workspace):
    before = added(PYTHON, "app.py", "print(digest('').next_step)")
    after = swapped(swapped(before, *RENAME), "models.py", "# more", "@property\n        def next_step(self): ...")
    assert judged(workspace, before, after, "--fail-on", "harm")[0] == 0


def test_a_field_that_is_hidden_from_the_model_is_still_dumped(workspace):
    before = added(PYTHON, "app.py", "print(digest('').model_dump()['next_step'])")
    before = swapped(before, "models.py", "from enum", "from pydantic.json_schema import SkipJsonSchema\n    from enum")
    code, changes = gate(workspace, before, "models.py", "next_step: str", "next_step: SkipJsonSchema[str] = ''")
    assert (code, kinds(changes)) == (0, ["field-removed"])


def test_a_field_that_may_have_moved_to_an_unread_base_leaves_nobody_behind(workspace):
    before = added(PYTHON, "app.py", "print(digest('').next_step)")
    after = swapped(swapped(before, "models.py", "next_step: str", ""), "models.py", "(BaseModel)", "(planned())")
    code, changes = judged(workspace, before, after, "--fail-on", "harm")
    assert (code, "undecided" in kinds(changes), workspace.run("diff").code) == (0, True, 1)


def test_a_parameter_that_is_now_injected_is_still_there(workspace):
    tool = """
        from typing import Annotated
        from langchain_core.tools import InjectedToolArg, tool
        @tool
        def find(query: str, limit: int = 5):
            return search(query, limit)
    """
    code, changes = gate(workspace, {"app.py": tool}, "app.py", "limit: int", "limit: Annotated[int, InjectedToolArg]")
    assert (code, kinds(changes)) == (0, ["field-removed"])


def test_a_removed_schema_that_is_still_imported(workspace):
    before = added(PYTHON, "job.py", "from models import Digest")
    after = swapped(before, "models.py", "class Digest(BaseModel)", "def unused()") | {"app.py": ""}
    assert places(judged(workspace, before, after, "--fail-on", "harm")[1], "left_behind") == ["job.py"]


REPLY = """
    from pydantic import BaseModel
    class Reply(BaseModel):
        body: str
    def answer(text):
        facts = digest(text).model_dump_json()
        return OpenAI().responses.parse(input=f"Answer, minding the next_step. {facts}", text_format=Reply)
"""


def test_the_step_that_a_field_feeds_is_named(workspace):
    code, [change] = gate(workspace, added(PYTHON, "app.py", REPLY), *RENAME)
    assert (code, change["feeds"], places([change], "left_behind")) == (1, ["app.py::answer"], ["app.py"])
    assert "feeds: the prompt of `answer`" in workspace.run("diff").out


def test_members_added_to_one_enum_are_one_change_in_text(workspace):
    members = "".join(f'\n        M{number} = "m{number}"' for number in range(24))
    assert len(gate(workspace, PYTHON, "models.py", '"sad"', f'"sad"{members}')[1]) == 24
    out = workspace.run("diff").out
    assert (out.count("[enum-value-added]"), "any of 24 members" in out, ": 1 break." in out) == (1, True, True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("duplicates: list[int]", "duplicate_name: str"),
        ("city: str = Field(description='Where they live')", "job: str = Field(description='What work is done')"),
    ],
)
def test_no_rename_is_guessed_between_unlike_fields(workspace, old, new):
    changes = gate(workspace, swapped(PYTHON, "models.py", "# more", old), "models.py", old, new)[1]
    assert kinds(changes) == ["field-removed", "required-field-added"]


def test_init_chooses_the_gate_and_says_why(workspace):
    gate(workspace, PYTHON, *RENAME)
    assert "fail-on" in workspace.run("init").out
    assert [workspace.run("diff", *words).code for words in ([], ["--hook"], ["--fail-on", "break"])] == [0, 0, 1]
