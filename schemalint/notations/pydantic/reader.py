"""Read one schema from where it is defined."""

import ast
import warnings
from typing import Any

from schemalint.notations.pydantic.code import Code, Unreadable
from schemalint.notations.pydantic.drafting import Drafting
from schemalint.notations.pydantic.gaps import changes
from schemalint.notations.pydantic.index import ModuleIndex
from schemalint.notations.pydantic.literals import read_literal
from schemalint.notations.pydantic.origins import Inline, Origin
from schemalint.notations.pydantic.rebuilding import Rebuilding
from schemalint.notations.pydantic.result import Reading
from schemalint.notations.pydantic.symbols import Definition, assigned_name, qualify
from schemalint.notations.pydantic.untagging import untag


class Reader:
    """Good for one schema. Afterwards, `lookup` holds everything that the answer depends on."""

    def __init__(self, index: ModuleIndex) -> None:
        self._drafting = Drafting(index)
        self.lookup = self._drafting.lookup

    def read(self, origin: Origin) -> Reading:
        """Raises `Unreadable` for what is no schema, and `SchemalintError` for a file that does not parse."""
        try:
            # Pydantic warns of its own deprecations, which are no concern here.
            with warnings.catch_warnings(action="ignore"):
                return self._read(origin)
        except RecursionError:
            raise Unreadable("it is nested too deeply to read") from None

    def _read(self, origin: Origin) -> Reading:
        drafting = self._drafting
        if isinstance(origin, Inline):
            module = self.lookup.index.module(origin.path)
            node, statement = _find(module.syntax, origin)
            code = self.lookup.code(origin.path, module.scope_at(origin.line), node)
            if code.is_mapping:
                return self._literal(code, statement)
            return self._generate(drafting.created(code, origin.name) or drafting.annotations.read(code), code)
        root = drafting.function(origin) if origin.kind == "function" else drafting.as_model(origin)
        return self._generate(root, self.lookup.statement(origin))

    def _generate(self, root: Any, code: Code) -> Reading:
        reading = untag(Rebuilding(self._drafting.finish()).document(root), code.location)
        if not reading.document and reading.unknowns:
            raise Unreadable(reading.unknowns[0].reason)
        return reading

    def _literal(self, code: Code, statement: ast.stmt | None) -> Reading:
        reading = read_literal(code)
        if statement and (name := assigned_name(statement)):
            variable = Definition(code.module.path, qualify(code.scope, name), "variable", statement.lineno)
            if self.lookup.index.is_changed(variable):
                reading.unknowns.append(changes(code, variable).at(""))
        return reading


def _find(module: ast.Module, inline: Inline) -> tuple[ast.expr, ast.stmt | None]:
    """The outermost expression that starts at a place, short of a use of it, and the statement that holds it."""
    pending: list[tuple[Any, ast.stmt | None]] = [(module, None)]
    for node, statement in pending:
        is_there = isinstance(node, ast.expr) and (node.lineno, node.col_offset) == (inline.line, inline.column)
        if is_there and not _is_use(node):
            return node, statement
        holder = node if isinstance(node, ast.stmt) else statement
        pending += [(child, holder) for child in ast.iter_child_nodes(node) if _reaches(child, inline.line)]
    raise Unreadable("no expression starts there")


def _reaches(node: Any, line: int) -> bool:
    if not hasattr(node, "end_lineno"):
        return True
    first = next(iter(getattr(node, "decorator_list", ())), node)
    return bool(first.lineno <= line <= node.end_lineno)


def _is_use(node: ast.expr) -> bool:
    """Whether this is `create_model(...).method()` or the like, and so not the schema but something done with it."""
    if isinstance(node, ast.BoolOp | ast.IfExp | ast.Tuple):
        return True
    inner = node.func if isinstance(node, ast.Call) else node
    return isinstance(inner, ast.Attribute) and isinstance(inner.value, ast.Call | ast.Dict | ast.Subscript)
