"""A move is safe only when the schema reads back the same, and no code in any file takes its fields in order."""

import textwrap

import pytest

MODELS = """\
from pydantic import BaseModel

class Review(BaseModel):
    approve: bool
    reasoning: str
    counts: dict[str, int]

class Batch(BaseModel):
    reviews: list[Review]

class Other(BaseModel):
    size: int
"""
SERVICE = """\
from models import Other, Review

def ask(shape):
    return client.responses.parse(text_format=shape).output_parsed

def review():
    return ask(Review)

def other():
    return ask(Other)
"""
ZOD = """\
import { generateObject } from "ai";
import { z } from "zod";
export const Review = z.object({ approve: z.boolean(), reasoning: z.string(), tags: z.record(z.string()) });
export async function review() {
  const { object } = await generateObject({ model, schema: Review });
  return object;
}
"""
DICT = '{"type": "object", "properties": {"approve": {"type": "boolean"}, "reasoning": {"type": "string"}}}'
TWO = "approve: z.boolean(), reasoning: z.string()"


def outcome(workspace, path, files, *flags):
    for name, text in files.items():
        workspace.write(name, text)
    [fix] = workspace.report("check", path, "--fix", "--select", "conclusion-before-evidence", *flags)["fixes"]
    assert (workspace.read(path) != files[path]) == (fix["status"] == "fixed")
    return fix["status"], fix["reason"]


def in_python(workspace, code):
    user = f"import models, service\nfrom models import Batch, Review as R\nfrom service import *\n{code}\n"
    return outcome(workspace, "models.py", {"models.py": MODELS, "service.py": SERVICE, "user.py": user})


@pytest.mark.parametrize(
    "code",
    [
        "a, b, c = review().model_dump().values()",
        "(_, a), (_, b), _ = service.review()",
        "for name, value in review(): print(name)",
        "writer = csv.DictWriter(log, fieldnames=R.model_fields)",
        "HEADER = list(models.Review.model_json_schema()['properties'])",
        "def save(batch: 'Batch'):\n  for one in batch.reviews:\n    db.execute(SQL, tuple(vars(one).values()))",
        "class Desk:\n  def load(self):\n    self.last = review()\n  def show(self):\n    f(*self.last.dict())",
        "found = []\nfound.append(review())\nkey = sha256(found[0].model_dump_json().encode())",
        "class Row(R, table=True): ...",
        "made = R(**dict(zip(R.model_fields, cells)))",
        "column = {name: n for n, name in enumerate(R.model_fields)}",
        "best = max(review().model_dump().items(), key=weight)",
        "def row(thing):\n  return tuple(thing)\nrow(review())",
        "class Sub(R):\n  def model_post_init(self, _):\n    self._first = next(iter(type(self).model_fields))",
        "class Sub(R):\n  @model_serializer(mode='wrap')\n  def f(self, inner):\n    return [*inner(self).values()]",
        "async def f():\n  done = await Agent(output_type=R).run('x')\n  return [*vars(done.output).values()]",
        "class Sub(R):\n  @field_validator('reasoning')\n  def f(cls, v, info):\n    return info.data['approve']",
        "S = create_model('S', __base__=R, __validators__={'v': field_validator('*')(lambda v, i: i.data)})",
    ],
)
def test_python_in_another_file_that_sees_the_order(workspace, code):
    status, reason = in_python(workspace, code)
    assert (status, "at user.py:" in reason) == ("unsafe", True)


@pytest.mark.parametrize(
    "code",
    [
        "a, b = other().model_dump().values()",
        "for name, n in review().counts.items(): print(name, n)",
        "for one in [review(), review()]: print(one.approve)",
        "def f(batch: Batch):\n  found = batch.reviews\n  return [one.approve for one in found]",
        "def f(by_id: dict[str, R]):\n  return [one.approve for one in by_id.values()]",
        "kept = {k: v for k, v in review().model_dump().items() if v}",
        "print(sorted(R.model_fields), 'a' in R.model_fields.keys(), review().model_dump_json())",
        "def f(:",
    ],
)
def test_python_that_does_not(workspace, code):
    assert in_python(workspace, code) == ("fixed", "")


def test_a_base_class_and_an_imported_alias_see_the_order(workspace):
    head = "from pydantic import *\nfrom typing import Annotated\n"
    shared = (
        f"{head}Why = Annotated[str, AfterValidator(lambda v, info: info.data['approve'])]\n"
        "class Base(BaseModel):\n  def row(self):\n    return [value for _, value in self]\n"
    )
    for base, kind in (("Base", "str"), ("BaseModel", "Reason")):
        text = f"{head}from shared import Base, Why as Reason\nclass M({base}):\n  approve: bool\n  reasoning: {kind}\n"
        assert outcome(workspace, "m.py", {"m.py": text, "shared.py": shared})[0] == "unsafe"
    assert outcome(workspace, "m.py", {"m.py": text}, "--unsafe-fixes")[0] == "fixed"


def test_a_field_does_not_move_above_a_decorator_of_its_name(workspace):
    text = MODELS.replace("    reasoning: str", "    @reasoning\n    def f(self): ...\n    reasoning: str = ''")
    assert outcome(workspace, "m.py", {"m.py": text})[0] == "declined"


@pytest.mark.parametrize(("use", "status"), [("list(S['properties'])", "unsafe"), ("S['properties']['a']", "fixed")])
@pytest.mark.parametrize(
    ("path", "declaration"),
    [("m.py", f"S = {DICT}"), ("s.json", "S = json.loads((HERE / 'data/s.json').read_text())")],
)
def test_code_that_holds_a_written_schema(workspace, path, declaration, use, status):
    assert outcome(workspace, path, {"s.json": DICT, "m.py": f"{declaration}\nprint({use})\n"})[0] == status


def test_a_script_that_imports_a_json_schema(workspace):
    files = {"s.json": DICT, "a.ts": 'import s from "./s.json";\nconst columns = Object.keys(s.properties);'}
    assert outcome(workspace, "s.json", files)[0] == "unsafe"


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("const [a, b] = Object.values(await review());", "unsafe"),
        ("const header = Object.keys(R.shape).join();", "unsafe"),
        ("const made = Object.fromEntries(Object.keys(R.shape).map((key, n) => [key, cells[n]]));", "unsafe"),
        ("const Row = R.transform((one) => Object.values(one));", "unsafe"),
        ("const first = R.keyof().options[0];", "unsafe"),
        ("review().then((one) => { for (const key in one) log(key); });", "unsafe"),
        ("function row(one: z.infer<typeof R>) { return Object.entries(one); }", "unsafe"),
        ("const row = (x) => Object.values(x);\nrow(await review());", "unsafe"),
        ("tool({ inputSchema: R, execute: async (given) => save(...Object.values(given)) });", "unsafe"),
        ("const n = Object.keys(await review()).length, sorted = Object.keys(R.shape).sort();", "fixed"),
        ("const { tags } = await review();\nlog(Object.keys(tags), Object.values(settings));", "fixed"),
    ],
)
def test_scripts_in_another_file(workspace, code, status):
    files = {"a.ts": ZOD, "b.ts": f'import {{ Review as R, review }} from "./a";\n{code}\n'}
    assert outcome(workspace, "a.ts", files)[0] == status


@pytest.mark.parametrize(
    ("common", "fields", "status"),
    [
        ("{ reasoning: z.string() }", "approve: z.boolean(), ...common, reasoning: z.string().min(20)", "declined"),
        ("{ reasoning: z.string() }", "approve: z.boolean(), ...common, reasoning: z.string().refine(f)", "declined"),
        ("z.object({ reasoning: z.string() })", TWO.replace(", ", ", ...common.shape, ") + ".trim()", "declined"),
        ("'reasoning'", TWO.replace(", ", ", [common]: z.string().refine(f), "), "declined"),
        ("{ size: z.number() }", TWO.replace(", ", ", ...common, "), "fixed"),
        ("z.object({ size: z.number() })", TWO.replace(", ", ", ...common.shape, "), "fixed"),
        ("(v) => (last = v)", TWO.replace("(),", "().refine(common),") + ".refine((v) => last || v)", "unsafe"),
        ("(v) => v !== null", TWO.replace("(),", "().refine(common),") + ".refine(common)", "fixed"),
    ],
)
def test_what_lies_between_two_zod_fields(workspace, common, fields, status):
    text = f'import {{ z }} from "zod";\nconst common = {common};\nexport const S = z.object({{ {fields} }});\n'
    assert outcome(workspace, "a.ts", {"a.ts": text})[0] == status


def described(first, second):
    approve = f"  approve:\n    type: boolean\n    description: {first}"
    return f"type: object\nproperties:\n{approve}  reasoning:\n    type: string\n    description: {second}"


@pytest.mark.parametrize("flags", [(), ("--unsafe-fixes",)])
@pytest.mark.parametrize(
    ("text", "status"),
    [
        (described("Yes\n", "|\n      Why"), "declined"),
        (described("Yes\n", "|+\n      Why\n\n"), "declined"),
        (described("|+\n      Yes\n\n", "Why\n"), "declined"),
        (described(">\n      Yes\n", "Why"), "declined"),
        (described("&a Yes\n", "&a Why\n") + "title: *a\n", "declined"),
        (described("|\n      Yes\n\n", ">-\n      Why\n"), "fixed"),
    ],
)
def test_a_yaml_move_changes_no_text(workspace, text, status, flags):
    assert outcome(workspace, "s.yaml", {"s.yaml": text}, *flags)[0] == status


def test_an_unsafe_yaml_fix_changes_no_text_either(workspace):
    text = (
        "type: object\nrequired: [total]\nproperties:\n  total:\n    type: number\n    description: |+\n      Sum\n\n"
    )
    workspace.write("s.yaml", text)
    workspace.run("check", "--fix", "--unsafe-fixes", "--target", "gemini-openapi")
    assert workspace.run("show", "s.yaml").json["properties"]["total"]["description"].startswith("Sum\n\n")


def test_one_declined_move_does_not_hold_back_the_others(workspace):
    inner = textwrap.indent(described("Yes\n", "|\n      Why"), "    ")
    workspace.write("s.yaml", f"type: object\nproperties:\n  a:\n{inner}\n  b:\n{inner}")
    assert [fix["status"] for fix in workspace.report("check", "--fix")["fixes"]] == ["fixed", "declined"]
