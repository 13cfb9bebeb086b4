"""Guess, from the layout of the files alone, where an import may lead."""

import sys
from collections.abc import Iterator
from posixpath import commonpath, dirname, join

from schemalint.languages.python.values import Package
from schemalint.store import Store
from schemalint.tree.base import PYTHON_SUFFIXES

_NEVER_LOCAL = sys.stdlib_module_names | {"annotated_types", "pydantic", "pydantic_core", "typing_extensions"}
# Projects name their adapters after these, so only a real top-level package can stand for one.
_PROVIDERS = frozenset(
    {"anthropic", "cohere", "google", "groq", "instructor", "langchain", "litellm", "mistralai", "ollama", "openai"}
)
# These are read as libraries even from the examples in their own repository.
_SDKS = frozenset(
    {"instructor", "pydantic_ai", "openai", "anthropic", "litellm", "marvin", "crewai", "outlines", "dspy"}
)
_SOURCE_FOLDERS = frozenset({"src", "lib", "python"})
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt")


class ImportRoots:
    def __init__(self, store: Store) -> None:
        self._store = store

    def starts(self, importer: str, source: str) -> list[tuple[Package, list[str]]]:
        """Each package in which an import may begin, likeliest first, with the names that are left to follow."""
        names, steps = [name for name in source.split(".") if name], importer.split("/")
        if level := len(source) - len(source.lstrip(".")):
            return [(self._package("/".join(steps[:-level])), names)] if level <= len(steps) else []
        if not names or names[0] in _NEVER_LOCAL or (names[0] in _SDKS and names[0] not in steps[:-1]):
            return []
        place = dirname(importer), names[0]
        found = self._store.memo(("python roots", *place), lambda: self._search(*place))
        return [(start, names[1:]) for start in found if start.path != importer or importer.endswith("__init__.py")]

    def modules(self, importer: str, source: str) -> Iterator[Package]:
        """The modules that a dotted name may mean, likeliest first."""
        for start, steps in self.starts(importer, source):
            package: Package | None = start
            for step in steps:
                package = package and self.submodule(package, step)
            yield from filter(None, [package])

    def submodule(self, package: Package, name: str) -> Package | None:
        is_folder = package.path.rpartition("/")[2] == "__init__.py" or not package.path.endswith(".py")
        return self._child(package.folder, name) if is_folder else None

    def module_name(self, path: str) -> str:
        """The dotted name by which a file is most likely imported."""
        root = dirname(path)
        while root and self._is_package(root):
            root = dirname(root)
        return path[len(root) : -3].strip("/").removesuffix("/__init__").replace("/", ".")

    def _named(self, name: str) -> list[str]:
        return self._store.named(PYTHON_SUFFIXES, name)

    def _is_listed(self, folder: str) -> bool:
        return not folder or folder in self._named(folder.rpartition("/")[2])

    def _is_package(self, folder: str) -> bool:
        return self._store.is_file(join(folder, "__init__.py")) and self._is_listed(folder)

    def _package(self, folder: str) -> Package:
        return Package(join(folder, "__init__.py") if self._is_package(folder) else folder)

    def _child(self, folder: str, name: str) -> Package | None:
        """The module of that name in a folder, chosen as Python would."""
        path = join(folder, name)
        if self._is_listed(path) and self._is_package(path):
            return self._package(path)
        # A file named on the command line may stand in a folder that walks leave out.
        is_unlisted = not self._is_listed(folder) and self._store.is_file(f"{path}.py")
        if is_unlisted or f"{path}.py" in self._named(f"{name}.py"):
            return Package(f"{path}.py")
        return Package(path) if self._is_listed(path) else None

    def _search(self, folder: str, name: str) -> list[Package]:
        holders = dict.fromkeys([*map(dirname, (*self._named(f"{name}.py"), *self._named(name))), folder])
        found = {holder: child for holder in holders if (child := self._child(holder, name))}
        if name in _PROVIDERS:
            found = {at: child for at, child in found.items() if self._is_package(join(at, name)) and self._is_root(at)}
        ranked = sorted(
            (rank, -len(commonpath([holder, folder])), -len(holder), child)
            for holder, child in found.items()
            if (rank := self._rank(holder, name, folder, is_unique=len(found) == 1))
        )
        whole_tree = [self._package("")] if name == self._store.root_name and self._is_package("") else []
        return [entry[-1] for entry in ranked] + whole_tree

    def _is_root(self, folder: str) -> bool:
        if not folder or folder.rpartition("/")[2] in _SOURCE_FOLDERS:
            return True
        return any(self._store.is_file(join(folder, marker)) for marker in _PROJECT_FILES)

    def _rank(self, holder: str, name: str, folder: str, is_unique: bool) -> int | None:
        """How likely `holder` is to be on the import path of a file in `folder`: 1 is best, None is not at all."""
        if self._is_package(holder) and not self._is_root(holder):
            # A script that is run directly sees its siblings even from inside a package, and often adds a folder above.
            return 4 if f"{folder}/".startswith(f"{holder}/") else None
        if not holder or f"{folder}/".startswith(f"{holder}/"):
            return 1
        if self._is_root(holder):
            return 2
        return 3 if is_unique or self._is_package(join(holder, name)) else None
