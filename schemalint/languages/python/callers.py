"""Who calls a function, and which functions a call may run."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import Function, FunctionOrLambda, assigned_to, bound_name, last_name
from schemalint.languages.python.search import word_pattern
from schemalint.languages.python.values import (
    Code,
    External,
    Frame,
    Instance,
    Invocation,
    Member,
    Opaque,
    Parameter,
)

# What follows a name in code, and seldom in prose.
IN_CODE = r"(?! (?!if |else |or |and |for )[A-Za-z])"
_MAX_ALIASES = 50
# A name in no more files than this is looked for in all of them.
_FEW_FILES = 4

Definition = Function | ast.ClassDef


class Reference(NamedTuple):
    """An expression that may stand for a function. It is not `certain` when only the name matches."""

    node: ast.expr
    certain: bool


class Calls:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._program = evaluator.program
        self._classes = evaluator.classes
        self._references: dict[tuple[ast.AST, str], list[Reference]] = {}

    def references(self, definition: Definition, followed_by: str = IN_CODE) -> list[Reference]:
        """`followed_by` narrows the search to the functions in which that pattern follows the name."""
        home = self._program.module_of(definition).path
        holder = self._program.scope_around(definition).node
        is_method = self._program.class_of(definition) is not None
        paths = (
            [home]
            if isinstance(holder, FunctionOrLambda)
            else self.files_naming(definition.name, home, followed_by, is_method)
        )
        if (definition, followed_by) not in self._references:
            found = [one for path in paths for one in self.references_in(path, definition, followed_by)]
            self._references[definition, followed_by] = found
        return self._references[definition, followed_by]

    def files_naming(self, name: str, home: str, followed_by: str, is_method: bool) -> list[str]:
        pattern = word_pattern(name, f"(?:{followed_by}| as )")
        if is_method:
            return sorted({home, *self._program.files_with(name, pattern)})
        return [
            path
            for path in self._importers(name, home)
            if path == home or self._program.search.holds(path, name, pattern)
        ]

    def _importers(self, name: str, home: str) -> list[str]:
        """The files that a name can have reached: each holds it, and the module's name of another that does."""
        search, found = self._program.search, {home}
        if len(holding := search.files_with(name)) <= _FEW_FILES:
            return sorted({home, *holding})
        pending = [home]
        while pending:
            folder, _, stem = pending.pop().removesuffix(".py").rpartition("/")
            near = search.files_with(folder.rpartition("/")[2] if stem == "__init__" else stem)
            if stem == "__init__":
                near = [*near, *(path for path in holding if path.startswith(folder))]
            passing = (path for path in near if search.holds(path, name) or search.holds(path, "import", r"import \*"))
            fresh = set(passing) - found
            found |= fresh
            pending += fresh
        return sorted(found)

    def references_in(self, path: str, definition: Definition, followed_by: str) -> Iterator[Reference]:
        for node in self._loads(path, definition.name, followed_by):
            if (certain := self._matches(node, definition)) is not None:
                yield Reference(node, certain)

    def _loads(self, path: str, name: str, followed_by: str = IN_CODE) -> Iterator[ast.expr]:
        """Where a file takes a variable or attribute of this name, also if it imports it under another."""
        for node in self._program.module(path).mentions(name, f"(?:{followed_by}| as )"):
            if isinstance(node, ast.alias) and node.asname not in (None, name):
                yield from self._evaluator.variables.uses(node)
            elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                yield node

    def uses_elsewhere(self, binding: ast.AST) -> Iterator[ast.expr]:
        """Where other modules take a module's variable."""
        home, name = self._program.module_of(binding), bound_name(binding)
        sources = {value for value in self._evaluator.sources(binding) if isinstance(value, Code)}
        taken = rf"import (?:\([^)]*|.*)\b{name}\b|\.{name}\b|import \*"
        for path in self._importers(name, home.path):
            if path != home.path and self._program.search.holds(path, name, taken):
                loads = self._loads(path, name)
                yield from (load for load in loads if not sources.isdisjoint(self._evaluator.sources(load)))

    def _matches(self, node: ast.expr, definition: Definition) -> bool | None:
        cls = self._program.class_of(definition)
        values = self._evaluator.sources(node)
        for value in values:
            if isinstance(value, Code) and value.node is definition:
                return True
            if cls and isinstance(value, Member) and self._classes.may_stand_for(value.cls, cls):
                return True
        # A callback is often stored under the name of the function that is passed for it.
        is_open = any(isinstance(value, Parameter) or (cls and isinstance(value, Opaque)) for value in values)
        is_inherited = cls and any(isinstance(value, External) for value in values) and self._extends_library(cls, node)
        return False if (is_open or is_inherited) and isinstance(definition, Function) else None

    def _extends_library(self, cls: ast.ClassDef, node: ast.expr) -> bool:
        """Whether an attribute is taken from an object of a library's class that `cls` extends."""
        bases = {last_name(base) for ancestor in self._classes.lineage(cls) for base in ancestor.bases}
        names = [value.name for value in self._evaluator.sources(node) if isinstance(value, External)]
        return any(f".{base}()." in name for base in bases for name in names)

    def invocations(self, reference: ast.expr) -> list[Invocation | None]:
        """The calls that a reference to a function leads to. None stands for a use that cannot be followed."""
        found: list[Invocation | None] = []
        reached: list[ast.AST] = [reference]
        for node in reached:
            parent = self._program.parents[node]
            if isinstance(parent, ast.Call) and parent.func is node:
                found.append(Invocation(parent))
            elif isinstance(parent, ast.Call) and Invocation.of(parent).callee is node:
                found.append(Invocation.of(parent))
            elif isinstance(parent, ast.IfExp | ast.BoolOp) or (
                isinstance(parent, ast.Subscript) and parent.value is node
            ):
                reached.append(parent)
            elif isinstance(target := assigned_to(parent), ast.Name) and len(reached) < _MAX_ALIASES:
                reached += [use for use in self._evaluator.variables.uses(target) if use not in reached]
                if not isinstance(self._program.scope_around(target).node, FunctionOrLambda):
                    found.append(None)
            else:
                found.append(None)
        return found

    def callees(self, callee: ast.expr, frame: Frame | None) -> list[Code] | None:
        """The functions and classes that an expression may call; None if it may be something else too."""
        found: list[Code] = []
        for value in self._evaluator.values(callee, frame):
            match value:
                case Code(node) if isinstance(node, FunctionOrLambda | ast.ClassDef):
                    found.append(value)
                case Member(cls, name):
                    overrides = (self._classes.declared(child, name) for child in self._classes.descendants(cls))
                    found += [Code(node) for nodes in overrides for node in nodes if isinstance(node, Function)]
                case Instance(cls) if methods := self._classes.declared(cls, "__call__"):
                    found += map(Code, methods)
                case Code(ast.Constant(None)):
                    pass
                case _:
                    return None
        return list(dict.fromkeys(found)) or None
