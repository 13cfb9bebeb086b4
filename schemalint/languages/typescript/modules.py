"""Imports and exports, of ES modules and CommonJS alike."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from schemalint.errors import Failure
from schemalint.languages.typescript.files import Files
from schemalint.languages.typescript.packages import Packages
from schemalint.languages.typescript.scopes import bound_names, statements
from schemalint.languages.typescript.syntax import IMPORTS, Call, Script, Syntax, kept_with_script
from schemalint.languages.typescript.values import Choice, External, Lazy, Namespace, Opaque, Value
from schemalint.store.words import word_pattern
from schemalint.tree.base import SCRIPT_SUFFIXES
from schemalint.tree.paths import is_surely_test

# Gives the model of an installed package, from its specifier and the file that imports it. `genkit#z` is one export.
Library = Callable[[str, str, Packages], Value | None]
_EXPORTS_UNNAMED = r"export(?:s|\s+type)?\s*[*=/]"


class Lookup(NamedTuple):
    """An expression or the specifier of a module, and the members to take from it."""

    node: Syntax
    keys: tuple[str, ...] = ()


def is_specifier(node: Syntax) -> bool:
    if node.kind != "string" or not node.parent:
        return False
    call = Call.taking(node)
    return call.callee.text in ("require", "import") if call else node.parent.field("source") is node


def import_lookup(declared: Syntax) -> Lookup | None:
    """Where a name that an `import` declares comes from; None for any other name."""
    statement = declared.enclosing(IMPORTS)
    source = statement and (statement.field("source") or statement.children[0].field("source"))
    if not source:
        return None
    if specifier := declared.under("import_specifier"):
        return Lookup(source, (specifier.children[0].key,))
    return Lookup(source, ("default",) if declared.under("import_clause") else ())


@kept_with_script
def exports(root: Syntax) -> dict[str, list[Lookup]]:
    """The definitions of each export. Those under `*` lend all their members."""
    table: dict[str, list[Lookup]] = {}
    for statement in statements(root):
        for name, lookup in _exported_by(statement):
            overrides = name != "*" and statement.parent is root
            table[name] = [lookup] if overrides else [*table.get(name, ()), lookup]
    return table


def _exported_by(statement: Syntax) -> Iterator[tuple[str, Lookup]]:
    if statement.kind == "export_statement":
        yield from _es_exports(statement)
    elif statement.kind == "expression_statement" and (value := statement.children[0].field("right")):
        target = statement.children[0].field_text("left").removeprefix("module.")
        if target == "exports":
            yield from (("*", Lookup(value)), ("default", Lookup(value)))
        elif target.startswith("exports."):
            yield target.removeprefix("exports."), Lookup(value)


def _es_exports(statement: Syntax) -> Iterator[tuple[str, Lookup]]:
    source = statement.field("source")
    if statement.has_token("default") or statement.has_token("="):
        yield "default", Lookup(statement.children[-1])
    elif declaration := statement.field("declaration"):
        yield from ((name.text, Lookup(name)) for name in bound_names(declaration))
    elif source and statement.has_token("*"):
        yield "*", Lookup(source)
    for clause in statement.children:
        if clause.kind == "namespace_export" and source:
            yield clause.tokens[-1].key, Lookup(source)
        elif clause.kind == "export_clause":
            for names in filter(None, (specifier.children for specifier in clause.children)):
                yield names[-1].key, Lookup(source, (names[0].key,)) if source else Lookup(names[0])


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
        self._values: dict[Lookup, Lazy] = {}
        self._searching: set[tuple[Script, str]] = set()

    def load(self, specifier: Syntax) -> Value:
        name, importer = specifier.key, specifier.script.path
        if known := self._library(name, importer, self.packages):
            return known
        path = self.packages.resolve(name, importer)
        if path is None and not name.startswith((".", "@/", "~", "#", "$")):
            return External(name)
        if path is None or not path.lower().endswith(SCRIPT_SUFFIXES):
            return Opaque(specifier)
        script = self._files.parsed(path)
        return self.namespace(script) if isinstance(script, Script) else _BrokenModule(script, self._files)

    def namespace(self, script: Script) -> Namespace:
        return Namespace(script, lambda export: self._export(script, export))

    def value(self, lookup: Lookup) -> Value:
        return self._values.setdefault(lookup, Lazy(lookup.node, lambda: self._follow(lookup))).value

    def _follow(self, lookup: Lookup) -> Value:
        value = self.load(lookup.node) if is_specifier(lookup.node) else self._evaluate(lookup.node)
        if lookup.keys == ("default",) and isinstance(value, Namespace):
            return value.find("default", lookup.node) or value
        if lookup.keys and isinstance(value, External) and is_specifier(lookup.node):
            passed_on = self._library(f"{value.package}#{lookup.keys[0]}", lookup.node.script.path, self.packages)
            return passed_on or value.member(lookup.keys[0], lookup.node)
        return value.member(lookup.keys[0], lookup.node) if lookup.keys else value

    def _export(self, script: Script, name: str) -> Value | None:
        table = exports(script.root)
        if name in table:
            return Choice.of(table[name][0].node, map(self.value, table[name]))
        if (script, name) in self._searching:
            return None
        self._searching.add((script, name))
        try:
            stars = self.lenders(script, name)
            found = [value for star in stars if (value := self.value(star).find(name, star.node))]
        finally:
            self._searching.remove((script, name))
        # Any name might come from a package, so the project's own modules come first.
        return min(found, key=lambda value: isinstance(value, External), default=None)

    def lenders(self, script: Script, name: str | None) -> list[Lookup]:
        """What a script passes on whole, less the modules that lack a name: an index may list hundreds."""
        stars, store = exports(script.root).get("*", []), self._files.store
        if not (name and stars):
            return stars
        key = "lenders", script.path, tuple(star.node.text for star in stars)
        paths = store.remember(key, lambda: [self._searchable(star.node) for star in stars])
        # A search, unlike the text of each module, outlasts most edits.
        spelling = set(store.files_with(SCRIPT_SUFFIXES, name)) if name.isidentifier() else set(paths)
        return [
            star
            for star, path in zip(stars, paths, strict=True)
            if path is None or (path in spelling and _may_export(store.rough_text(path), name))
        ]

    def _searchable(self, source: Syntax) -> str | None:
        """The path of a module, if a search finds each name that it exports."""
        store, is_relative = self._files.store, is_specifier(source) and source.key.startswith(".")
        path = self.packages.resolve(source.key, source.script.path) if is_relative else None
        if path is None or is_surely_test(path) or path not in store.named(SCRIPT_SUFFIXES, posixpath.basename(path)):
            return None
        lending = (store.files_with(SCRIPT_SUFFIXES, word, _EXPORTS_UNNAMED) for word in ("export", "exports"))
        return None if any(path in paths for paths in lending) else path


def _may_export(text: str, name: str) -> bool:
    """Most modules that spell a name only import it."""
    word = word_pattern(name)
    in_statement = rf"export\b(?:[\w\s*]*?{word}|[\w\s]*\{{[^}}]*{word}|\s*@|[\w\s]*(?:const|let|var)\s*[{{\[/])"
    # The second is one of several declarators.
    return any(re.search(pattern, text) for pattern in (in_statement, rf"{word}\s*[=:]"))
