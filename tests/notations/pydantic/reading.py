"""Read source held in memory, and run the same source to see what Pydantic says."""

import difflib
import json
import linecache
import sys
import textwrap
import types
import warnings

from pydantic import TypeAdapter

from schemalint.config import Config
from schemalint.discovery.model import Scope
from schemalint.project import Project
from schemalint.tree import MemoryTree

PRELUDE = """\
import collections, dataclasses, datetime, decimal, enum, pathlib, re, textwrap, typing, uuid
import annotated_types as at
import pydantic
from dataclasses import KW_ONLY, InitVar, dataclass, field
from enum import Enum, IntEnum, StrEnum, auto
from typing import *
from pydantic import *
from pydantic.alias_generators import to_camel
from pydantic.json_schema import SkipJsonSchema
from typing_extensions import TypeAliasType, TypedDict
"""


def tree_of(files):
    return MemoryTree({path: textwrap.dedent(text).lstrip("\n") for path, text in files.items()})


def discover(files, path="m.py", cache=None):
    project = Project(tree_of(files), Config(), cache)
    found = project.read({path: Scope.EVERYTHING})
    project.save()
    return found


def read(text, name="M", others=None, cache=None):
    found = discover({"m.py": PRELUDE + textwrap.dedent(text), **(others or {})}, cache=cache)
    assert not found.errors and not found.unresolved
    return next(schema for schema in found.schemas if schema.name == name)


def pydantic_schema(text, name="M"):
    module = sys.modules["m"] = types.ModuleType("m")
    future = "from __future__ import annotations\n"
    text = textwrap.dedent(text)
    text = (future if future in text else "") + PRELUDE + text.replace(future, "")
    # Pydantic looks up the source for attribute docstrings.
    module.__file__ = "m.py"
    linecache.cache["m.py"] = (len(text), None, text.splitlines(keepends=True), "m.py")
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(compile(text, module.__file__, "exec"), vars(module))
            subject = getattr(module, name)
            if hasattr(subject, "model_json_schema"):
                return subject.model_json_schema()
            return TypeAdapter(subject).json_schema()
    finally:
        del sys.modules["m"], linecache.cache["m.py"]


def assert_exact(text):
    schema = read(text)
    assert not schema.unknowns, schema.unknowns
    # As text, so that the order of keys counts.
    ours, theirs = (
        json.dumps(document, indent=1).splitlines() for document in (schema.document, pydantic_schema(text))
    )
    assert ours == theirs, "\n".join(difflib.unified_diff(theirs, ours, "pydantic", "reader", lineterm=""))
