"""Who calls a function, and which functions a call may run."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from schemalint.languages.python.arguments import argument_at, position_of
from schemalint.languages.python.classes import is_protocol
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import Definition, Function, FunctionOrLambda, assigned_to, bound_name, last_name
from schemalint.languages.python.program import Anchor, anchor
from schemalint.languages.python.scopes import (
    class_of,
    enclosing,
    is_decorator,
    module_of,
    parent_of,
    scope_around,
    statement_of,
)
from schemalint.languages.python.values import (
    External,
    Fragment,
    Frame,
    Instance,
    Invocation,
    Member,
    Opaque,
    Parameter,
)
from schemalint.languages.python.variables import uses
from schemalint.store.words import word_pattern

# What follows a name in code, and seldom in prose.
IN_CODE = r"(?! (?!if |else |or |and |for )[A-Za-z])"
_MAX_ALIASES = 50
# A name in no more files than this is looked for in all of them.
_FEW_FILES = 4


class Reference(NamedTuple):
    """An expression that may stand for a function. It is not `certain` when only the name matches."""

    node: ast.expr
    certain: bool


class Callers:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._program = evaluator.program
        self._classes = evaluator.classes

    def references(self, definition: Definition, followed_by: str = IN_CODE) -> list[Reference]:
        """`followed_by` narrows the search to the files in which that pattern follows the name."""
        paths = self.files_naming(definition, followed_by)
        return [reference for path in paths for reference in self.references_in(path, definition)]

    def files_naming(self, definition: Definition, followed_by: str = IN_CODE) -> list[str]:
        home, name = module_of(definition).path, definition.name
        if isinstance(scope_around(definition).node, FunctionOrLambda):
            return [home]
        if name == "__call__":
            holders = self._holders(definition)
            return sorted(
                {home, *(path for one in holders for path in self._program.files_with(one, word_pattern(one, r"\(")))}
            )
        pattern, cls = word_pattern(name, f"(?:{followed_by}| as )"), class_of(definition)
        if cls and name == "__init__":
            return sorted({home, *(module_of(child).path for child in self._classes.descendants(cls))})
        if cls and len(self._program.files_with(name, word_pattern(f"def {name}"))) > _FEW_FILES:
            takers = self._program.store.memo(("python takers", name, pattern), lambda: self._takers(name, pattern))
            keys = None, *map(anchor, (definition, *self._classes.lineage(cls)))
            return sorted({home, *(path for key in keys for path in takers.get(key, ()))})
        naming = {home, *self._program.files_with(name, pattern)}
        return sorted(naming if cls else naming.intersection(self._importers(name, home)))

    def _takers(self, name: str, pattern: str) -> dict[Anchor | None, list[str]]:
        """The files that take a method's name, sorted once by the method, so that each need not ask them all."""
        found = defaultdict(list)
        for path in self._program.files_with(name, pattern):
            for key in self._program.store.remember(("python taken", name, path), partial(self._taken, name, path)):
                found[key].append(path)
        return found

    def _taken(self, name: str, path: str) -> set[Anchor | None]:
        """The methods, and the classes whose subclasses' methods, a file may mean by a name. None stands for any."""
        found: set[Anchor | None] = {None} if self._program.module(path).failure else set()
        for value in (value for load in self._loads(path, name) for value in self.evaluator.sources(load)):
            if isinstance(value, Fragment):
                found.add(anchor(value.node))
            else:
                found.add(anchor(value.cls) if isinstance(value, Member) and not is_protocol(value.cls) else None)
        return found

    def is_obscured(self, definition: Definition) -> bool:
        """Whether a name stands in a file that cannot be parsed."""
        return any(self._program.module(path).failure for path in self.files_naming(definition))

    def _importers(self, name: str, home: str) -> list[str]:
        """The files that a name can have reached: each holds it, and the module's name of another that does."""
        search, found = self._program.files_with, {home}
        if len(holding := search(name)) <= _FEW_FILES:
            return sorted({home, *holding})
        pending, passing = [home], {*holding, *search("import", r"import \*")}
        while pending:
            folder, _, stem = pending.pop().removesuffix(".py").rpartition("/")
            near = search(folder.rpartition("/")[2] if stem == "__init__" else stem)
            if stem == "__init__":
                near = [*near, *(path for path in holding if path.startswith(folder))]
            fresh = passing.intersection(near) - found
            found |= fresh
            pending += fresh
        return sorted(found)

    def references_in(self, path: str, definition: Definition) -> Iterator[Reference]:
        if definition.name == "__call__":
            loads = (load for name in sorted(self._holders(definition)) for load in self._loads(path, name))
            yield from (Reference(load, True) for load in loads if self._is_called_object(load, definition))
        for node in self._loads(path, definition.name):
            if (certain := self._matches(node, definition)) is not None:
                yield Reference(node, certain)

    def _holders(self, method: Definition) -> set[str]:
        """The names of the variables, parameters and attributes that are given, or declared as, a callable object."""

        def find() -> set[str]:
            cls, found = class_of(method), set()
            for known in (*self._classes.lineage(cls), *self._classes.descendants(cls)) if cls else ():
                for reference in self.references(known):
                    holder = enclosing(reference.node, ast.arg) or assigned_to(statement_of(reference.node))
                    stored = (
                        (assigned_to(parent_of(use)) for use in uses(holder)) if isinstance(holder, ast.arg) else ()
                    )
                    found |= {last_name(one) or bound_name(one) for one in (holder, *stored) if one}
            return found

        return self._program.store.memo(("python holders", anchor(method)), find)

    def _is_called_object(self, node: ast.expr, method: Definition) -> bool:
        cls, call = class_of(method), parent_of(node)
        values = self.evaluator.values(node) if isinstance(call, ast.Call) and call.func is node else []
        objects = (value.cls for value in values if isinstance(value, Instance))
        return any(
            method in self._classes.declared(one, "__call__") or (cls and self._classes.may_stand_for(one, cls))
            for one in objects
        )

    def _loads(self, path: str, name: str) -> Iterator[ast.expr]:
        """Where a file takes a variable or attribute of this name, also if it imports it under another."""
        for node in self._program.module(path).mentions(name):
            if isinstance(node, ast.alias) and node.asname not in (None, name):
                yield from uses(node)
            elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                yield node

    def uses_elsewhere(self, binding: ast.AST) -> Iterator[ast.expr]:
        """Where other modules take a module's variable."""
        home, name = module_of(binding), bound_name(binding)
        sources = {value for value in self.evaluator.sources(binding) if isinstance(value, Fragment)}
        taken = rf"import (?:\([^)]*|.*)\b{name}\b|\.{name}\b|import \*"
        for path in self._importers(name, home.path):
            if path != home.path and path in self._program.files_with(name, taken):
                loads = self._loads(path, name)
                yield from (load for load in loads if not sources.isdisjoint(self.evaluator.sources(load)))

    def _matches(self, node: ast.expr, definition: Definition) -> bool | None:
        cls = class_of(definition)
        values = self.evaluator.sources(node)
        for value in values:
            if isinstance(value, Fragment) and value.node is definition:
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
        names = [value.name for value in self.evaluator.sources(node) if isinstance(value, External)]
        return any(f".{base}()." in name for base in bases for name in names)

    def invocations(self, reference: ast.expr) -> list[Invocation | None]:
        """The calls that a reference to a function leads to. None stands for a use that cannot be followed."""
        found: list[Invocation | None] = []
        reached: list[ast.AST] = [reference]
        for node in reached:
            parent = parent_of(node)
            if isinstance(parent, ast.Call) and parent.func is node:
                found.append(Invocation(parent))
            elif isinstance(parent, ast.Call) and Invocation.of(parent).callee is node:
                found.append(Invocation.of(parent))
            elif isinstance(parent, ast.IfExp | ast.BoolOp) or (
                isinstance(parent, ast.Subscript) and parent.value is node
            ):
                reached.append(parent)
            elif isinstance(target := assigned_to(parent), ast.Name) and len(reached) < _MAX_ALIASES:
                reached += [use for use in uses(target) if use not in reached]
                if not isinstance(scope_around(target).node, FunctionOrLambda):
                    found.append(None)
            else:
                found.append(None)
        return found

    def arguments_for(self, function: Function, parameter: ast.arg) -> list[ast.AST]:
        """What the callers that are certain give to a parameter. A decorator is given what it decorates."""
        called = (class_of(function) if function.name == "__init__" else None) or function
        found: list[ast.AST] = []
        for node in (reference.node for reference in self.references(called) if reference.certain):
            found += [parent_of(node)] if is_decorator(node) else []
            for invocation in filter(None, self.invocations(node)):
                found += filter(None, [argument_at(invocation, parameter.arg, position_of(function, parameter))])
        outer = scope_around(function).node
        if not found and isinstance(outer, Function) and position_of(function, parameter) == 0:
            # The inner function of `@register("name")`.
            calls = (parent_of(reference.node) for reference in self.references(outer))
            found += [parent_of(call) for call in calls if is_decorator(call)]
        return found

    def callees(self, callee: ast.expr, frame: Frame | None) -> list[Fragment] | None:
        """The functions and classes that an expression may call; None if it may be something else too."""
        found: list[Fragment] = []
        for value in self.evaluator.values(callee, frame):
            match value:
                case Fragment(node) if isinstance(node, FunctionOrLambda | ast.ClassDef):
                    found.append(value)
                case Member(cls, name):
                    overrides = (self._classes.declared(child, name) for child in self._classes.descendants(cls))
                    found += [Fragment(node) for nodes in overrides for node in nodes if isinstance(node, Function)]
                case Instance(cls) if methods := self._classes.declared(cls, "__call__"):
                    found += map(Fragment, methods)
                case Fragment(ast.Constant(None)):
                    pass
                case _:
                    return None
        return list(dict.fromkeys(found)) or None
