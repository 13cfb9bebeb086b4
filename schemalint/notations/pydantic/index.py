"""The Python modules of a tree, and what each name in them stands for. Nothing is imported or run."""

import builtins
import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from importlib import import_module
from typing import Any, TypeVar

from schemalint.cache import Cache
from schemalint.languages.python.roots import ImportRoots, Package, parent
from schemalint.notations.pydantic.module import Module
from schemalint.notations.pydantic.symbols import Binding, Definition, External, Symbol, SymbolTable, qualify
from schemalint.tree import Tree
from schemalint.tree.base import PYTHON_SUFFIXES

T = TypeVar("T")

# Libraries that are safe to import, to learn which names a star import brings in.
_KNOWN_STARS = frozenset(
    {"dataclasses", "datetime", "decimal", "enum", "pydantic", "typing", "typing_extensions", "uuid"}
)
# Imports, aliases and bases followed for one name.
_MAX_CHAIN = 60


class ModuleIndex:
    def __init__(self, tree: Tree, cache: Cache | None = None) -> None:
        self.tree = tree
        self._cache = cache or Cache()
        self._modules: dict[str, Module] = {}
        self._answers: dict[Hashable, Any] = {}
        self._open: set[Hashable] = set()
        self._cycles = 0
        self._steps = 0

    @cached_property
    def paths(self) -> list[str]:
        return self.tree.files("", PYTHON_SUFFIXES)

    @cached_property
    def roots(self) -> ImportRoots:
        return ImportRoots(self.tree, self.paths)

    def module(self, path: str) -> Module:
        if path not in self._modules:
            self._modules[path] = Module(self.tree, self._cache, path)
        return self._modules[path]

    def locate(self, importer: str, dotted: str, level: int = 0) -> str | None:
        """The file of the project that an import of a module leads to, judged by the layout alone."""
        for start, names in self._starts(importer, "." * level + dotted):
            found: Package | None = start
            for name in names:
                found = self._submodule(found, name) if found else None
            if found and found.path.endswith(".py"):
                return found.path
        return None

    def resolve(self, path: str, dotted: str, scope: str = "", line: int | None = None) -> Symbol | None:
        """What a dotted name means on a line of a class or function; with no line, once the scope has run."""
        name, *attributes = dotted.split(".")
        table = self.module(path).symbols
        if found := _visible(table, name, scope, line):
            return self._follow(path, found[0], name, found[1], attributes)
        symbol = self._from_stars(path, name)
        if symbol is None and hasattr(builtins, name):
            symbol = External(f"builtins.{name}")
        return self._descend(symbol, attributes)

    def member(self, symbol: Symbol, name: str) -> Symbol | None:
        """An attribute of a module, or of a class or its bases."""
        if isinstance(symbol, External):
            return External(f"{symbol.dotted}.{name}")
        if isinstance(symbol, Package):
            exported = self._once((symbol, name), lambda: self._exported(symbol, name), None)
            return exported or self._submodule(symbol, name)
        for owner in self.mro(symbol) if symbol.kind == "class" else ():
            if isinstance(owner, Definition) and (bindings := self._bindings(owner.path, owner.name, name)):
                return self._follow(owner.path, owner.name, name, _preferred(bindings)[-1], ())
        return None

    def bases(self, cls: Definition) -> list[Symbol | None]:
        """One entry for each base as written, None where it cannot be told."""
        head = self.module(cls.path).symbols.classes[cls.name]
        return [self.resolve(cls.path, base, cls.scope, cls.line) if base else None for base in head.bases]

    def mro(self, cls: Definition) -> list[Symbol]:
        """The class and those of its ancestors that can be told, in Python's order of look-up."""

        def linearise() -> list[Symbol]:
            bases = [base for base in self.bases(cls) if base]
            chains = [self.mro(b) if isinstance(b, Definition) and b.kind == "class" else [b] for b in bases]
            return list(dict.fromkeys([cls, *(chains[0] if len(chains) == 1 else _merge([*chains, bases]))]))

        return self._once(cls, linearise, [cls])

    def is_constant(self, variable: Definition) -> bool:
        """Whether a variable is set once, and its own module never changes it in place."""
        bindings = _preferred(self._bindings(variable.path, variable.scope, variable.short_name))
        return len(bindings) == 1 and not self.is_changed(variable)

    def is_changed(self, definition: Definition) -> bool:
        """Whether its own module assigns to an item or attribute of it, or calls a method such as `append`."""
        table, name = self.module(definition.path).symbols, definition.short_name
        changers = (_visible(table, name, scope, None) for scope in table.changed.get(name, ()))
        return any(found and found[0] == definition.scope for found in changers)

    def _once(self, key: Hashable, compute: Callable[[], T], on_cycle: T) -> T:
        """Remember an answer, unless a cycle cut it short: that one would depend on which question came first."""
        if key in self._answers:
            return self._answers[key]  # type: ignore[no-any-return]
        self._steps = self._steps + 1 if self._open else 0
        if key in self._open or len(self._open) > _MAX_CHAIN or self._steps > _MAX_CHAIN**2:
            self._cycles += 1
            return on_cycle
        cycles = self._cycles
        self._open.add(key)
        try:
            answer = compute()
        finally:
            self._open.remove(key)
        if cycles == self._cycles or not self._open:
            self._answers[key] = answer
        return answer

    def _bindings(self, path: str, scope: str, name: str) -> list[Binding]:
        return self.module(path).symbols.scopes.get(scope, {}).get(name, [])

    def _descend(self, symbol: Symbol | None, attributes: Sequence[str]) -> Symbol | None:
        for attribute in attributes:
            symbol = self.member(symbol, attribute) if symbol else None
        return symbol

    def _follow(self, path: str, scope: str, name: str, binding: Binding, attributes: Sequence[str]) -> Symbol | None:
        if binding.kind == "import":
            key = path, binding.target, *attributes
            return self._once(key, lambda: self._imported(path, binding.target, attributes), None)
        if binding.kind in ("class", "function"):
            return self._descend(Definition(path, binding.target, binding.kind, binding.line), attributes)
        variable = Definition(path, qualify(scope, name), binding.kind, binding.line)
        if binding.target and len(_preferred(self._bindings(path, scope, name))) == 1:
            aliased = self._once(variable, lambda: self.resolve(path, binding.target, scope, binding.line), None)
            if aliased and not (isinstance(aliased, Definition) and aliased.kind in ("variable", "parameter")):
                return self._descend(aliased, attributes)
        return None if attributes else variable

    def _starts(self, importer: str, target: str) -> list[tuple[Package, list[str]]]:
        """Each package in which an import may begin, likeliest first, with the names that are left to follow."""
        names = [name for name in target.split(".") if name]
        level = len(target) - len(target.lstrip("."))
        if not level:
            return [(start, names[1:]) for name in names[:1] for start in self.roots.candidates(importer, name)]
        steps = importer.split("/")
        return [(self.roots.package("/".join(steps[:-level])), names)] if level <= len(steps) else []

    def _imported(self, path: str, target: str, attributes: Sequence[str]) -> Symbol | None:
        starts = self._starts(path, target)
        is_relative = target.startswith(".")
        for start, names in starts:
            found = self._inside(start, [*names, *attributes], len(names))
            # A folder of examples named after a library is not that library.
            if found and (is_relative or found != start or start.path.endswith(".py")):
                return found
        is_own = is_relative or any(start.path.endswith("__init__.py") for start, _ in starts)
        return None if is_own else External(".".join([target, *attributes]))

    def _inside(self, package: Package, names: Sequence[str], imported: int) -> Symbol | None:
        """Walk down from a package. All but the last of the first `imported` names are modules by preference."""
        symbol: Symbol | None = package
        for position, name in enumerate(names):
            submodule = self._submodule(symbol, name) if isinstance(symbol, Package) else None
            if submodule and position < imported - 1:
                symbol = submodule
            else:
                member = self.member(symbol, name) if symbol else None
                # `package.name.X` where the package also exports a function called `name`.
                is_dead_end = isinstance(member, Definition) and member.kind != "class" and position < len(names) - 1
                symbol = submodule if is_dead_end else member
        return symbol

    def _submodule(self, package: Package, name: str) -> Package | None:
        if package.path.rpartition("/")[2] == "__init__.py":
            return self.roots.child(parent(package.path), name)
        return None if package.path.endswith(".py") else self.roots.child(package.path, name)

    def _exported(self, package: Package, name: str) -> Symbol | None:
        if not package.path.endswith(".py"):
            return None
        if bindings := self._bindings(package.path, "", name):
            return self._follow(package.path, "", name, _preferred(bindings)[-1], ())
        return self._from_stars(package.path, name)

    def _from_stars(self, path: str, name: str) -> Symbol | None:
        for star in reversed(self.module(path).symbols.stars):
            source = self._imported(path, star[:-1] if star.strip(".") else star, ())
            if isinstance(source, Package) and source.path.endswith(".py"):
                exports = self.module(source.path).symbols.exports
                is_public = not name.startswith("_") if exports is None else name in exports
                if is_public and (symbol := self.member(source, name)):
                    return symbol
            elif isinstance(source, External) and name in _star_names(source.dotted):
                return self.member(source, name)
        return None


def _star_names(library: str) -> Sequence[str]:
    return getattr(import_module(library), "__all__", ()) if library in _KNOWN_STARS else ()


def _preferred(bindings: list[Binding]) -> list[Binding]:
    return bindings if len(bindings) == 1 else [binding for binding in bindings if not binding.is_fallback] or bindings


def _visible(table: SymbolTable, name: str, scope: str, line: int | None) -> tuple[str, Binding] | None:
    """The scope and the binding that a name refers to: the last one before the line, else a forward reference."""
    innermost, line = scope, line or sys.maxsize
    while True:
        is_class = scope in table.classes
        if (scope == innermost or not is_class) and (bindings := table.scopes.get(scope, {}).get(name)):
            if earlier := [binding for binding in bindings if binding.end < line]:
                return scope, _preferred(earlier)[-1]
            if not is_class or bindings[0].kind == "class":
                return scope, _preferred(bindings)[0]
        if not scope:
            return None
        scope = scope.rpartition(".")[0]


def _merge(chains: list[list[Symbol]]) -> Iterator[Symbol]:
    """C3 linearisation, which takes the first head where Python would refuse the class."""
    while chains := [chain for chain in chains if chain]:
        heads = [chain[0] for chain in chains]
        head = next((head for head in heads if not any(head in chain[1:] for chain in chains)), heads[0])
        yield head
        chains = [[symbol for symbol in chain if symbol != head] for chain in chains]
