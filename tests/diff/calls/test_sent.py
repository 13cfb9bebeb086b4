"""`diff` compares what each call sends, and `release` accepts the change."""

import pytest

from tests.diff.calls.edits import APP, MODELS, PARSE, PYTHON, SCRIPT, TYPESCRIPT, added, edit, judged, kinds, swapped


def py(old, new, files=PYTHON):
    return swapped(files, "app.py", old, new)


def ts(old, new, files=TYPESCRIPT):
    return swapped(files, "app.ts", old, new)


def asks(shape):
    return py(PARSE, f'client.chat.completions.create(model="gpt-4o", messages=text, response_model={shape})')


def second(files, name, function="other"):
    return added(files, "app.py", f"def {function}(text):\n    return {PARSE.replace('Ticket', name)}\n")


def inline(*fields):
    call = 'await generateObject({{ model: openai("gpt-4o"), schema: z.object({{ {}: z.string() }}), prompt }});'
    return added(TYPESCRIPT, "app.ts", f"async function many(prompt) {{ {' '.join(map(call.format, fields))} }}")


def literals(*fields):
    schema = '{{"type": "object", "properties": {{"{}": {{"type": "string"}}}}}}'
    calls = "".join(f'    ollama.chat(model="m", messages=t, format={schema.format(one)})\n' for one in fields)
    return {"app.py": f"import ollama\ndef many(t):\n{calls}"}


def loads(name):
    text = f"""
        import json, ollama
        def ask(text):
            return ollama.chat(model="m", messages=text, format=json.load(open("{name}.json")))
    """
    shapes = {f"{key}.json": {"type": "object", "properties": {key: {"type": "string"}}} for key in "ab"}
    return {"app.py": text, **shapes}


WRAPPER = {
    "models.py": MODELS,
    "llm.py": """
        import instructor, openai
        client = instructor.from_openai(openai.OpenAI())
        def ask(text, shape=None):
            return client.chat.completions.create(model="gpt-4o", messages=text, response_model=shape)
    """,
    "app.py": "from llm import ask\nfrom models import *\n"
    + "".join(f"def step{n}(text):\n    return ask(text, {name})\n" for n, name in enumerate(["Ticket", "Brief"] * 20)),
}
CHAIN = py(PARSE, "llm.with_structured_output(Ticket).invoke(text)")
EARLIER = "        reply = "
BREAKS = {
    "another class": (PYTHON, py("=Ticket", "=Brief"), "field-removed"),
    "a subclass": (PYTHON, py("=Ticket", "=Urgent"), "required-field-added"),
    "an import alias": (PYTHON, py("import Brief, Ticket,", "import Brief as Ticket,"), "field-removed"),
    "the old class is sent elsewhere too": (
        second(PYTHON, "Ticket"),
        second(py("=Ticket", "=Brief"), "Ticket"),
        "field-removed",
    ),
    "the new class was sent elsewhere": (
        second(PYTHON, "Brief"),
        second(py("=Ticket", "=Brief"), "Brief"),
        "field-removed",
    ),
    "the old class moves to a new call": (PYTHON, second(py("=Ticket", "=Brief"), "Ticket"), "field-removed"),
    "the old class is deleted": (
        PYTHON,
        swapped(py("=Ticket", "=Brief"), "models.py", "Ticket", "Base"),
        "field-removed",
    ),
    "in a renamed function": (PYTHON, py("triage", "sort", py("=Ticket", "=Urgent")), "required-field-added"),
    "an alternative": (PYTHON, py("=Ticket", "=Ticket if text else Brief"), "field-removed"),
    "another file": (loads("a"), loads("b"), "field-renamed"),
    "a list": (asks("Ticket"), asks("list[Ticket]"), "type-changed"),
    "no list": (asks("list[Ticket]"), asks("Ticket"), "type-changed"),
    "another class in a list": (asks("list[Ticket]"), asks("list[Brief]"), "field-removed"),
    "or None": (asks("Ticket"), asks("Ticket | None"), "became-nullable"),
    "a union": (asks("Ticket"), asks("Ticket | Brief"), "variant-added"),
    "a smaller union": (asks("Ticket | Brief"), asks("Ticket"), "variant-removed"),
    "partial": (asks("Brief"), asks("instructor.Partial[Brief]"), "became-optional"),
    "no schema": (PYTHON, py(PARSE, 'OpenAI().responses.create(model="gpt-4o", input=text)'), "enforcement-lost"),
    "None": (PYTHON, py("=Ticket", "=None"), "enforcement-lost"),
    "a plain chain": (CHAIN, py(".with_structured_output(Ticket)", "", CHAIN), "enforcement-lost"),
    "no schema for a wrapper": (
        WRAPPER,
        py("step2(text):\n    return ask(text, Ticket)", "step2(text):\n    return ask(text)", WRAPPER),
        "enforcement-lost",
    ),
    "something unread": (PYTHON, py("=Ticket", "=text.shape()"), "undecided"),
    "another constant": (TYPESCRIPT, ts("schema: Ticket", "schema: Brief"), "field-removed"),
    "picked": (TYPESCRIPT, ts("schema: Ticket", "schema: Ticket.pick({ title: true })"), "field-removed"),
    "extended": (TYPESCRIPT, ts("schema: Ticket", "schema: Ticket.extend({ by: z.string() })"), "required-field-added"),
    "made partial": (
        ts("schema: Ticket", "schema: Brief"),
        ts("schema: Ticket", "schema: Brief.partial()"),
        "became-optional",
    ),
    "array output": (TYPESCRIPT, ts("schema: Ticket", 'output: "array", schema: Ticket'), "type-changed"),
    "a renamed import": (TYPESCRIPT, ts("Brief, Ticket,", "Brief as Ticket,"), "field-removed"),
    "plain text": (TYPESCRIPT, ts("Object({", "Text({", ts("schema: Ticket, ", "")), "enforcement-lost"),
    "one of several inline": (inline("a", "b"), ts("b: z.string", "b: z.number", inline("a", "b")), "type-changed"),
}
HARMLESS = {
    "a twin": (PYTHON, py("=Ticket", "=Twin")),
    "two twins made one": (
        second(PYTHON, "Twin"),
        swapped(
            second(py(" Twin,", ""), "Ticket"),
            "models.py",
            "class Twin(BaseModel):\n        title: str\n        score: int = Field(ge=1, le=5)",
            "",
        ),
    ),
    "a renamed function": (PYTHON, py("triage", "sort")),
    "a renamed class": (PYTHON, swapped(py("Ticket", "Issue"), "models.py", "Ticket", "Issue")),
    "a moved file": (PYTHON, {"models.py": MODELS, "jobs.py": APP}),
    "an added call": (PYTHON, second(PYTHON, "Brief")),
    "a removed call": (second(PYTHON, "Brief"), PYTHON),
    "one call for another": (second(PYTHON, "Brief"), second(PYTHON, "Urgent", "escalate") | {"x.txt": "x"}),
    "an earlier call": (PYTHON, py(EARLIER, f"        {PARSE.replace('Ticket', 'Brief')}\n{EARLIER}")),
    "a smaller model": (PYTHON, py("gpt-4o", "gpt-4o-mini")),
    "a union in another order": (asks("Ticket | Brief"), asks("Brief | Ticket")),
    "marked as no output": (
        PYTHON,
        swapped(PYTHON, "models.py", "Ticket(BaseModel):", "Ticket(BaseModel):  # schemalint: not-output"),
    ),
    "an earlier literal": (literals("a", "b"), literals("c", "a", "b")),
    "an earlier inline schema": (inline("a", "b"), inline("c", "a", "b")),
    "inline schemas in another order": (inline("a", "b"), inline("b", "a")),
    "a moved script": (TYPESCRIPT, {"shapes.ts": TYPESCRIPT["shapes.ts"], "jobs.ts": SCRIPT}),
    "a twin constant": (TYPESCRIPT, ts("schema: Ticket", "schema: Twin")),
    "a list spelled otherwise": (
        ts("schema: Ticket", "schema: z.array(Ticket)"),
        ts("schema: Ticket", 'output: "array", schema: Ticket'),
    ),
}


@pytest.mark.parametrize("name", BREAKS)
def test_a_break_is_told_once_and_can_be_released(workspace, name):
    before, after, kind = BREAKS[name]
    code, changes = judged(workspace, before, after)
    assert (code, kinds(change for change in changes if change["fails"])) == (1, [kind])
    for output in ("text", "markdown", "html", "sarif"):
        assert workspace.run("diff", "--format", output).code == 1
    assert workspace.run("release").code == 0
    released = workspace.run("diff", "--format", "json")
    assert not released.json["violations"]
    assert all(one["released_as"] == "2.0.0" for one in released.json["schemas"] if one["bump"] == "major")
    assert released.code == any(change["left_behind"] for change in changes)
    assert workspace.run("log").code == 0
    workspace.commit()
    assert workspace.run("diff").code == 0


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_edit_passes(workspace, name):
    assert judged(workspace, *HARMLESS[name]) == (0, [])


@pytest.mark.parametrize(("name", "line"), [("another class", "app.py:10"), ("another constant", "app.ts:9")])
def test_the_reader_of_a_swapped_schema_is_left_behind(workspace, name, line):
    _, (change,) = judged(workspace, *BREAKS[name][:2])
    assert [f"{one['path']}:{one['line']}" for one in change["left_behind"]] == [line]
    assert change["calls"] == [f"{line.partition(':')[0]}::triage"]


def test_naming_the_file_of_the_call_is_enough(workspace):
    assert kinds(judged(workspace, PYTHON, py("=Ticket", "=Brief"), "app.py")[1]) == ["field-removed"]


def test_an_edit_to_a_schema_is_not_told_again_for_its_calls(workspace):
    after = swapped(WRAPPER, "models.py", "class Brief(BaseModel):", "class Brief(BaseModel):\n        by: str")
    assert kinds(judged(workspace, WRAPPER, after)[1]) == ["required-field-added"]


def test_an_edited_wrapper_is_one_edit(workspace):
    _, changes = judged(workspace, WRAPPER, swapped(WRAPPER, "llm.py", "model=shape", "model=list[shape]"))
    assert [(change["kind"], len(change["calls"])) for change in changes] == [("type-changed", 20)] * 2
    assert workspace.run("diff").out.count("error[") == 1


def test_a_wrapper_that_edits_each_schema_is_one_edit(workspace):
    call = 'client.chat.completions.create(model="gpt-4o", messages=text, response_model=shape)'
    edits = 's = shape.model_json_schema(); s["maxProperties"] = 9; return ollama.chat(model="m", format=s)'
    before = swapped(
        swapped(WRAPPER, "llm.py", f"return {call}", edits), "llm.py", "import instr", "import ollama, instr"
    )
    _, changes = judged(workspace, before, swapped(before, "llm.py", "= 9", "= 1"))
    assert [(change["kind"], len(change["calls"])) for change in changes] == [("undecided", 40)]


@pytest.mark.parametrize(("is_kept", "versions"), [(False, {"Ticket": 2}), (True, {"Ticket": 1, "Urgent": 2})])
def test_a_contract_follows_the_call_unless_its_schema_is_still_sent(workspace, is_kept, versions):
    before, after = (second(one, "Ticket") if is_kept else one for one in (PYTHON, py("=Ticket", "=Urgent")))
    edit(workspace, before, before)
    workspace.run("release", "--initial")
    edit(workspace, before, after)
    assert [workspace.run(command).code for command in ("diff", "release", "diff")] == [1, 0, 0]
    assert {one.name: len(list(one.iterdir())) for one in (workspace.root / "contracts").iterdir()} == versions


def test_a_schema_that_a_call_still_sends_as_a_tool_is_not_called_dropped(workspace):
    call = 'OpenAI().chat.completions.parse(model="gpt-4o", {})'
    before = swapped(PYTHON, "app.py", PARSE, call.format("response_format=Ticket, tools=[Ticket, Brief]"))
    _, changes = judged(workspace, before, swapped(PYTHON, "app.py", PARSE, call.format("tools=[Ticket]")))
    assert [change for change in changes if "no longer asks" in change["message"]] == []
