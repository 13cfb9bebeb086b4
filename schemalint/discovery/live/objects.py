"""Schemas of classes and dicts that exist in a running program."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from schemalint.calls.python.links import Output
from schemalint.config import Config
from schemalint.discovery.live.probe import describe
from schemalint.discovery.python import PythonSource
from schemalint.errors import SchemalintError
from schemalint.languages.python.nodes import position
from schemalint.languages.python.program import anchor
from schemalint.notations.pydantic.declared import declared_schemas
from schemalint.notations.python.reading import Reading
from schemalint.records import replace
from schemalint.schema import Location, Outline, Schema
from schemalint.schema.location import TableMap
from schemalint.store import Store
from schemalint.tree import FolderTree, Tree

# The path of a schema that has no file in the project.
NO_FILE = "<object>"


def from_object(subject: object, tree: Tree | None = None) -> Schema:
    """The schema of a Pydantic class, dataclass, TypedDict or dict. With no tree, the current folder is it."""
    try:
        description = json.loads(json.dumps(describe(dict(subject) if isinstance(subject, Mapping) else subject)))
    except Exception as error:  # A class's own schema hooks may raise anything.
        label = getattr(subject, "__qualname__", type(subject).__name__)
        raise SchemalintError(f"`{label}` has no JSON Schema: {str(error).partition(chr(10))[0]}") from error
    tree = tree or FolderTree(Path.cwd())
    title = description["document"].get("title")
    name = description.get("name") or (title if isinstance(title, str) else "schema")
    return with_source(description, tree, path_in(tree, description.get("file")) or NO_FILE, name)


def path_in(tree: Tree, file: str | None) -> str | None:
    """The path of a Python file within a tree; None if it is elsewhere or in an installed package."""
    real, root = Path(file or "").resolve(), tree.root.resolve()
    if real.suffix != ".py" or not real.is_relative_to(root) or "site-packages" in real.relative_to(root).parts:
        return None
    return real.relative_to(root).as_posix()


def with_source(description: Mapping[str, Any], tree: Tree, path: str, name: str) -> Schema:
    """The document that the running program gave, with the lines that a static reading finds for its nodes."""
    reading = _static_reading(tree, path, name) if path != NO_FILE else Reading(locations={"": Location(path)})
    nodes = Outline(description["document"]).nodes
    return replace(
        reading.schema(path, name),
        document=description["document"],
        source_map=TableMap(reading.locations),
        parts=tuple(part for part in reading.parts if part.pointer in nodes),
        unknowns=(),
        is_literal=description["is_literal"],
    )


def _static_reading(tree: Tree, path: str, name: str) -> Reading:
    source = PythonSource(Store(tree), Config())
    declared = dict(declared_schemas(source.calls.names, module := source.calls.program.module(path)))
    if name in declared and (reading := source.reading(Output(anchor(declared[name]), name))).document is not None:
        return reading
    return Reading(locations={"": Location(path, position(module.scope.bindings.get(name, [module.syntax])[-1])[0])})
