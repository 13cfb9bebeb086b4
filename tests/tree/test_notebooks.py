import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemalint.languages.python.syntax import parse
from schemalint.tree.notebooks import code_of, with_code

MARK = """%time x = 1
from pydantic import BaseModel
class Mark(BaseModel):
    passed: bool  # é
    reasoning: str"""
CALL = 'from langchain_openai import ChatOpenAI\nmarker = ChatOpenAI(model="gpt-4o").with_structured_output(Mark)\n'


def notebook(*sources, language="python", as_lines=True, **style):
    outputs = [{"output_type": "display_data", "data": {"application/json": {"source": ["class X"]}}}]
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# Marks\n", "class Prose"]}] + [
        {"cell_type": "code", "metadata": {}, "outputs": outputs, "source": text.splitlines(True) if as_lines else text}
        for text in sources
    ]
    document = {"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4}
    return json.dumps(document, **{"indent": 1, "ensure_ascii": False} | style) + "\n"


@pytest.fixture
def lesson(workspace):
    workspace.write("lesson.ipynb", notebook("!pip install 'a b", MARK, CALL).encode())
    lines = workspace.read("lesson.ipynb").split("\n")
    return next(number for number, line in enumerate(lines, 1) if "passed: bool" in line)


@pytest.mark.parametrize(
    "cell",
    [
        "%pip install x \\\n  y",
        "if True:\n    !ls",
        "files = !ls -l",
        "a, b = %time f()",
        "str.join?",
        "??str",
        "pip install openai",
        "%%bash\nfor f in *; do\n echo 'x\ndone",
        "%%time\nx = 1",
        "await go()",
        "Output: it's pasted (",
    ],
)
def test_what_is_not_python_leaves_the_other_cells_readable(workspace, cell):
    workspace.write("lesson.ipynb", notebook(cell, MARK, CALL).encode())
    assert [schema["id"] for schema in workspace.report("list")["schemas"]] == ["lesson.ipynb::Mark"]


def test_operators_and_text_are_not_magics():
    cell = 'a = (1\n  % 2\n  != 3)\nb = """\n!no\nwhy?\n"""\nc = 1 \\\n  % 2'
    assert cell in code_of(notebook(cell), "a.ipynb")
    assert len(parse(code_of(notebook(cell), "a.ipynb"), "a.ipynb").body) == 3


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("text", "lesson.ipynb:cell 3:4:5"),
        ("text", "4 |     passed: bool"),
        ("markdown", "lesson.ipynb:cell 3:4"),
        ("html", "lesson.ipynb:cell 3:4"),
        ("json", '"line": {}, "cell": 3, "cell_line": 4, "column": 5'),
        ("github", "line={},col=1,endColumn=2::cell 3, line 4: "),
        ("gitlab", '"begin": {}'),
        ("gitlab", "cell 3, line 4: "),
        ("sarif", '"startLine": {}'),
        ("sarif", "cell 3, line 4: "),
        ("junit", 'line="{}"'),
        ("junit", "cell 3, line 4: "),
    ],
)
def test_every_format_gives_the_cell_and_line(workspace, lesson, name, wanted):
    assert wanted.format(lesson) in workspace.run("check", "--format", name).out


@pytest.mark.parametrize("style", [{}, {"indent": None}, {"as_lines": False}, {"ensure_ascii": True, "indent": 4}])
@pytest.mark.parametrize("saved_as", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_fix_changes_only_its_lines(workspace, style, saved_as):
    file = workspace.write("lesson.ipynb", saved_as(notebook("!ls", MARK, CALL, **style)))
    assert workspace.run("check", "--fix").code == 0
    fixed = MARK.replace("    passed: bool  # é\n    reasoning: str", "    reasoning: str\n    passed: bool  # é")
    assert file.read_bytes() == saved_as(notebook("!ls", fixed, CALL, **style))


def test_the_preview_of_a_fix_can_be_applied(workspace, lesson):
    workspace.commit()
    subprocess.run(["git", "apply"], input=workspace.run("check", "--diff").out, text=True, check=True)
    assert workspace.run("check").code == 0


def test_versions_are_compared_by_their_code(workspace, lesson):
    workspace.commit()
    workspace.write("lesson.ipynb", notebook("!ls", MARK, CALL, indent=2).encode())
    assert workspace.run("diff").code == 0
    workspace.write("lesson.ipynb", notebook(MARK.replace("bool", "int"), CALL).encode())
    workspace.git("add", ".")
    (change,) = workspace.report("diff", "--staged")["schemas"][0]["changes"]
    assert (change["field"], change["cell"], change["cell_line"]) == ("passed", 2, 4)


def test_a_broken_cell_that_declares_something_is_an_error(workspace):
    workspace.write("lesson.ipynb", notebook(MARK + " = (", CALL).encode())
    assert "lesson.ipynb:cell 2:5: not valid Python" in workspace.run("check").out


@pytest.mark.parametrize(
    ("text", "cause"),
    [("<<<<<<< HEAD\n", "not valid JSON"), ('{"worksheets": []}', "format 4"), ("[]", "format 4")],
)
def test_a_file_that_is_no_notebook(workspace, text, cause):
    workspace.write("lesson.ipynb", text)
    assert cause in workspace.report("check", "lesson.ipynb")["errors"][0]["message"]


def test_another_kernel_has_no_python():
    assert code_of(notebook("x <- 1", language="R"), "a.ipynb") == ""


@given(st.lists(st.lists(st.sampled_from(["%", "!", "x", " ", "\n", "\\", '"', "(", "?", "=", "#"])).map("".join)))
def test_an_edited_cell_keeps_the_rest_of_its_text(cells):
    saved = notebook(*(f"{cell}\nfirst" for cell in cells))
    edited = with_code(saved, code_of(saved, "a.ipynb").replace("first", "second"), "a.ipynb")
    assert edited == saved.replace("first", "second")


def test_release_and_verify(workspace, lesson):
    assert workspace.run("release").code == 0
    workspace.write("outputs.jsonl", '{"id": "a", "input": "x", "output": {"passed": true, "reasoning": "r"}}')
    report = workspace.report("verify", "lesson.ipynb::Mark", "--outputs", "outputs.jsonl")
    assert not report["errors"] and [schema["id"] for schema in report["schemas"]] == ["lesson.ipynb::Mark"]
