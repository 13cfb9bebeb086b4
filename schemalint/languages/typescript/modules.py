"""Imports and exports, of ES modules and CommonJS alike."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from schemalint.errors import Failure
from schemalint.languages.typescript.files import Files
from schemalint.languages.typescript.packages import Packages
from schemalint.languages.typescript.scopes import bound_names
from schemalint.languages.typescript.syntax import IMPORTS, Script, Syntax
from schemalint.languages.typescript.values import External, Lazy, Namespace, Opaque, Value

# Gives the model of an installed package, from its specifier and the file that imports it.
Library = Callable[[str, str, Packages], Value | None]


@dataclass(eq=False)
class _BrokenModule(Value):
    """Its failure matters only to code that takes something from it."""

    failure: Failure
    files: Files

    def find(self, name: str, site: Syntax) -> Value | None:
        return self.member(name, site) if name in self.files.store.rough_text(self.failure.path) else None

    def member(self, name: str, site: Syntax) -> Value:
        self.files.missed.add(self.failure)
        return Opaque(site)


class Modules:
    def __init__(self, files: Files, library: Library, evaluate: Callable[[Syntax], Value]) -> None:
        self.packages = Packages(files.store)
        self._files = files
        self._library = library
        self._evaluate = evaluate
        self._exports: dict[Script, tuple[dict[str, Lazy], list[Lazy]]] = {}
        self._searching: set[tuple[Script, str]] = set()

    def load(self, specifier: Syntax) -> Value:
        name, importer = specifier.key, specifier.script.path
        if known := self._library(name, importer, self.packages):
            return known
        path = self.packages.resolve(name, importer)
        if path is None and not name.startswith((".", "@/", "~", "#", "$")):
            return External(name)
        if path is None:
            return Opaque(specifier)
        script = self._files.parsed(path)
        return self.namespace(script) if isinstance(script, Script) else _BrokenModule(script, self._files)

    def namespace(self, script: Script) -> Namespace:
        return Namespace(script, lambda export: self._export(script, export))

    def imported(self, declared: Syntax) -> Value | None:
        """The value of a name that an `import` declares; None for any other name."""
        statement = declared.enclosing(IMPORTS)
        source = statement and (statement.field("source") or statement.children[0].field("source"))
        if not source:
            return None
        module = self.load(source)
        if specifier := declared.under("import_specifier"):
            return module.member(specifier.children[0].key, declared)
        if declared.under("import_clause") and isinstance(module, Namespace):
            return module.find("default", declared) or module
        return module.member("default", declared) if declared.under("import_clause") else module

    def _export(self, script: Script, name: str) -> Value | None:
        if script not in self._exports:
            listed = [pair for statement in script.root.children for pair in self._exported_by(statement)]
            named = {export: value for export, value in listed if export != "*"}
            self._exports[script] = named, [value for export, value in listed if export == "*"]
        named, starred = self._exports[script]
        if name in named:
            return named[name].value
        if (script, name) in self._searching:
            return None
        self._searching.add((script, name))
        try:
            found = [value for star in starred if (value := star.value.find(name, star.site))]
        finally:
            self._searching.remove((script, name))
        # Any name might come from a package, so the project's own modules come first.
        return min(found, key=lambda value: isinstance(value, External), default=None)

    def _later(self, expression: Syntax) -> Lazy:
        return Lazy(expression, lambda: self._evaluate(expression))

    def _exported_by(self, statement: Syntax) -> Iterator[tuple[str, Lazy]]:
        if statement.kind == "export_statement":
            yield from self._es_exports(statement)
        elif statement.kind == "expression_statement" and (value := statement.children[0].field("right")):
            target = statement.children[0].field_text("left").removeprefix("module.")
            if target == "exports":
                yield from (("*", self._later(value)), ("default", self._later(value)))
            elif target.startswith("exports."):
                yield target.removeprefix("exports."), self._later(value)

    def _es_exports(self, statement: Syntax) -> Iterator[tuple[str, Lazy]]:
        source = statement.field("source")
        module = Lazy(source, lambda: self.load(source)) if source else None
        if statement.has_token("default") or statement.has_token("="):
            yield "default", self._later(statement.children[-1])
        elif declaration := statement.field("declaration"):
            for name in bound_names(declaration):
                yield name.text, self._later(name)
        elif module and statement.has_token("*"):
            yield "*", module
        for clause in statement.children:
            if clause.kind == "namespace_export" and module:
                yield clause.tokens[-1].key, module
            elif clause.kind == "export_clause":
                for specifier in clause.children:
                    if specifier.children:
                        yield specifier.children[-1].key, self._forwarded(specifier.children[0], module)

    def _forwarded(self, name: Syntax, module: Lazy | None) -> Lazy:
        return Lazy(name, lambda: module.value.member(name.key, name)) if module else self._later(name)
