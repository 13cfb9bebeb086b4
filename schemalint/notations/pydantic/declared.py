"""Every schema that a file declares, whether or not a model is ever sent it."""

import ast
import re
from collections.abc import Iterator

from schemalint.languages.python.names import Names
from schemalint.languages.python.nodes import Definition, assigned_name, qualify, text_of
from schemalint.languages.python.scopes import Module, unique_name
from schemalint.notations.pydantic.kinds import class_kind, created_kind

_SCHEMA_KINDS = ("model", "root", "dataclass", "typeddict")
_FACTORY_HINT = re.compile(r"create_model|TypedDict(?:\(| as )")
_INLINE_HINT = re.compile(rf"""["']properties["']|{_FACTORY_HINT.pattern}""")


def declared_schemas(names: Names, module: Module) -> Iterator[tuple[str, ast.AST]]:
    """An expression is named by the `name` of its envelope, or else by its variable, or else by its function."""
    for cls in (scope.node for scope in module.scope.with_inner() if isinstance(scope.node, ast.ClassDef)):
        if class_kind(names, cls) in _SCHEMA_KINDS:
            yield unique_name(cls), cls
    pending: list[tuple[ast.AST, str, str]] = (
        [(module.syntax, "", "schema")] if _INLINE_HINT.search(module.text) else []
    )
    may_create = bool(pending and _FACTORY_HINT.search(module.text))
    while pending:
        node, scope, name = pending.pop()
        entries = (
            dict(zip(map(text_of, node.keys), map(text_of, node.values), strict=True))
            if isinstance(node, ast.Dict)
            else {}
        )
        is_literal = "properties" in entries and entries.get("type") in ("object", "OBJECT")
        if is_literal or (may_create and created_kind(names, node) in _SCHEMA_KINDS):
            yield name, node
            continue
        if isinstance(node, Definition):
            scope = name = unique_name(node)
        elif variable := assigned_name(node):
            name = qualify(scope, variable.rpartition(".")[2])
        # A dict under this keyword adds to a class's schema, and is not one of its own.
        if getattr(node, "arg", None) != "json_schema_extra":
            pending += [(child, scope, entries.get("name") or name) for child in ast.iter_child_nodes(node)]
