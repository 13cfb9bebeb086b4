import pytest

from schemalint.cache import Cache
from schemalint.notations.pydantic import module as module_file
from schemalint.notations.pydantic.index import ModuleIndex
from schemalint.notations.pydantic.symbols import Definition, External
from tests.python.reading import tree_of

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


@pytest.mark.parametrize(("path", "text", "others"), LAYOUTS.values(), ids=LAYOUTS)
def test_imports(path, text, others):
    index = ModuleIndex(tree_of({path: text, **others}))
    assert index.resolve(path, "A") == Definition(next(iter(others)), "A", "class", 1)


@pytest.mark.parametrize("other", ["llm/openai.py", "openai/run.py", "examples/openai/__init__.py"])
def test_a_file_named_after_a_library_is_not_the_library(other):
    index = ModuleIndex(tree_of({"llm/use.py": "from openai import OpenAI", other: "class OpenAI: ..."}))
    assert index.resolve("llm/use.py", "OpenAI") == External("openai.OpenAI")


def test_cycles_end():
    files = {f"m{n}.py": "".join(f"from m{k} import *\n" for k in range(12)) for n in range(12)}
    index = ModuleIndex(
        tree_of({**files, "a.py": "from b import A, C\nclass B(C): ...", "b.py": "from a import A, B\nclass C(B): ..."})
    )
    assert index.resolve("m0.py", "Missing") is None
    assert not isinstance(index.resolve("a.py", "A"), Definition)
    assert [cls.name for cls in index.mro(index.resolve("a.py", "B"))] == ["B", "C"]


SCOPES = """
class A: ...
first = A
class A:
    class Inner: ...
    def method(self, given):
        class Local: ...
        return Inner
"""


@pytest.mark.parametrize(
    ("name", "scope", "line", "expected"),
    [
        ("A", "", None, "A"),
        ("A", "", 2, "A#1"),
        ("first", "", None, "A#1"),
        ("A.Inner", "", None, "A.Inner"),
        ("Local", "A.method", 7, "A.method.Local"),
        ("given", "A.method", 7, "A.method.given"),
        ("Inner", "A.method", 7, None),
    ],
)
def test_scopes(name, scope, line, expected):
    found = ModuleIndex(tree_of({"m.py": SCOPES})).resolve("m.py", name, scope, line)
    assert (found and found.name) == expected


def test_a_warm_index_parses_nothing(tmp_path, monkeypatch):
    files = {"use.py": "from a import A", "a.py": CLASS}
    cold = ModuleIndex(tree_of(files), Cache(tmp_path)).resolve("use.py", "A")
    monkeypatch.delattr(module_file, "parse")
    assert cold and ModuleIndex(tree_of(files), Cache(tmp_path)).resolve("use.py", "A") == cold
