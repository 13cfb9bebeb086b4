"""Guess, from the layout of the files alone, where an absolute import may lead."""

import sys
from collections import defaultdict
from dataclasses import dataclass
from posixpath import commonpath

from schemalint.tree import Tree

_NEVER_LOCAL = sys.stdlib_module_names | {"annotated_types", "pydantic", "pydantic_core", "typing_extensions"}
# Projects name their adapters after these, so only a real top-level package can stand for one.
_LIBRARIES = frozenset(
    {"anthropic", "cohere", "google", "groq", "instructor", "langchain", "litellm", "mistralai", "ollama", "openai"}
)
_SOURCE_FOLDERS = frozenset({"src", "lib", "python"})
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt")


@dataclass(frozen=True, order=True, slots=True)
class Package:
    """A module of the project: its file or, for a namespace package, its folder."""

    path: str


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def _inside(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


class ImportRoots:
    def __init__(self, tree: Tree, paths: list[str]) -> None:
        self._tree = tree
        self._files = frozenset(paths)
        self._folders = {""}
        # The name of each module or folder, to the folders that hold one.
        self._holders: defaultdict[str, list[str]] = defaultdict(list)
        self._candidates: dict[tuple[str, str], list[Package]] = {}
        for path in paths:
            folder, _, name = path.rpartition("/")
            self._holders[name[:-3]].append(folder)
            while folder not in self._folders:
                self._folders.add(folder)
                folder, _, name = folder.rpartition("/")
                self._holders[name].append(folder)

    def is_package(self, folder: str) -> bool:
        return _inside(folder, "__init__.py") in self._files

    def package(self, folder: str) -> Package:
        return Package(_inside(folder, "__init__.py") if self.is_package(folder) else folder)

    def child(self, folder: str, name: str) -> Package | None:
        """The module of that name in a folder, chosen as Python would."""
        path = _inside(folder, name)
        if not self.is_package(path) and self._has_file(folder, f"{path}.py"):
            return Package(f"{path}.py")
        return self.package(path) if path in self._folders else None

    def _has_file(self, folder: str, path: str) -> bool:
        # A file named on the command line may stand in a folder that walks leave out.
        return path in self._files or (folder not in self._folders and self._tree.is_file(path))

    def module_name(self, path: str) -> str:
        """The dotted name by which a file is most likely imported."""
        root = parent(path)
        while root and self.is_package(root):
            root = parent(root)
        return path[len(root) : -3].strip("/").removesuffix("/__init__").replace("/", ".")

    def candidates(self, importer: str, name: str) -> list[Package]:
        """What `import name` may mean in a file, likeliest first."""
        key = parent(importer), name
        if key not in self._candidates:
            self._candidates[key] = [] if name in _NEVER_LOCAL else self._search(*key)
        return [found for found in self._candidates[key] if found.path != importer or importer.endswith("__init__.py")]

    def _search(self, folder: str, name: str) -> list[Package]:
        holders = dict.fromkeys([*self._holders.get(name, ()), folder])
        found = {holder: child for holder in holders if (child := self.child(holder, name))}
        if name in _LIBRARIES:
            found = {holder: child for holder, child in found.items() if self._is_top_package(holder, name)}
        ranked = sorted(
            (rank, -len(commonpath([holder, folder])), -len(holder), child)
            for holder, child in found.items()
            if (rank := self._rank(holder, name, folder, is_unique=len(found) == 1))
        )
        whole_tree = [self.package("")] if name == self._tree.root.name and self.is_package("") else []
        return [entry[-1] for entry in ranked] + whole_tree

    def _is_top_package(self, holder: str, name: str) -> bool:
        return self.is_package(_inside(holder, name)) and self._is_source_root(holder)

    def _is_source_root(self, folder: str) -> bool:
        if not folder or folder.rpartition("/")[2] in _SOURCE_FOLDERS:
            return True
        return any(self._tree.is_file(_inside(folder, marker)) for marker in _PROJECT_FILES)

    def _rank(self, holder: str, name: str, folder: str, is_unique: bool) -> int | None:
        """How likely `holder` is to be on the import path of a file in `folder`: 1 is best, None is not at all."""
        is_above = not holder or f"{folder}/".startswith(f"{holder}/")
        if self.is_package(holder) and not self._is_source_root(holder):
            # A script that is run directly sees its siblings even from inside a package.
            return 4 if holder == folder else None
        if is_above:
            return 1
        if self._is_source_root(holder):
            return 2
        return 3 if is_unique or self.is_package(_inside(holder, name)) else None
