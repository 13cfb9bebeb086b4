import ast

import pytest

from schemalint.languages.python.names import Names
from schemalint.languages.python.nodes import bound_name
from schemalint.languages.python.program import Program
from schemalint.languages.python.scopes import module_of, unique_name
from schemalint.languages.python.values import External
from schemalint.project import Project
from schemalint.store import Store
from tests.notations.pydantic.reading import tree_of

CLASS = "class A: ..."
LAZY = "def __getattr__(name):\n    if name == 'A':\n        from .models import A\n        return A\n"

# The file that imports, its import of `A`, and the other files; the first of those defines the class that is meant.
LAYOUTS = {
    "package": ("app/use.py", "from app.models import A", {"app/models.py": CLASS, "app/__init__.py": ""}),
    "src layout": (
        "scripts/use.py",
        "from app.models import A",
        {"src/app/models.py": CLASS, "src/app/__init__.py": ""},
    ),
    "namespace package": ("use.py", "from ns.deep.models import A", {"src/ns/deep/models.py": CLASS}),
    "sibling of a script": ("one/use.py", "from models import A", {"one/models.py": CLASS, "two/models.py": CLASS}),
    "script in a package": ("p/use.py", "from models import A", {"p/models.py": CLASS, "p/__init__.py": ""}),
    "monorepo": (
        "svc/b/tools/use.py",
        "from core import A",
        {"svc/b/src/core/__init__.py": CLASS, "svc/a/src/core/__init__.py": CLASS},
    ),
    "relative": ("a/b/use.py", "from ..models import A", {"a/models.py": CLASS}),
    "module alias": ("a/use.py", "from . import models as m\nA = m.A", {"a/models.py": CLASS, "a/__init__.py": ""}),
    "dotted import": ("use.py", "import a.models\nA = a.models.A", {"a/models.py": CLASS}),
    "re-export": ("use.py", "from a import B as A", {"a/m.py": CLASS, "a/__init__.py": "from .m import A as B"}),
    "star": ("use.py", "from a import *", {"a/models.py": CLASS, "a/__init__.py": "from .models import *"}),
    "star with __all__": (
        "use.py",
        "from a import *\nfrom b import *",
        {"a.py": CLASS, "b.py": f"{CLASS}\n__all__ = []"},
    ),
    "lazy import": ("use.py", "from a import A", {"a/models.py": CLASS, "a/__init__.py": LAZY}),
    "lazy table": (
        "use.py",
        "from a import A",
        {"a/models.py": CLASS, "a/__init__.py": "_T = {'A': ('.models', 'A')}\ndef __getattr__(name): ..."},
    ),
    "for checkers": ("use.py", "if TYPE_CHECKING:\n    from a import A\nelse:\n    A = object", {"a.py": CLASS}),
    "try": ("use.py", "try:\n    from a import A\nexcept ImportError:\n    A = None", {"a.py": CLASS}),
    "function named as its module": (
        "use.py",
        "from a.run import A",
        {"a/run.py": f"{CLASS}\ndef run(): ...", "a/__init__.py": "from .run import run"},
    ),
}


def meanings(files, path, name):
    """Each meaning of a name at the end of a file."""
    names = Names(Program(Store(tree_of({**files, path: f"{files[path]}\n{name}"}))))
    return names, names.meanings(names.program.module(path).syntax.body[-1].value)


def shown(symbol):
    own = "" if isinstance(symbol, ast.ClassDef) else f".{bound_name(symbol)}"
    return f"{module_of(symbol).path}::{unique_name(symbol)}{own}"


@pytest.mark.parametrize(("path", "text", "others"), LAYOUTS.values(), ids=LAYOUTS)
def test_imports(path, text, others):
    _, found = meanings({path: text, **others}, path, "A")
    assert shown(found[0]) == f"{next(iter(others))}::A"


@pytest.mark.parametrize(("path", "text", "others"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_call_and_a_field_agree_on_what_a_name_means(path, text, others):
    model = "import pydantic\nclass A(pydantic.BaseModel):\n    own: int"
    others = {name: held.replace(CLASS, model) for name, held in others.items()}
    use = "import pydantic\nclass M(pydantic.BaseModel):\n    a: A\n"
    use += "llm.with_structured_output(A)\nllm.with_structured_output(M)"
    found = Project(tree_of({path: f"{text}\n{use}", **others})).discover()
    home = next(iter(others))
    assert [call.schemas for call in found.calls] == [[f"{home}::A"], [f"{path}::M"]]
    assert [part.path for schema in found.schemas for part in schema.parts] == [home]


@pytest.mark.parametrize("other", ["llm/openai.py", "openai/run.py", "examples/openai/__init__.py"])
def test_a_file_named_after_a_library_is_not_the_library(other):
    _, found = meanings({"llm/use.py": "from openai import OpenAI", other: "class OpenAI: ..."}, "llm/use.py", "OpenAI")
    assert found == [External("openai.OpenAI")]


def test_cycles_end():
    files = {f"m{n}.py": "".join(f"from m{k} import *\n" for k in range(12)) for n in range(12)}
    files |= {"a.py": "from b import A, C\nclass B(C): ...", "b.py": "from a import A, B\nclass C(B): ..."}
    assert meanings(files, "m0.py", "Missing")[1] == []
    assert not any(isinstance(symbol, ast.AST) for symbol in meanings(files, "a.py", "A")[1])
    names, (cls,) = meanings(files, "a.py", "B")
    assert [one.name for one in names.mro(cls)] == ["B", "C"]


def test_bases_come_in_the_order_in_which_python_tries_them():
    text = "class R: ...\nclass D(R): ...\nclass L(D): ...\nclass S(R): ...\nclass C(L, S): ..."
    names, (cls,) = meanings({"m.py": text}, "m.py", "C")
    exec(text, ran := {})
    assert [one.name for one in names.mro(cls)] == [one.__name__ for one in ran["C"].__mro__[:-1]]


SCOPES = """
class A: ...
first = A
class A(A):
    class Inner: ...
    def method(self, given):
        class Local: ...
        return Local, given, Inner, A
if flag:
    class B: ...
else:
    class B: ...
try:
    class C: ...
except ImportError:
    class C: ...
first, A.Inner, B, C
"""


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        ("A", 2, ["A#1"]),
        ("A", 3, ["A#1"]),
        ("A", 7, ["A"]),
        ("Local", 7, ["A.method.Local"]),
        ("given", 7, ["A.method.given"]),
        ("Inner", 7, []),
        ("first", 16, ["A#1"]),
        ("Inner", 16, ["A.Inner"]),
        ("B", 16, ["B", "B#1"]),
        ("C", 16, ["C", "C#1"]),
    ],
)
def test_scopes(name, line, expected):
    names = Names(Program(Store(tree_of({"m.py": SCOPES}))))
    (use,) = (node for node in names.program.module("m.py").mentions(name) if node.lineno == line)
    assert [shown(symbol).removeprefix("m.py::") for symbol in names.meanings(use)] == expected
