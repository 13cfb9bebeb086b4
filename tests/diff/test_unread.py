"""Edits behind what cannot be read, broken dependencies, and changes that hide their schema."""

import pytest

from tests.diff.calls.edits import PYTHON, TYPESCRIPT, judged, kinds, swapped

ASK = "import openai\nfrom models import *\n"
ASK += "def ask(t):\n    return openai.OpenAI().responses.parse(input=t, text_format={})\n"
HEAD = "import csv, os, sys, tomllib, typing\nfrom pathlib import Path\nfrom typing import *\nfrom pydantic import *\n"
CLASS = "class Tag(BaseModel):\n    kind: Kind\n"
FACTORY = (
    'def make(labels):\n    return create_model("Tag", kind=(Literal[tuple(labels)], Field(description="Which")))\n'
)
GENERATE = 'import { generateObject } from "ai";\n'
GENERATE += 'import { Tag } from "./tag";\nexport const ask = () => generateObject({ model, schema: Tag });\n'


def python(models, sent="Tag", **others):
    return {
        "app.py": ASK.format(sent),
        "models.py": HEAD + models,
        **{k.replace("_", "."): v for k, v in others.items()},
    }


def script(tag, **others):
    files = {"app.ts": GENERATE, "tag.ts": f'import {{ z }} from "zod";\nimport fs from "fs";\n{tag}'}
    return files | {name.replace("_", "."): text for name, text in others.items()}


TEXT = 'Kind = Literal[tuple(Path("k.txt").read_text().split())]\n'
# In each, one file holds `"cat", "dog"`, or else the two words on their own lines.
BEHIND = {
    "text": python(TEXT + CLASS, k_txt="cat\ndog\n"),
    "csv": python('Kind = Literal[tuple(r[0] for r in csv.reader(open("k.csv")))]\n' + CLASS, k_csv="cat\ndog\n"),
    "toml": python(
        'Kind = Literal[tuple(tomllib.load(open("k.toml", "rb"))["k"])]\n' + CLASS, k_toml='k = ["cat", "dog"]'
    ),
    "any suffix": python(TEXT.replace("k.txt", "k.labels") + CLASS, k_labels="cat\ndog\n"),
    "else": python('if os.name:\n    Kind = str\nelse:\n    Kind = Literal["cat", "dog"]\n' + CLASS),
    "not checking": python('if TYPE_CHECKING:\n    Kind = str\nelse:\n    Kind = Literal["cat", "dog"]\n' + CLASS),
    "checking not": python(
        'if not typing.TYPE_CHECKING:\n    Kind = Literal["cat", "dog"]\nelse:\n    Kind = str\n' + CLASS
    ),
    "except": python(
        'try:\n    from fast import Kind\nexcept ImportError:\n    Kind = Literal["cat", "dog"]\n' + CLASS
    ),
    "match": python(
        'match os.name:\n    case "nt":\n        Kind = Literal["cat", "dog"]\n    case _:\n        Kind = str\n'
        + CLASS
    ),
    "argument": python(FACTORY, 'make(["cat", "dog"])'),
    "keyword": python(FACTORY + 'Tag = make(labels=("cat", "dog"))\n'),
    "default": python(FACTORY.replace("(labels):", '(labels=("cat", "dog")):'), "make()"),
    "registry": python('KINDS = []\nKINDS.extend(["cat", "dog"])\nKind = Literal[tuple(KINDS)]\n' + CLASS),
    "environment": python('Kind = Literal[tuple(os.environ.get("K") or ["cat", "dog"])]\n' + CLASS),
    "unresolved": python('import other\nTag = other.shape(["cat", "dog"])\n'),
    "script text": script(
        'export const Tag = z.object({ k: z.enum(fs.readFileSync("k.txt", "utf8").split("\\n")) });', k_txt="cat\ndog\n"
    ),
    "script json": script(
        'import k from "./k.json";\nexport const Tag = z.object({ k: z.enum(k) });', k_json='["cat", "dog"]'
    ),
    "let": script(
        'let K = z.string();\nif (process.env.K) K = z.enum(["cat", "dog"]);\nexport const Tag = z.object({ k: K });'
    ),
    "script factory": script(
        "const make = (ks) => z.object(Object.fromEntries(ks.map((k) => [k, z.string()])));\n"
        'export const Tag = make(["cat", "dog"]);'
    ),
    "script unresolved": script('import { shape } from "other";\nexport const Tag = shape(["cat", "dog"]);'),
}


@pytest.mark.parametrize("name", BEHIND)
def test_an_edit_behind_a_schema_fails_until_it_is_released(workspace, name):
    before = BEHIND[name]
    after = {path: text.replace('"dog"', '"cow"').replace("dog\n", "") for path, text in before.items()}
    code, changes = judged(workspace, before, after)
    assert (code, len(changes)) == (1, 1)
    assert [workspace.run(command).code for command in ("release", "diff")] == [0, 0]
    for path, text in before.items():
        workspace.write(path, text.replace("cat", "hen"))
    assert [one["kind"] for one in workspace.report("diff")["violations"]] == ["broken-since-release"]


@pytest.mark.parametrize("name", BEHIND)
def test_layout_and_neighbours_edit_nothing(workspace, name):
    tails = {"py": "\n# A note.\nUNUSED = 1\n", "ts": "\n// A note.\nconst unused = 1;\n"}
    after = {path: text + tails.get(path[-2:], "") for path, text in BEHIND[name].items()}
    assert judged(workspace, BEHIND[name], after) == (0, [])


@pytest.mark.parametrize(("labels", "code"), [("cat\ndog\n", 0), ("cat\n", 1)])
def test_a_tracked_file_is_compared_although_a_pattern_ignores_it(workspace, labels, code):
    ignored = {".gitignore": "*.txt\n", "k.txt": labels, "app.py": BEHIND["text"]["app.py"] + "# A note.\n"}
    assert judged(workspace, BEHIND["text"], BEHIND["text"] | ignored)[0] == code


def test_a_description_behind_a_schema_only_steers(workspace):
    code, changes = judged(workspace, BEHIND["argument"], swapped(BEHIND["argument"], "models.py", "Which", "What"))
    assert (code, kinds(changes)) == (0, ["description-changed"])


SETTINGS = """
class Kinds(BaseModel):
    names: list[str] = ["cat", "dog"]
    port: int = 80
class Settings(BaseModel):
    kinds: Kinds = Field(default_factory=Kinds)
class Purr(BaseModel):
    loud: bool
    async def __call__(self):
        return "prr"
class Tag(BaseModel):
    kind: Literal[tuple(sorted(Settings().kinds.names))]
    tool: other.union([Purr])
"""


@pytest.mark.parametrize(
    ("old", "new", "code"), [("80", "81", 0), ("prr", "mew", 0), ("dog", "cow", 1), ("loud", "soft", 1)]
)
def test_only_the_setting_that_is_taken_and_the_fields_of_a_tool_count(workspace, old, new, code):
    before = python("import other" + SETTINGS)
    assert judged(workspace, before, swapped(before, "models.py", old, new))[0] == code


def callers(*arguments):
    ask = "def ask(labels):\n    class Tag(BaseModel):\n        kind: Literal[tuple(labels)]\n"
    send = '    return openai.OpenAI().responses.parse(input="", text_format=Tag)\n'
    return {"app.py": f"import openai\n{HEAD}{ask}{send}" + "".join(f"ask({list(one)})\n" for one in arguments)}


@pytest.mark.parametrize(
    ("arguments", "code"), [(("ab", "cd", "ef"), 0), (("cd",), 0), (("cd", "ab"), 0), (("ab", "c"), 1)]
)
def test_only_a_replaced_argument_is_an_edit(workspace, arguments, code):
    assert judged(workspace, callers("ab", "cd"), callers(*arguments))[0] == code


DEPENDS = python("from kinds import Kind\n" + CLASS, kinds_py="Kind = str\n", worn_py="Kind = int\ndef f(:\n")
IMPORTS = script(
    'import { K } from "./kinds";\nexport const Tag = z.object({ k: K });',
    kinds_ts='import { z } from "zod";\nexport const K = z.string();\n',
)


@pytest.mark.parametrize(
    ("before", "path", "old", "new"),
    [
        (DEPENDS, "kinds.py", "str\n", "str\ndef neighbour(:\n"),
        (DEPENDS, "models.py", "from kinds", "from worn"),
        (swapped(DEPENDS, "models.py", "from kinds", "from worn"), "models.py", "import csv, ", "import "),
        (IMPORTS, "kinds.ts", "export const", "function neighbour( {\nexport const"),
    ],
)
def test_a_broken_dependency_exits_2(workspace, before, path, old, new):
    assert judged(workspace, before, swapped(before, path, old, new))[0] == 2


def test_an_index_that_passes_on_one_more_module(workspace):
    before = swapped(IMPORTS, "tag.ts", "./kinds", "./index") | {"index.ts": 'export * from "./kinds";', "more.ts": ""}
    after = swapped(before, "index.ts", "export", 'export * from "./more";\nexport')
    assert judged(workspace, before, after) == (0, [])


WITHOUT_SCORE = swapped(PYTHON, "models.py", "score: int", "points: str")
BROKEN_SCRIPT = swapped(TYPESCRIPT, "shapes.ts", "score:", "points:")
LISTED = {"models.py": PYTHON["models.py"], "schemalint.toml": '[discovery]\nmodules = ["models.py"]\n'}
HIDDEN = {
    "excluded": (PYTHON, WITHOUT_SCORE | {"schemalint.toml": 'exclude = ["*.py"]'}),
    "in pyproject": (TYPESCRIPT, BROKEN_SCRIPT | {"pyproject.toml": '[tool.schemalint]\nexclude = ["*.ts"]'}),
    "ignored": (PYTHON, WITHOUT_SCORE | {".gitignore": "*.py"}),
    "ignored script": (TYPESCRIPT, BROKEN_SCRIPT | {".gitignore": "*.ts"}),
    "marked": (
        PYTHON,
        swapped(WITHOUT_SCORE, "models.py", "Ticket(BaseModel):", "Ticket(BaseModel):  # schemalint: not-output"),
    ),
    "marked script": (
        TYPESCRIPT,
        swapped(
            BROKEN_SCRIPT, "shapes.ts", "export const Ticket", "// schemalint: not-output\n    export const Ticket"
        ),
    ),
    "no longer listed": (LISTED, {"models.py": WITHOUT_SCORE["models.py"], "schemalint.toml": ""}),
}


@pytest.mark.parametrize("name", HIDDEN)
def test_a_change_cannot_hide_its_own_break(workspace, name):
    code, changes = judged(workspace, *HIDDEN[name])
    assert code == 1
    assert "score" in {change["field"] for change in changes}


@pytest.mark.parametrize("name", ["excluded", "ignored", "ignored script", "in pyproject"])
def test_hiding_alone_passes(workspace, name):
    before, after = HIDDEN[name]
    assert judged(workspace, before, after | before) == (0, [])


def test_what_the_base_excluded_stays_out(workspace):
    config = {"schemalint.toml": 'exclude = ["models.py"]'}
    assert judged(workspace, PYTHON | config, WITHOUT_SCORE | config) == (0, [])


LIBRARY = """
    import openai

    async def load(store):
        return await store.rows(limit=5)

    def ask(shapes, rows):
        known = {row.kind: shapes[row.kind] for row in rows}
        return openai.OpenAI().responses.parse(input="", text_format=known.get(rows[0].kind))

    async def run(store, shapes):
        rows = await load(store)
        return ask(shapes, rows)
"""


@pytest.mark.parametrize(("old", "new", "code"), [("limit=5", "limit=6", 0), ("shapes[row.kind]", "shapes[row.id]", 1)])
def test_the_data_that_picks_a_schema_is_not_behind_it(workspace, old, new, code):
    assert judged(workspace, {"app.py": LIBRARY}, {"app.py": LIBRARY.replace(old, new)})[0] == code


INSTANCE = script("""
class Kinds {
  names = [];
  tone = "plain";
  add(name) { this.names.push(name); }
  setTone(tone) { this.tone = tone.trim(); }
  shape() { return z.enum(this.names).describe(this.tone); }
}
const kinds = new Kinds();
kinds.add("cat");
kinds.setTone("dry");
export const Tag = wrap(kinds.shape());
""")


@pytest.mark.parametrize(("old", "new", "code"), [("trim", "trimEnd", 0), ("cat", "cow", 1), ("push", "unshift", 1)])
def test_a_method_counts_for_the_members_that_it_changes(workspace, old, new, code):
    assert judged(workspace, INSTANCE, swapped(INSTANCE, "tag.ts", old, new))[0] == code


ZIPPED = """
    import openai

    def ask(row, shapes):
        row.seen = stamp("day")
        return openai.OpenAI().responses.parse(input="", text_format=shapes.get(row.kind))

    def run(store):
        rows, tables = store.rows(limit=5), store.tables("new")
        return [ask(row, shapes) for row, shapes in zip(store.rows(limit=7), store.tables("old"))]
"""


@pytest.mark.parametrize(("old", "new", "code"), [("limit=7", "limit=8", 0), ("day", "hour", 0), ("old", "all", 1)])
def test_a_record_that_picks_a_schema_is_not_behind_it(workspace, old, new, code):
    assert judged(workspace, {"app.py": ZIPPED}, {"app.py": ZIPPED.replace(old, new)})[0] == code


LOOP = script("""
const names = [];
for (const name of ["cat", "dog"]) {
  console.log("next", name);
  track("seen");
  if (name === "rat") continue;
  names.push(name);
}
function listed() { logDebug("listing"); return names; }
export const Tag = wrap(listed());
""")


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [("next", "now", 0), ("listing", "done", 0), ("seen", "met", 0), ("rat", "dog", 1), ('"dog"', '"cow"', 1)],
)
def test_logging_and_a_loops_other_work_edit_nothing(workspace, old, new, code):
    assert judged(workspace, LOOP, swapped(LOOP, "tag.ts", old, new))[0] == code


CONVERTING = {
    "app.ts": """
        import { generateObject } from "ai";
        import { z } from "zod";
        import { simplify } from "other";
        async function ask({ schema }) {
          try { return await generateObject({ model, schema }); }
          catch { return await generateObject({ model, schema: simplify(schema, "loose") }); }
        }
        const Tag = z.object({ kind: z.string(), note: z.string() });
        export const one = () => ask({ schema: Tag });
        export const two = () => ask({ schema: Tag });
    """
}


@pytest.mark.parametrize(
    ("old", "new", "found"), [(", note: z.string()", "", ["field-removed"]), ("loose", "tight", ["undecided"])]
)
def test_an_edit_to_a_schema_that_is_also_converted_is_told_once(workspace, old, new, found):
    assert kinds(judged(workspace, CONVERTING, swapped(CONVERTING, "app.ts", old, new))[1]) == found


def test_a_namesake_does_not_take_the_contract_of_a_built_class(workspace):
    built = python("def make():\n    return 1\n", 'create_model("Tag", kind=(str, ...))')
    for path, text in built.items():
        workspace.write(path, text.replace("import openai", "import openai\nfrom pydantic import create_model"))
    workspace.commit()
    workspace.run("release", "--initial")
    workspace.commit()
    workspace.write("other.py", HEAD + "class Tag(BaseModel):  # schemalint: output\n    size: int\n")
    contracts = {one["id"]: one["contract"] for one in workspace.report("diff", "other.py")["schemas"]}
    assert workspace.run("log", "--format", "json").code == 0
    assert contracts == {"other.py::Tag": None}
