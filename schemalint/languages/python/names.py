"""What a name means: through imports, `__all__`, lazy exports and plain aliases, with Python's own order of bases."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

from schemalint.errors import Failure
from schemalint.languages.python.nodes import bound_name, dotted_name, head, position, strings_of
from schemalint.languages.python.program import Program
from schemalint.languages.python.roots import ImportRoots
from schemalint.languages.python.scopes import (
    Module,
    conditions,
    is_fallback,
    module_of,
    parent_of,
    scope_around,
    scope_inside,
)
from schemalint.languages.python.values import External, Package
from schemalint.languages.python.variables import (
    MUTATORS,
    definitions,
    final_definitions,
    is_changed_by,
    uses,
    value_of,
)
from schemalint.store import Reads
from schemalint.store.words import word_pattern

# A class, function, variable or parameter is its binding. A `Failure` is a name from a file that cannot be read.
Symbol = ast.AST | Package | External | Failure

# Libraries that are safe to import, to learn which names a star import brings in.
_KNOWN_STARS = frozenset(
    {"dataclasses", "datetime", "decimal", "enum", "pydantic", "typing", "typing_extensions", "uuid"}
)
# Imports, aliases and bases followed for one name.
_MAX_CHAIN = 60
_CHANGED = rf"(?:\[.*\]|\.\w+)*(?: [+|]?= |\.(?:{'|'.join(MUTATORS)})\()"


class Names:
    """A name with several definitions has them all, the likeliest first. One that cannot be told has none."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.roots = ImportRoots(program.store)
        self._known: dict[object, list[Symbol]] = {}
        self._reads: dict[object, Reads] = {}
        # The conditions under which the definitions met for each answer are made, and the answers being sought.
        self._conditions: dict[object, list[ast.expr]] = defaultdict(list)
        self._open: list[object] = []

    def meanings(self, node: ast.AST) -> list[Symbol]:
        """What a name or a chain of attributes stands for; nothing for any other expression."""
        return self._once(node, lambda: self._meanings(node)) if dotted_name(node) else []

    def conditions(self, node: ast.AST) -> list[ast.expr]:
        """What decides between the meanings of a name."""
        return self._conditions[node] if len(self.meanings(node)) > 1 else []

    def imported(self, node: ast.alias | ast.Name) -> list[Symbol]:
        """What an import brings in, or a name that its own module does not bind."""
        return self._once((node, "imported"), lambda: _Imports(self).of(node))

    def exported(self, package: Package, name: str) -> list[Symbol]:
        return self._once((package, name), lambda: _Imports(self).member(package, name))

    def bases(self, cls: ast.ClassDef) -> list[Symbol | None]:
        """One entry for each base as written, None where it cannot be told."""
        return [next(iter(self.meanings(head(base))), None) for base in cls.bases]

    def mro(self, cls: ast.ClassDef) -> list[Symbol]:
        """The class and those of its ancestors that can be told, in Python's order of look-up."""
        return self._once((cls, "mro"), lambda: self._linearised(cls)) or [cls]

    def changes(self, binding: ast.AST) -> list[ast.AST]:
        """The uses, in any file, that change in place what a variable or class holds."""
        name, found = bound_name(binding), list[ast.AST](uses(binding))
        if not scope_around(binding).parent and not isinstance(value_of(binding), ast.Constant | ast.Tuple):
            others = set(self.program.files_with(name, word_pattern(name, _CHANGED))) - {module_of(binding).path}
            mentions = (one for path in sorted(others) for one in self.program.module(path).mentions(name))
            found += [one for one in mentions if is_changed_by(one) and binding in self.meanings(one)]
        return list(filter(is_changed_by, found))

    def _once(self, key: object, find: Callable[[], Iterable[Symbol]]) -> list[Symbol]:
        if key not in self._known and len(self._open) < _MAX_CHAIN:
            self._known[key] = []
            self._open.append(key)
            try:
                self._known[key], self._reads[key] = self.program.store.noting(lambda: list(dict.fromkeys(find())))
            finally:
                self._open.pop()
        elif key in self._reads:
            self.program.store.read_again(self._reads[key])
        if self._open and self._open[-1] != key:
            self._conditions[self._open[-1]] += self._conditions[key]
        return self._known.get(key, [])

    def likeliest_first(self, bindings: list[ast.AST]) -> list[ast.AST]:
        if len(bindings) < 2:
            return bindings
        self._conditions[self._open[-1]] += [test for binding in bindings for test in conditions(binding)]
        return sorted(bindings, key=lambda binding: (is_fallback(binding), -position(binding)[0]))

    def _meanings(self, node: ast.AST) -> Iterator[Symbol]:
        if isinstance(node, ast.Attribute):
            found = [one for owner in self.meanings(node.value) for one in self._member(owner, node)]
        else:
            assert isinstance(node, ast.Name)
            bindings = self.likeliest_first(definitions(node))
            found = [one for at in bindings for one in (self.imported(at) if isinstance(at, ast.alias) else [at])]
            found = found if bindings else self.imported(node)
        for symbol in found:
            value = value_of(symbol) if isinstance(symbol, ast.Name) else None
            aliased = self.meanings(value) if value else []
            yield from (
                [symbol] if not aliased or any(isinstance(one, ast.Name | ast.arg) for one in aliased) else aliased
            )

    def _member(self, owner: Symbol, node: ast.Attribute) -> list[Symbol]:
        match owner:
            case External(name):
                return [External(f"{name}.{node.attr}")]
            case Package():
                return self.exported(owner, node.attr)
            case ast.ClassDef():
                bodies = (scope_inside(cls) for cls in self.mro(owner) if isinstance(cls, ast.ClassDef))
                return [
                    *self.likeliest_first(next(filter(None, (final_definitions(one, node.attr) for one in bodies)), []))
                ]
        return [owner] if isinstance(owner, Failure) else []

    def _linearised(self, cls: ast.ClassDef) -> Iterator[Symbol]:
        """C3, which takes the first head where Python would refuse the class."""
        bases = [base for base in self.bases(cls) if base]
        chains = [*(self.mro(base) if isinstance(base, ast.ClassDef) else [base] for base in bases), bases]
        yield cls
        while chains := [chain for chain in chains if chain]:
            heads = [chain[0] for chain in chains]
            yield (first := next((one for one in heads if not any(one in chain[1:] for chain in chains)), heads[0]))
            chains = [[symbol for symbol in chain if symbol != first] for chain in chains]


class _Imports:
    """Follows one import to its end. It starts afresh each time, so a cycle cuts the same way whatever came before."""

    def __init__(self, names: Names) -> None:
        self._names, self._program, self._roots = names, names.program, names.roots
        self._met: dict[tuple[str, str], list[Symbol]] = {}

    def of(self, node: ast.AST) -> list[Symbol]:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            builtin = [External(f"builtins.{node.id}")] if hasattr(builtins, node.id) else []
            return self._from_stars(module_of(node), node.id) or [*builtin]
        if not isinstance(node, ast.alias):
            return [node]
        path, statement = module_of(node).path, parent_of(node)
        if isinstance(statement, ast.ImportFrom):
            return self._find(path, _source(statement), node.name)
        whole, top = self._find(path, node.name), node.name.partition(".")[0]
        if node.asname or top == node.name:
            return whole
        if whole and isinstance(whole[0], Package):
            return [next(start for start, _ in self._roots.starts(path, top) if whole[0].path.startswith(start.folder))]
        return self._find(path, top)

    def member(self, package: Package, name: str) -> list[Symbol]:
        if (package.path, name) not in self._met:
            self._met[package.path, name] = []
            if package.path.endswith(".py") and len(self._met) < _MAX_CHAIN * 3:
                self._met[package.path, name] = self._exported(self._program.module(package.path), name)
        found = self._met[package.path, name]
        submodule = None if found and not isinstance(found[0], Failure) else self._roots.submodule(package, name)
        return [submodule] if submodule else found

    def _find(self, importer: str, source: str, name: str = "") -> list[Symbol]:
        """A module, whose dotted name may begin with dots, or a name in it."""
        for package in self._roots.modules(importer, source):
            if name and (found := self.member(package, name)):
                return found
            # A folder of examples named after a library is not that library.
            if not name and ("." in source or package.path.endswith(".py")):
                return [package]
        starts = self._roots.starts(importer, source)
        is_own = source.startswith(".") or any(start.path.endswith("__init__.py") for start, _ in starts)
        return [] if is_own else [External(f"{source}.{name}" if name else source)]

    def _exported(self, module: Module, name: str) -> list[Symbol]:
        if module.failure:
            return [module.failure]
        if bindings := final_definitions(module.scope, name):
            return [symbol for binding in self._names.likeliest_first(bindings) for symbol in self.of(binding)]
        return self._from_stars(module, name) or self._lazy(module, name)

    def _from_stars(self, module: Module, name: str) -> list[Symbol]:
        for star in reversed(module.star_imports):
            for source in self._find(module.path, _source(star)):
                if isinstance(source, External) and name in _star_names(source.name):
                    return [External(f"{source.name}.{name}")]
                if isinstance(source, Package) and source.path.endswith(".py"):
                    is_public = _is_public(self._program.module(source.path), name)
                    if is_public and (found := self.member(source, name)):
                        return found
        return []

    def _lazy(self, module: Module, name: str) -> list[Symbol]:
        """A module's `__getattr__` serves the names that it imports, or that a table maps to their modules."""
        for hook in module.scope.bindings.get("__getattr__", ()):
            inner = scope_inside(hook).bindings.get(name, ()) if isinstance(hook, ast.FunctionDef) else ()
            if imports := [binding for binding in inner if isinstance(binding, ast.alias)]:
                return self.of(imports[0])
            for key in module.mentions(name):
                table = parent_of(key)
                entries = zip(table.keys, table.values, strict=True) if isinstance(table, ast.Dict) else ()
                if place := next((strings_of(value) for own, value in entries if own is key), None):
                    home, _, attribute = place[0].partition(":")
                    return self._find(module.path, home, attribute or (*place[1:], name)[0])
        return []


def _source(statement: ast.ImportFrom) -> str:
    return "." * statement.level + (statement.module or "")


def _star_names(library: str) -> Iterable[str]:
    return getattr(import_module(library), "__all__", ()) if library in _KNOWN_STARS else ()


def _is_public(module: Module, name: str) -> bool:
    listed = final_definitions(module.scope, "__all__")
    is_plain = len(listed) == 1 and not any(map(is_changed_by, uses(listed[0])))
    exports = strings_of(value_of(listed[0])) if is_plain else None
    return not name.startswith("_") if exports is None else name in exports
