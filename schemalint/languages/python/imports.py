"""The values that imports bring in."""

import ast
import builtins
from collections.abc import Sequence
from typing import TYPE_CHECKING

from schemalint.languages.python.module import LazyModule
from schemalint.languages.python.values import Code, External, Opaque, Value

if TYPE_CHECKING:
    from schemalint.languages.python.evaluator import Evaluator


class Imports:
    def __init__(self, evaluator: "Evaluator") -> None:
        self._evaluator = evaluator
        self._program = evaluator.program

    def named_by(self, alias: ast.alias) -> Sequence[Value]:
        here = self._program.module_of(alias)
        statement = self._program.parents[alias]
        if not isinstance(statement, ast.ImportFrom):
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            module = self._program.imported(here, name)
            return [Code(module.tree) if module and module is not here else External(name)]
        package = statement.module or ""
        module = self._program.imported(here, package, statement.level)
        if module and module is not here and (found := self.member(module, alias.name)):
            return found
        if submodule := self._program.imported(here, f"{package}.{alias.name}".lstrip("."), statement.level):
            return [Code(submodule.tree)]
        is_own = statement.level or (module and module is not here)
        return [Opaque(alias) if is_own else External(f"{package}.{alias.name}")]

    def member(self, module: LazyModule, name: str) -> Sequence[Value]:
        """A module's variable or submodule."""
        if found := [value for binding in self._bindings(module, name) for value in self._evaluator.sources(binding)]:
            return found
        submodule = self._program.imported(module, name, 1) if module.path.endswith("__init__.py") else None
        return [Code(submodule.tree)] if submodule else []

    def unbound(self, use: ast.Name) -> Sequence[Value]:
        """A name that its module does not bind: a builtin, or from a star import."""
        if hasattr(builtins, use.id):
            return [External(f"builtins.{use.id}")]
        bindings = self._bindings(self._program.module_of(use), use.id)
        return [value for binding in bindings for value in self._evaluator.sources(binding)] or [Opaque(use)]

    def _bindings(self, start: LazyModule, name: str) -> list[ast.AST]:
        reached = [start]
        for module in reached:
            if name in module.scope.bindings:
                return module.scope.bindings[name]
            for star in reversed(module.star_imports):
                source = self._program.imported(module, star.module or "", star.level)
                if source and source not in reached:
                    reached.append(source)
        return []
