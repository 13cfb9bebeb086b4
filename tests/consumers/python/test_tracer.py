import textwrap

import pytest

from schemalint.project import open_project

MODELS = """
from enum import Enum
from openai import OpenAI
from pydantic import BaseModel, Field

class Kind(str, Enum):
    BUG = "bug"
    IDEA = "idea"

class Line(BaseModel):
    sku: str
    price: float | None

class Out(BaseModel):
    kind: Kind
    text: str = Field(alias="body")
    lines: list[Line]

def ask(shape):
    return OpenAI().responses.parse(text_format=shape).output_parsed
"""
EVERYTHING = "kind text lines sku price"


@pytest.fixture
def usage(workspace):
    """The usage of each field of `Out`, by name, when `app.py` holds some code."""

    def run(code, **files):
        workspace.write("pyproject.toml", "")
        workspace.write("models.py", MODELS)
        workspace.write("app.py", "import asyncio, json\nfrom models import *\n" + textwrap.dedent(code))
        for name, text in files.items():
            workspace.write(name.replace("_in_", "/") + ".py", text)
        project, _ = open_project()
        schema = project.find("models.py::Out")
        found = project.usage(schema).fields
        assert project.unread_fields(schema) == {at for at, one in found.items() if one.state.value == "unread"}
        return {schema.field_name(pointer): one for pointer, one in found.items()}

    return run


def named(fields, state):
    return {name for name, one in fields.items() if one.state.value == state}


@pytest.mark.parametrize(
    ("code", "read"),
    [
        ("print(ask(Out).text)", "text"),
        ("out = ask(Out)\nfor i, line in enumerate(out.lines):\n    print(line.sku)", "lines sku"),
        ("print(max(ask(Out).lines, key=lambda line: line.price).sku)", "lines sku price"),
        ("print(getattr(ask(Out), 'kind'))", "kind"),
        (
            "def get():\n    return ask(Out), 1\ndef show(o):\n    print(o.kind)\na, b = get()\nshow(a)\nprint(b)",
            "kind",
        ),
        ("outs = []\nouts.append(ask(Out))\nprint([o.kind for o in outs], len(outs))", "kind"),
        ("def f(k):\n    seen = {}\n    seen[k] = ask(Out)\n    print(seen[k].kind)", "kind"),
        ("box = {'a': ask(Out), 'b': 1}\nprint(box['a'].kind, box['b'])", "kind"),
        (
            "class R(BaseModel):\n    value: Out\n    n: int\nr = R(value=ask(Out), n=1)\nprint(r.value.kind, r.n)",
            "kind",
        ),
        ("def run(shape, pick):\n    return pick(ask(shape))\nprint(run(Out, lambda o: o.kind))", "kind"),
        ("r = ask(Out)\nprint(r.kind)\nr = ask(Line)\nprint(r)", "kind"),
        ("async def f():\n    for o in await asyncio.gather(*[asyncio.to_thread(ask, Out)]):\n        o.kind", "kind"),
        ("match ask(Out):\n    case Out(kind=k):\n        print(k)", "kind"),
        ("print(ask(Out).kind)\ndef later(line: Line):\n    print(line.sku)", "kind lines sku"),
        (
            "r = OpenAI().chat.completions.parse(response_format=Out)\n"
            "print(r.usage, json.loads(r.choices[0].message.content)['body'])",
            "text",
        ),
        ("chain = prompt | llm.with_structured_output(Out)\nprint(chain.invoke({}).text)", "text"),
        ("from pydantic_ai import Agent\nprint(Agent(output_type=Out).run_sync('').output.text)", "text"),
        (
            "from pydantic_ai import Agent\nwith Agent(output_type=Out).run_stream('') as r:\n    r.get_output().text",
            "text",
        ),
        ("from agents import Agent, Runner\na = Agent(output_type=Out)\nRunner.run_sync(a).final_output.text", "text"),
        (
            "class A:\n    def __init__(self):\n        self.m = llm.with_structured_output(Out)\n"
            "    def go(self):\n        return self.m.invoke('').kind",
            "kind",
        ),
    ],
)
def test_what_is_not_read_is_proved_unread(usage, code, read):
    fields = usage(code)
    assert named(fields, "read") == set(read.split())
    assert named(fields, "unread") - set(read.split()) >= {"kind", "text", "lines"} - set(read.split())


@pytest.mark.parametrize(
    "code",
    [
        "print(out)",
        "f'{out}'",
        "out.model_dump()",
        "save(out)",
        "dict(out)",
        "vars(out)",
        "out.__dict__",
        "getattr(out, name)",
        "self.last = out",
        "state['out'] = out",
        "history.append(out)",
        "out == other",
        "return out",
        "yield out",
        "Line(**out)",
        "save([{'a': out}])",
        "raise Failed(out)",
        "queue(lambda: out)",
        "save(locals())",
        "for key, value in out: print(value)",
        "x = []; y = x; x.append(out); save(y)",
        "x = []; y = x; y.append(out); save(x)",
    ],
)
def test_an_escape_leaves_every_other_field_unknown(usage, code):
    fields = usage(f"def f(self, state, history, name):\n    out = ask(Out)\n    print(out.kind)\n    {code}")
    assert named(fields, "unknown") == set(EVERYTHING.split()) - {"kind"}


def test_an_escape_reaches_only_what_is_below_it(usage):
    fields = usage("save(ask(Out).lines)")
    assert (named(fields, "unknown"), named(fields, "unread")) == ({"sku", "price"}, {"kind", "text"})


@pytest.mark.parametrize(
    ("files", "is_known"),
    [
        ({"user": "import app\napp.get().kind"}, True),
        ({"user": "import app\napp.get().kind\n__all__ = []", "other": "from app import get\nprint(get())"}, False),
        ({"user": "import app\napp.get().kind", "__init__": "from .app import get"}, False),
        ({"user": "import app\napp.get().kind", "broken": "def f():\n    app.get().text +"}, False),
        ({"tests_in_test_a": "import app\napp.get().kind"}, False),
    ],
)
def test_every_caller_counts(usage, files, is_known):
    assert ("text" in named(usage("def get():\n    return ask(Out)", **files), "unread")) is is_known


def test_a_module_variable_is_followed_to_its_importers(usage):
    assert named(usage("out = ask(Out)\nout.kind", user="from app import out\nout.text"), "read") == {"kind", "text"}


def test_a_shared_class_is_unread_only_under_every_schema(usage):
    fields = usage("print(ask(Out).lines[0].sku)\nprint(ask(Line).price)")
    assert named(fields, "unread") == {"kind", "text"}


@pytest.mark.parametrize(
    ("code", "values", "has_default"),
    [
        ("if k == 'bug': a()\nelif k is Kind.IDEA: b()", ["bug", "idea"], False),
        ("if k.value in ('bug', 'idea'): a()\nelse: b()", ["bug", "idea"], True),
        ("if k == 'bug': a()\nelse: raise ValueError", ["bug"], False),
        ("match k:\n    case Kind.BUG: a()\n    case _: b()", ["bug"], True),
        ("TABLE = {Kind.BUG: 1, Kind.IDEA: 2}\nTABLE[k]", ["bug", "idea"], False),
        (
            "def f(x):\n    if x == 'bug': return 1\n    if x == 'idea': return 2\n    return 3\nf(k)",
            ["bug", "idea"],
            True,
        ),
    ],
)
def test_branches(usage, code, values, has_default):
    (branch,) = usage("k = ask(Out).kind\n" + code)["kind"].branches
    assert ([value for value, _ in branch.values], branch.has_default) == (values, has_default)


@pytest.mark.parametrize(
    ("code", "fails"),
    [
        ("line.price * 2", True),
        ("p = line.price; round(p)", True),
        ("f'{line.price:.2f}'", True),
        ("print(line.price)", False),
        ("(line.price or 0) * 2", False),
        ("line.price and line.price > 1", False),
        ("if line.price is None: continue\n    line.price * 2", False),
    ],
)
def test_uses_that_fail_on_null(usage, code, fails):
    reads = usage(f"for line in ask(Out).lines:\n    {code}")["price"].reads
    assert reads
    assert any(read.fails_on_null for read in reads) is fails
