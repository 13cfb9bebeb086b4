"""`diff` between files and folders: pairing, exit codes, reports and stored outputs."""

import json

import pytest

from tests.diff.shapes import INTEGER, STRING, enum, listed, record

SOURCE = """
    from typing import Literal, Optional
    from pydantic import BaseModel

    class Line(BaseModel):
        sku: str
        quantity: int

    class Order(BaseModel):
        lines: list[Line]
        note: Optional[str]

    class Refund(BaseModel):
        returned: list[Line]

    def ask(client):
        client.responses.parse(model="gpt-4o", input="", text_format=Order)
        client.responses.parse(model="gpt-4o", input="", text_format=Refund)
"""
FOLDERS = ("diff", "--old", "old", "--new", "new")
FILES = ("diff", "--old", "old.json", "--new", "new.json")


def folders(workspace, old, new):
    for side, files in (("old", old), ("new", new)):
        (workspace.root / side).mkdir()
        for path, content in files.items():
            workspace.write(f"{side}/{path}", content)


def statuses(workspace, *arguments):
    return {schema["id"]: schema["status"] for schema in workspace.report(*arguments)["schemas"]}


def files(workspace, old, new):
    workspace.write("old.json", old)
    workspace.write("new.json", new)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Optional[str]", "str | None"),
        ("Line", "Item"),
        ("Order", "Purchase"),
    ],
)
@pytest.mark.parametrize("scope", [[], ["--all"]])
def test_respelling_and_renaming_change_nothing(workspace, before, after, scope):
    folders(workspace, {"app.py": SOURCE}, {"app.py": SOURCE.replace(before, after)})
    assert set(statuses(workspace, *FOLDERS, *scope).values()) == {"unchanged"}
    assert set(statuses(workspace, "diff", "--old", "new", "--new", "old", *scope).values()) == {"unchanged"}


def test_a_call_that_cannot_be_traced_is_mentioned(workspace):
    folders(workspace, {"app.py": SOURCE}, {"app.py": SOURCE.replace("text_format=Order", "text_format=chosen()")})
    assert "not compared: 1 model call" in workspace.run(*FOLDERS).out


def test_a_schema_that_moved_and_changed_is_followed(workspace):
    folders(workspace, {"app.py": SOURCE}, {"shop/models.py": SOURCE.replace("Optional[str]", "str")})
    schemas = workspace.report(*FOLDERS)["schemas"]
    assert [(schema["old_id"], schema["id"], schema["status"]) for schema in schemas] == [
        ("app.py::Order", "shop/models.py::Order", "changed"),
        ("app.py::Refund", "shop/models.py::Refund", "unchanged"),
    ]


def test_deleting_a_shadowed_class_is_no_removal(workspace):
    twice = SOURCE.replace("class Refund", "class Refund(BaseModel):\n        id: int\n\n    class Refund")
    folders(workspace, {"app.py": twice}, {"app.py": SOURCE})
    assert set(statuses(workspace, *FOLDERS, "--all").values()) == {"unchanged"}


def test_an_unrelated_schema_is_not_taken_for_a_move(workspace):
    folders(workspace, {"a/schema.json": record(name=STRING)}, {"b/schema.json": record(total=INTEGER)})
    assert statuses(workspace, *FOLDERS) == {"a/schema.json": "removed", "b/schema.json": "added"}


def test_a_class_that_schemas_share_is_shown_once(workspace):
    folders(workspace, {"app.py": SOURCE}, {"app.py": SOURCE.replace("quantity: int", "quantity: float")})
    text = workspace.run(*FOLDERS).out
    assert text.count("error[") == 1
    assert "this changes `Order`, `Refund`" in text
    assert set(statuses(workspace, *FOLDERS).values()) == {"changed"}


def test_a_class_that_holds_itself_is_no_mere_part(workspace):
    source = "from pydantic import BaseModel\n\nclass Topic(BaseModel):\n    subtopics: list['Topic']\n"
    folders(workspace, {"app.py": source}, {"app.py": ""})
    assert statuses(workspace, *FOLDERS, "--all") == {"app.py::Topic": "removed"}


def test_python_that_does_not_parse_is_not_a_removal(workspace):
    folders(workspace, {"app.py": SOURCE}, {"app.py": SOURCE.replace("class Order(", "class Order((")})
    report = workspace.report(*FOLDERS)
    assert (report["schemas"], [error["path"] for error in report["errors"]]) == ([], ["app.py"])


def test_the_text_report(workspace):
    files(workspace, record(name=STRING, age=INTEGER), record(name=STRING))
    assert workspace.run(*FILES).out.splitlines() == [
        "new.json: major change",
        '  refused before, valid now: {"name": "a"}',
        "",
        "error[field-removed]: `age` was removed",
        " --> old.json:7:5",
        "  |",
        '7 |     "age": {',
        "  |     ^^^^^",
        "  = note: this line is from the old version",
        "  = breaks: readers",
        "  = help: stop reading the field first, and remove it after that",
        "",
        "1 schema changed against old.json: 1 break. Bump: major.",
    ]


def test_a_witness_is_present_only_where_an_inclusion_is_false(workspace):
    files(workspace, {"type": ["string", "null"]}, STRING)
    [schema] = workspace.report(*FILES)["schemas"]
    assert (schema["old_in_new"], schema["witness_old_only"], schema["new_in_old"]) == (False, None, True)
    assert "witness_new_only" not in schema


@pytest.mark.parametrize(
    ("new", "config", "flags", "code"),
    [
        (record(a=STRING, b=STRING, c=STRING), "", [], 1),
        (record(a=STRING, b=STRING, c=STRING), 'audiences = ["readers"]', [], 0),
        (record(a=STRING, b=STRING, c=STRING), 'audiences = ["readers"]', ["--audience", "stored"], 1),
        (record(a=STRING), 'fail-on = "left-behind"', [], 0),
        (record(a=STRING), "", ["--fail-on", "never"], 0),
        (record(b=STRING, a=STRING), "", [], 0),
        (record(b=STRING, a=STRING), "", ["--fail-on", "change"], 1),
        (record("c", a=STRING, b=STRING, c=STRING), 'semantics = "standard"', [], 1),
        (record(a=STRING), "", ["--audience", "reader"], 2),
        (record(a=STRING), "", ["--staged"], 2),
    ],
)
def test_what_fails(workspace, new, config, flags, code):
    files(workspace, record(a=STRING, b=STRING), new)
    workspace.write("schemalint.toml", f"[diff]\n{config}\n")
    assert workspace.run(*FILES, *flags).code == code


@pytest.mark.parametrize(
    "arguments",
    [
        ["--old", "old.json"],
        ["--new", "new.json"],
        ["--old", "old.json", "--new", "."],
        ["--old", "no.json", "--new", "new.json"],
    ],
)
def test_sides_that_cannot_be_compared(workspace, arguments):
    files(workspace, STRING, STRING)
    assert workspace.run("diff", *arguments).code == 2


def test_folders_with_no_schema_are_not_called_compatible(workspace):
    folders(workspace, {}, {})
    assert workspace.run(*FOLDERS).code == 2


OUTPUTS = [
    {"lines": [{"topic": "bug"}, {"topic": "bug"}]},
    {"id": "wrapped", "output": '{"lines": [{"topic": "bug"}]}'},
    {"lines": [{"topic": "idea"}]},
    {"lines": 3},
]
JSON_LINES = "".join(json.dumps(output) + "\n" for output in OUTPUTS)


@pytest.mark.parametrize(
    "content",
    [
        JSON_LINES,
        JSON_LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        JSON_LINES.encode("utf-16"),
        json.dumps(OUTPUTS),
    ],
)
def test_stored_outputs_are_replayed(workspace, content):
    files(workspace, *(record(lines=listed(record(topic=enum(name, "idea")))) for name in ("bug", "defect")))
    workspace.write("outputs.jsonl", content)
    [schema] = workspace.report(*FILES, "--outputs", "outputs.jsonl")["schemas"]
    assert schema["outputs"] == {
        "path": "outputs.jsonl",
        "total": 4,
        "refused": 3,
        "already_refused": 1,
        "reasons": [{"field": "lines[].topic", "reason": '"bug" is not one of the choices', "count": 2, "line": 1}],
    }
    assert "refuses 3 of 4 outputs" in workspace.run(*FILES, "--outputs", "outputs.jsonl").out


def test_a_bad_line_of_outputs_is_named(workspace):
    files(workspace, STRING, INTEGER)
    workspace.write("outputs.jsonl", '"a"\n"b"\n{\n')
    [error] = workspace.report(*FILES, "--outputs", "outputs.jsonl")["errors"]
    assert (error["path"], error["line"]) == ("outputs.jsonl", 3)
    assert workspace.run(*FILES, "--outputs", "missing.jsonl").code == 2


def test_dependencies_count_in_a_document_that_names_no_draft(workspace):
    fields = {"type": "object", "properties": {"card": {"type": "string"}, "expiry": {"type": "string"}}}
    workspace.write("old.json", fields)
    workspace.write("new.json", {**fields, "dependencies": {"card": ["expiry"]}})
    run = workspace.run("diff", "--old", "old.json", "--new", "new.json", "--format", "json")
    assert (run.code, list(run.json["schemas"][0]["witness_old_only"])) == (1, ["card"])
