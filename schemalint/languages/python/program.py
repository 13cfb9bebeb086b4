"""The Python files of a project, searched by word and parsed on demand."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, TypeVar

from schemalint.languages.python.module import LazyModule
from schemalint.languages.python.nodes import Function, bound_name, end_position, position
from schemalint.languages.python.scopes import Scope, Syntax
from schemalint.languages.python.search import Search, word_pattern
from schemalint.schema import Location
from schemalint.tree import Tree

# The file that an import names, from the importing file, the dotted name and the number of leading dots.
Locate = Callable[[str, str, int], str | None]
NodeT = TypeVar("NodeT", bound=ast.AST)


class Anchor(NamedTuple):
    """Finds a node again in a later run, while its file stays the same."""

    path: str
    kind: str
    line: int
    column: int
    # Zero for a definition, whose end is not known until it is parsed.
    end_line: int
    end_column: int


class Program:
    def __init__(self, tree: Tree, paths: Sequence[str], locate: Locate, libraries: Collection[str] = ()) -> None:
        self.tree = tree
        self.paths = paths
        self._locate = locate
        self._libraries = libraries
        self._syntax = Syntax()
        self._modules: dict[str, LazyModule] = {}
        self._anchored: dict[Anchor, ast.AST] = {}
        self.search = Search(paths, self.text)
        self.files_with = self.search.files_with
        # The files that each one has been seen to import.
        self.imports: dict[str, set[str]] = defaultdict(set)
        self.parents = self._syntax.parents

    def text(self, path: str) -> str:
        return self.tree.text_or_nothing(path)

    def module(self, path: str) -> LazyModule:
        if path not in self._modules:
            self._modules[path] = LazyModule(path, self.text(path), self._syntax)
        return self._modules[path]

    def imported(self, importer: LazyModule, name: str, level: int = 0) -> LazyModule | None:
        package = name.partition(".")[0]
        if not level and package in self._libraries and package not in importer.path.split("/")[:-1]:
            return None
        path = self._locate(importer.path, name, level)
        if path:
            self.imports[importer.path].add(path)
        return self.module(path) if path else None

    def anchor(self, node: ast.AST) -> Anchor:
        end = end_position(node) if isinstance(node, ast.expr) else (0, 0)
        anchor = Anchor(self.module_of(node).path, type(node).__name__, *position(node), *end)
        self._anchored[anchor] = node
        return anchor

    def node_at(self, anchor: Anchor) -> ast.AST:
        if anchor not in self._anchored:
            for node in ast.walk(self.module(anchor.path).open_line(anchor.line)):
                if position(node) == (anchor.line, anchor.column) and type(node).__name__ == anchor.kind:
                    self.anchor(node)
        return self._anchored[anchor]

    def mentions(self, word: str, followed_by: str = "") -> Iterator[ast.AST]:
        for path in self.files_with(word, word_pattern(word, followed_by)):
            yield from self.module(path).mentions(word, followed_by)

    def is_obscured(self, word: str) -> bool:
        """Whether a word stands in code that was searched and could not be parsed."""
        searched = (self._modules[path] for path in self.files_with(word) if path in self._modules)
        return any(module.unreadable and re.search(word_pattern(word), module.unreadable) for module in searched)

    def module_of(self, node: ast.AST) -> LazyModule:
        return self._syntax.around[node].module

    def scope_around(self, node: ast.AST) -> Scope:
        return self._syntax.around[node]

    def scope_inside(self, node: ast.AST) -> Scope:
        """The scope of a function, class or module. A function's signature and body are there from now on."""
        scope = self._syntax.inside[node]
        scope.module.open(node)
        return scope

    def locate(self, node: ast.AST) -> Location:
        return self.module_of(node).locate(node)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while parent := self.parents.get(node):
            yield (node := parent)

    def enclosing(self, node: ast.AST, kind: type[NodeT]) -> NodeT | None:
        return next((ancestor for ancestor in self.ancestors(node) if isinstance(ancestor, kind)), None)

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        """A statement and those beside it."""
        blocks = (getattr(self.parents[statement], name, []) for name in ("body", "orelse", "finalbody"))
        return next(block for block in blocks if statement in block)

    def is_decorator(self, node: ast.AST) -> bool:
        return node in getattr(self.parents[node], "decorator_list", ())

    def class_of(self, function: ast.AST) -> ast.ClassDef | None:
        """The class of which a function is a method."""
        holder = self.scope_around(function).node
        return holder if isinstance(holder, ast.ClassDef) and isinstance(function, Function) else None

    def qualified_name(self, node: ast.AST) -> str:
        """The dotted names of the classes and functions around a node, ending with its own if it is one."""
        named = [part for part in (node, *self.ancestors(node)) if isinstance(part, Function | ast.ClassDef)]
        return ".".join(bound_name(part) for part in reversed(named))

    def classes_named(self, path: str, qualified_name: str) -> list[ast.ClassDef]:
        nodes: list[ast.AST] = [self.module(path).tree]
        for name in qualified_name.split("."):
            bindings = (binding for node in nodes for binding in self.scope_inside(node).bindings.get(name, ()))
            nodes = [binding for binding in bindings if isinstance(binding, Function | ast.ClassDef)]
        return [node for node in nodes if isinstance(node, ast.ClassDef)]
