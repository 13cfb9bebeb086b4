import dataclasses
import importlib

import pytest
from typing_extensions import TypedDict

from schemalint.discovery.live.importing import import_schema
from schemalint.discovery.live.objects import NO_FILE, from_object
from schemalint.errors import SchemalintError
from schemalint.schema import Location
from schemalint.tree import FolderTree

MODELS = """
import sys, threading, time
from typing import Literal
from pydantic import BaseModel, create_model

print("{ not JSON"); print("noise", file=sys.stderr)
threading.Thread(target=time.sleep, args=[60]).start()

class Ticket(BaseModel):
    topic: Literal[tuple(sorted("ba", key=str.lower))]

Made = create_model("Other", **{name: (int, ...) for name in "xy" if name})
RAW = {"type": "object", "properties": {}}
"""


@pytest.fixture
def tree(workspace):
    workspace.write("src/shop/__init__.py", "")
    workspace.write("src/shop/models.py", MODELS)
    return FolderTree(workspace.root)


@pytest.mark.parametrize("spec", ["shop.models:Ticket", "src/shop/models.py::Ticket"])
def test_an_imported_class_has_its_real_schema_and_its_lines(tree, spec):
    schema = import_schema(spec, tree)
    assert (schema.id, schema.partial) == ("src/shop/models.py::Ticket", False)
    assert schema.document["properties"]["topic"]["enum"] == ["a", "b"]
    assert schema.locate("/properties/topic") == Location("src/shop/models.py", 9, 5, 5)
    assert not list(tree.root.rglob("__pycache__"))


def test_created_models_and_dicts(tree):
    made, raw = (import_schema(f"shop.models:{name}", tree) for name in ("Made", "RAW"))
    assert (made.id, made.document["required"], made.locate("").line) == ("src/shop/models.py::Made", ["x", "y"], 11)
    assert raw.is_literal and not made.is_literal


@pytest.mark.parametrize(
    ("text", "spec", "options", "message"),
    [
        ("", "bad", {}, "must have the form `module:Name`"),
        ("", "gone.py:M", {}, "no such file"),
        ("import not_installed_anywhere", "bad:M", {}, "No module named 'not_installed_anywhere'.*--python"),
        ("Ticket = {}", "bad:Tickit", {}, "did you mean `Ticket`"),
        ("M = 3", "bad:M", {}, "not a class or a dict"),
        ("raise SystemExit(3)", "bad:M", {}, "SystemExit: 3"),
        ("import os; os._exit(4)", "bad:M", {}, "status 4"),
        ("input()", "bad:M", {}, "EOFError"),
        ("import time; time.sleep(60)", "bad:M", {"seconds": 0.3}, "more than 0.3 s"),
        ("", "bad:M", {"interpreter": "./no-python"}, "cannot run `./no-python`"),
    ],
)
def test_failures_are_explained(workspace, text, spec, options, message):
    workspace.write("bad.py", text)
    with pytest.raises(SchemalintError, match=message):
        import_schema(spec, FolderTree(workspace.root), **options)


def test_a_live_class_has_its_lines(workspace, monkeypatch):
    workspace.write("live_example.py", "import pydantic\nclass M(pydantic.BaseModel):\n    a: int\n")
    monkeypatch.syspath_prepend(workspace.root)
    schema = from_object(importlib.import_module("live_example").M)
    assert (schema.id, schema.locate("/properties/a").line) == ("live_example.py::M", 3)


@dataclasses.dataclass
class Row:
    a: int


class Keys(TypedDict):
    a: int


@pytest.mark.parametrize("subject", [Row, Keys, {"type": "object", "properties": {"a": {"type": "integer"}}}])
def test_live_objects_from_outside_the_project(workspace, subject):
    schema = from_object(subject)
    assert schema.locate("/properties/a").path == NO_FILE
    assert schema.document["properties"]["a"]["type"] == "integer"


def test_an_object_without_a_schema_is_refused():
    with pytest.raises(SchemalintError, match="`FolderTree` has no JSON Schema"):
        from_object(FolderTree)
