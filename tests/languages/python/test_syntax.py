import ast
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemalint.config import Config
from schemalint.discovery.model import Scope
from schemalint.errors import SchemalintError
from schemalint.languages.python.syntax import parse
from schemalint.project import Project
from tests.notations.pydantic.reading import read, tree_of

NEWER = [
    'f"{row["key"]}"',
    'f"é {", ".join(f"{x["é"]}" for x in row)}"',
    'f"{"\\n".join(row)}"',
    'f"{row:{row["width"]}} {{not a field}}"',
    'f"{\n    row  # a comment with a " in it\n}"',
    't"{row}"',
]


@pytest.mark.parametrize("string", NEWER)
def test_newer_strings_keep_their_variables_and_leave_the_rest_in_place(string):
    text = f"value = ({string}, after)\nlast = 1\n"
    module = parse(text, "m.py")
    names = {node.id: node for node in ast.walk(module) if isinstance(node, ast.Name)}
    after = names["after"]
    assert "row" in names and names["last"].lineno == text.count("\n")
    assert text.split("\n")[after.lineno - 1].encode()[after.col_offset :] == b"after)"


def test_type_parameters_and_aliases():
    schema = read('''
        """class NotCode[T]: in a string"""
        type Label = Literal["a", "b"]
        type Many[X] = list[X]
        def helper[T](value: T) -> T: ...
        class Page[
            T,  # a comment
            N: int = int,
        ](BaseModel):
            rows: Many[T]
            count: N
        class M(Page[str]):
            label: Label
        try: ...
        except KeyError, ValueError: ...
    ''')
    definitions = schema.document["$defs"]
    assert not schema.partial
    assert definitions["Label"] == {"enum": ["a", "b"], "type": "string"}
    assert definitions["Many_str_"] == {"items": {"type": "string"}, "type": "array"}
    assert schema.document["properties"]["count"]["type"] == "integer"


@pytest.mark.parametrize(
    "text",
    [
        "try: pass\nexcept* A, B: pass",
        "try: pass\nexcept a.A, errors(1, 2), (C, D), : pass",
        "lazy import json",
        "if x: lazy from a import b; lazy import c\nfrom lazy import d\nlazy = 1",
        "if x: type A = int; type B[T] = list[T]",
    ],
)
def test_the_newest_statements_parse(text):
    assert parse(text, "m.py").body


def test_two_aliases_on_a_line_keep_their_own_parameters():
    plain, first, second = parse("if x: y = 1; type A = int; type B[T] = list[T]", "m.py").body[0].body
    assert not hasattr(plain, "type_params")
    assert (first.type_params, [one.name for one in second.type_params]) == ([], ["T"])


def test_parsing_is_quiet():
    with warnings.catch_warnings(action="error"):
        assert parse('pattern = "\\d"', "m.py").body


def test_a_broken_file_fails_an_audit_only_if_it_could_matter():
    files = {
        "old.py": "print 'hello'",
        "model.py": "\nimport x\nclass M(BaseModel:\n",
        "api.py": "class Body(BaseModel:",
    }
    files["app.py"] = "from model import M\nllm.with_structured_output(M)"
    source = Project(tree_of(files), Config())
    (error,) = source.read(dict.fromkeys(files, Scope.OUTPUTS)).errors
    assert (error.path, error.line) == ("model.py", 2)
    assert [error.path for error in source.read({"old.py": Scope.EVERYTHING}).errors] == ["old.py"]


PIECES = [
    'f"',
    "f'''",
    '"',
    "{",
    "}",
    "[",
    "]",
    ":",
    "\n",
    "\\",
    "#",
    "é",
    "\0",
    "class A[",
    "type A",
    "=",
    "x",
    " ",
    "*",
]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_text_parses_or_is_refused(text):
    try:
        assert isinstance(parse(text, "m.py"), ast.Module)
    except SchemalintError as error:
        assert error.failure.path == "m.py"


@pytest.mark.parametrize("text", ["x = " + "(" * 500, "x = " + "1+" * 100_000 + "1", 'f"{' * 5_000])
def test_deep_nesting_is_refused(text):
    with pytest.raises(SchemalintError):
        parse(text, "m.py")
