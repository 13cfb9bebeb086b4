"""The code that a change leaves behind."""

import pytest

MODELS = """
    from typing import Literal
    from pydantic import BaseModel, Field

    class Ticket(BaseModel):
        summary: str
        topic: Literal["bug", "billing"]
        owner: str
        title: str
        spare: int
"""
HANDLER = """
    from models import Ticket

    def handle(client):
        ticket = client.responses.parse(model="gpt-4o", input="", text_format=Ticket).output_parsed
        print(ticket.summary.upper())
        if ticket.topic == "bug":
            print("to engineering")
        elif ticket.topic == "billing":
            print("to finance")
        if ticket.owner is not None:
            print(ticket.owner.lower())
        title = ticket.title
        print(title.upper(), title.lower())
"""


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        ("summary: str", "", [5]),
        ("summary: str", "headline: str", [5]),
        ("summary: str", "summary: str = Field(alias='headline')", []),
        ("summary: str", "summary: str | None", [5]),
        ("owner: str", "owner: str | None", []),
        ('"billing"]', '"payment"]', [8]),
        ('"billing"]', '"billing", "other"]', [6]),
        ('Literal["bug", "billing"]', "str", [6]),
        ("title: str", "", [12]),
        ("title: str", "title: str | None", [13]),
        ("spare: int", "", []),
    ],
)
def test_the_line_is_named_and_decides_the_exit_code(workspace, before, after, lines):
    workspace.write("models.py", MODELS)
    workspace.write("handler.py", HANDLER)
    workspace.commit()
    workspace.write("models.py", MODELS.replace(before, after))
    [schema] = workspace.report("diff")["schemas"]
    places = [(place["path"], place["line"]) for change in schema["changes"] for place in change["left_behind"]]
    assert places == [("handler.py", line) for line in lines]
    run = workspace.run("diff", "--fail-on", "left-behind")
    assert run.code == bool(lines)
    assert ("left behind: this" in run.out) == bool(lines)


@pytest.mark.parametrize(
    ("path", "test", "code"),
    [
        ("a.py", "if k in ('a', 'b'): go()", 0),
        ("a.py", "assert k in ('a', 'b', 'c')", 1),
        ("a.py", "if k == 'a': go()\nelif k == 'b': stop()", 1),
        ("a.ts", "const isEarly = ['a', 'b'].includes(k);", 0),
        ("a.ts", "if (k === 'a' || k === 'b') go();", 0),
        ("a.ts", "if (!['a', 'b', 'c'].includes(k)) throw e;", 1),
        ("a.ts", "if (k === 'a') go(); else if (k === 'b') stop();", 1),
    ],
)
def test_one_test_of_some_members_lets_a_new_one_by(workspace, path, test, code):
    head = {
        "a.py": "from typing import Literal\nfrom pydantic import BaseModel\n"
        "class T(BaseModel):\n    k: Literal['c', 'b', 'a']\n"
        "k = client.responses.parse(input='', text_format=T).output_parsed.k\n",
        "a.ts": "import { generateObject } from 'ai';\nimport { z } from 'zod';\n"
        "const { k } = (await generateObject({ model, schema: z.object({ k: z.enum(['c', 'b', 'a']) }) })).object;\n",
    }[path]
    workspace.write(path, head + test)
    workspace.commit()
    workspace.write(path, head.replace("['c'", "['d', 'c'") + test)
    assert [workspace.run("diff", "--fail-on", gate).code for gate in ("break", "left-behind")] == [1, code]


ZOD = """
    import { generateObject } from "ai";
    import { z } from "zod";

    const Ticket = z.object({ summary: z.string(), urgent: z.boolean() });

    export async function handle(model, prompt) {
      const { object } = await generateObject({ model, prompt, schema: Ticket });
      return object.urgent ? object.summary.trim() : "";
    }
"""


@pytest.mark.parametrize("after", ["", "summary: z.string().nullable(),", "summary: z.string().optional(),"])
def test_typescript_is_left_behind_too(workspace, after):
    workspace.write("handle.ts", ZOD)
    workspace.commit()
    workspace.write("handle.ts", ZOD.replace("summary: z.string(),", after))
    [schema] = workspace.report("diff")["schemas"]
    assert [place["line"] for change in schema["changes"] for place in change["left_behind"]] == [8]


READ = "print(ticket.summary.upper())"
IGNORE = "schemalint: ignore[left-behind]"


@pytest.fixture
def released_break(workspace):
    workspace.write("models.py", MODELS)
    workspace.write("handler.py", HANDLER)
    workspace.commit()
    workspace.write("models.py", MODELS.replace("summary: str", ""))
    assert workspace.run("release").code == 0
    return workspace


@pytest.mark.parametrize("fail_on", ["break", "change", "left-behind"])
def test_a_release_does_not_accept_a_broken_reader(released_break, fail_on):
    run = released_break.run("diff", "--fail-on", fail_on)
    assert (run.code, "ignore[left-behind]" in run.out, "accept it with" in run.out) == (1, True, False)
    assert released_break.run("diff", "--fail-on", "never").code == 0
    annotations = released_break.run("diff", "--format", "github").out.splitlines()
    assert ["file=handler.py,line=5" in line for line in annotations if line.startswith("::error")] == [True]
    released_break.write("handler.py", HANDLER.replace(READ, "pass"))
    assert released_break.run("diff", "--fail-on", fail_on).code == 0


@pytest.mark.parametrize(
    ("line", "named"),
    [
        (f"{READ}  # {IGNORE} only old rows get here", []),
        (f"# {IGNORE} only old rows get here\n        {READ}", []),
        (f"{READ}\n        # schemalint: ignore-file[left-behind] a migration", []),
        (f"{READ}  # {IGNORE}", ["still reads `summary`, and its suppression gives no reason"]),
        (f"{READ}  # schemalint: ignore[unused-field] another rule", ["still reads `summary`"]),
        (f"{READ}\n        # {IGNORE} another line", ["still reads `summary`"]),
    ],
)
def test_a_line_is_suppressed_with_a_reason(released_break, line, named):
    released_break.write("handler.py", HANDLER.replace(READ, line))
    run = released_break.run("diff", "--format", "json")
    [change] = run.json["schemas"][0]["changes"]
    assert (run.code, [place["message"] for place in change["left_behind"]]) == (len(named), named)


def test_check_takes_the_suppression_for_neither_stale_nor_invalid(workspace):
    workspace.write("handle.ts", ZOD)
    workspace.commit()
    comment = "// schemalint: ignore-file[left-behind] a migration"
    workspace.write("handle.ts", ZOD.replace("summary: z.string(),", "") + comment)
    assert workspace.run("diff", "--fail-on", "left-behind").code == 0
    assert workspace.report("check", "--select", "suppressions")["findings"] == []
