"""Where a schema is defined, and every such place in one file."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from schemalint.notations.pydantic.binding import Scoped
from schemalint.notations.pydantic.index import ModuleIndex
from schemalint.notations.pydantic.kinds import FACTORIES, class_kind, library_name
from schemalint.notations.pydantic.module import Module
from schemalint.notations.pydantic.symbols import Definition, assigned_name, dotted_name, qualify

_SCHEMA_KINDS = ("model", "root", "dataclass", "typeddict")
_INLINE_HINT = re.compile(r"""["']properties["']|create_model|TypedDict\(""")


@dataclass(frozen=True, order=True)
class Inline:
    """A schema written as an expression, at the `lineno` and `col_offset` of its syntax node."""

    path: str
    name: str
    line: int
    column: int


Origin = Definition | Inline


def place(origin: Origin) -> tuple[str, int, int]:
    """Identifies an origin whatever it is called."""
    return origin.path, origin.line, origin.column if isinstance(origin, Inline) else -1


def definitions(module: Module) -> Iterator[Definition]:
    """Every class and function of a file."""
    for names in module.symbols.scopes.values():
        for binding in (binding for bindings in names.values() for binding in bindings):
            if binding.kind == "class" or binding.kind == "function":
                yield Definition(module.path, binding.target, binding.kind, binding.line)


def origins_in(index: ModuleIndex, path: str) -> list[Origin]:
    """Everything in a file that is a schema, whether or not a model is ever sent it."""
    module = index.module(path)
    found: list[Origin] = [known for known in definitions(module) if class_kind(index, known) in _SCHEMA_KINDS]
    if _INLINE_HINT.search(module.text):
        found += _inline_schemas(index, module)
    return found


def _inline_schemas(index: ModuleIndex, module: Module) -> Iterator[Inline]:
    """Each is named by the `name` of its envelope, or else by its variable, or else by the function around it."""
    pending: list[tuple[ast.AST, str, str]] = [(module.syntax, "", "schema")]
    while pending:
        node, scope, name = pending.pop()
        if isinstance(node, Scoped):
            scope = name = module.definition(node).name
        elif variable := assigned_name(node):
            name = qualify(scope, variable.rpartition(".")[2])
        elif isinstance(node, ast.Dict):
            constants = {
                getattr(k, "value", None): getattr(v, "value", None)
                for k, v in zip(node.keys, node.values, strict=True)
            }
            if "properties" in constants and constants.get("type") in ("object", "OBJECT"):
                yield Inline(module.path, name, node.lineno, node.col_offset)
                continue
            name = given if isinstance(given := constants.get("name"), str) and given else name
        elif isinstance(node, ast.Call):
            callee = index.resolve(module.path, dotted_name(node.func), scope, node.lineno)
            if FACTORIES.get(library_name(callee)) in _SCHEMA_KINDS:
                yield Inline(module.path, name, node.lineno, node.col_offset)
                continue
        if not _is_config(node):
            pending += [(child, scope, name) for child in ast.iter_child_nodes(node)]


def _is_config(node: ast.AST) -> bool:
    """A dict in here adds to a class's schema, and is not one of its own."""
    return isinstance(node, ast.keyword) and node.arg == "json_schema_extra"
