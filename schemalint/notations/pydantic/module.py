"""One Python file, read, parsed and indexed only as far as it is needed."""

import ast
from functools import cached_property
from itertools import accumulate

from schemalint.cache import Cache, digest
from schemalint.errors import SchemalintError
from schemalint.languages.python.syntax import is_plainly_valid, parse
from schemalint.notations.pydantic.binding import Binder, Scoped
from schemalint.notations.pydantic.symbols import Definition, SymbolTable
from schemalint.schema import Location
from schemalint.tree import Tree

Positioned = ast.stmt | ast.expr | ast.arg | ast.keyword | ast.alias

_SYMBOLS = "python-symbols-1"


class Module:
    """`text`, `syntax` and what builds on them raise `SchemalintError` for a file that cannot be read."""

    def __init__(self, tree: Tree, cache: Cache, path: str) -> None:
        self.path = path
        self._tree = tree
        self._cache = cache

    @property
    def text(self) -> str:
        return self._tree.read_text(self.path)

    @cached_property
    def key(self) -> str:
        """A digest of the content; empty for a file that cannot be read."""
        try:
            return digest(self.text)
        except SchemalintError:
            return ""

    @cached_property
    def _parsed(self) -> ast.Module | SchemalintError:
        try:
            return parse(self.text, self.path)
        except SchemalintError as error:
            return error

    @property
    def syntax(self) -> ast.Module:
        if isinstance(self._parsed, SchemalintError):
            raise self._parsed
        return self._parsed

    @cached_property
    def _binder(self) -> Binder:
        try:
            return Binder(self.syntax)
        except RecursionError:
            raise SchemalintError("the code is nested too deeply to read", self.path) from None

    @cached_property
    def symbols(self) -> SymbolTable:
        """Has no scope at all, not even the module's, for a file that cannot be read."""
        if self.key and (stored := self._cache.get(_SYMBOLS, self.key)):
            return SymbolTable.from_json(stored)
        try:
            table = self._binder.table
        except SchemalintError:
            return SymbolTable()
        self._cache.put(_SYMBOLS, self.key, table.to_json())
        return table

    def require_valid(self) -> None:
        """Raise whatever keeps the file from being read."""
        if "_parsed" in vars(self) or not is_plainly_valid(self.text):
            _ = self._binder

    def node(self, definition: Definition) -> ast.stmt:
        """The statement that makes a definition; for a parameter, its function."""
        return self._binder.nodes[
            definition.scope if definition.kind == "parameter" else definition.name, definition.line
        ]

    @cached_property
    def _scoped(self) -> dict[Scoped, Definition]:
        return {
            node: Definition(self.path, name, "class" if isinstance(node, ast.ClassDef) else "function", line)
            for (name, line), node in self._binder.nodes.items()
            if isinstance(node, Scoped)
        }

    def definition(self, node: Scoped) -> Definition:
        return self._scoped[node]

    def body(self, scope: str) -> list[ast.stmt]:
        """The statements of a class or function, or of the module."""
        owners = (node for node, definition in self._scoped.items() if definition.name == scope)
        return next(owners, self.syntax).body

    def scope_at(self, line: int) -> str:
        """The qualified name of the innermost class or function whose body holds a line."""
        scope = ""
        while True:
            bindings = (binding for known in self.symbols.scopes.get(scope, {}).values() for binding in known)
            around = (b.target for b in bindings if b.kind in ("class", "function") and b.line < line <= b.end)
            if (inner := next(around, None)) is None:
                return scope
            scope = inner

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def _characters(self, line: int, byte_column: int) -> int:
        text = self.lines[line - 1]
        return byte_column if text.isascii() else len(text.encode()[:byte_column].decode(errors="ignore"))

    def span(self, node: Positioned) -> tuple[int, int]:
        """Where a node starts and ends in `text`."""
        last = node.end_lineno or node.lineno
        return (
            self._line_starts[node.lineno - 1] + self._characters(node.lineno, node.col_offset),
            self._line_starts[last - 1] + self._characters(last, node.end_col_offset or 0),
        )

    def location(self, node: Positioned) -> Location:
        """For a class, function or parameter, the place of its name."""
        text, start = self.lines[node.lineno - 1], self._characters(node.lineno, node.col_offset)
        if isinstance(node, ast.arg):
            return Location(self.path, node.lineno, start + 1, len(node.arg))
        if isinstance(node, Scoped):
            keyword = "class" if isinstance(node, ast.ClassDef) else "def"
            named = text.find(node.name, text.find(keyword, start) + len(keyword))
            return Location(self.path, node.lineno, max(named, start) + 1, len(node.name))
        ends_here = node.end_lineno == node.lineno
        end = self._characters(node.lineno, node.end_col_offset or 0) if ends_here else len(text.rstrip())
        return Location(self.path, node.lineno, start + 1, max(end - start, 1))
