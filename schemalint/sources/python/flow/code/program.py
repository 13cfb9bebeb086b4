"""The Python files of a project, searched by word and parsed on demand."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from schemalint.errors import SchemalintError
from schemalint.schema import Location
from schemalint.sources.python.flow.code.module import Module, Scope, Syntax, bound_name, word_pattern
from schemalint.sources.python.flow.code.skeleton import Function
from schemalint.tree import Tree

# The file that an import names, from the importing file, the dotted name and the number of leading dots.
Locate = Callable[[str, str, int], str | None]
NodeT = TypeVar("NodeT", bound=ast.AST)

_WORD_BYTES = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else ord(" ") for byte in range(256))


class Program:
    def __init__(self, tree: Tree, paths: Sequence[str], locate: Locate) -> None:
        self.tree = tree
        self.paths = paths
        self._locate = locate
        self._syntax = Syntax()
        self._modules: dict[str, Module] = {}
        self._searches: dict[tuple[str, str], list[str]] = {}
        self.parents = self._syntax.parents

    def text(self, path: str) -> str:
        """Empty for a file that cannot be read, which is reported by whoever was asked to read it."""
        try:
            return self.tree.read_text(path)
        except SchemalintError:
            return ""

    def module(self, path: str) -> Module:
        if path not in self._modules:
            self._modules[path] = Module(path, self.text(path), self._syntax)
        return self._modules[path]

    def imported(self, importer: Module, name: str, level: int = 0) -> Module | None:
        path = self._locate(importer.path, name, level)
        return self.module(path) if path else None

    @cached_property
    def _words(self) -> dict[bytes, list[str]]:
        index = defaultdict(list)
        for path in self.paths:
            for word in set(self.text(path).encode(errors="ignore").translate(_WORD_BYTES).split()):
                index[word].append(path)
        return index

    def files_with(self, word: str, pattern: str = "") -> list[str]:
        """The files whose text holds a word, and matches a pattern if one is given."""
        paths = self._words.get(word.encode(errors="ignore"), [])
        if not pattern or not paths:
            return paths
        if (word, pattern) not in self._searches:
            search = re.compile(pattern).search
            self._searches[word, pattern] = [path for path in paths if search(self.text(path))]
        return self._searches[word, pattern]

    def mentions(self, word: str, followed_by: str = "") -> Iterator[ast.AST]:
        for path in self.files_with(word, word_pattern(word, followed_by)):
            yield from self.module(path).mentions(word, followed_by)

    def is_obscured(self, word: str) -> bool:
        """Whether a word stands in code that was searched and could not be parsed."""
        searched = (self._modules[path] for path in self.files_with(word) if path in self._modules)
        return any(module.unreadable and re.search(word_pattern(word), module.unreadable) for module in searched)

    def module_of(self, node: ast.AST) -> Module:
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
