"""Files held in memory, alone or laid over another tree: how a fix is tried before it is written."""

from collections.abc import Hashable, Mapping
from pathlib import Path

from schemalint.errors import SchemalintError
from schemalint.tree.base import SOURCE_SUFFIXES, Tree
from schemalint.tree.encoding import encode_like
from schemalint.tree.notebooks import CELL_HEADING, is_notebook


class MemoryTree(Tree):
    def __init__(self, texts: Mapping[str, str], under: Tree | None = None) -> None:
        super().__init__(under.root if under else Path.cwd(), under.viewpoint if under else None)
        self._own = dict(texts)
        self._under = under

    def _inside(self, folder: str) -> list[str]:
        return [path for path in self._own if not folder or path.startswith(folder + "/")]

    def files(self, folder: str = "", suffixes: tuple[str, ...] = SOURCE_SUFFIXES) -> list[str]:
        own = {path for path in self._inside(folder) if path.lower().endswith(suffixes)}
        return sorted(own.union(self._under.files(folder, suffixes) if self._under else ()))

    def reread(self) -> "MemoryTree":
        return MemoryTree(self._own, self._under.reread() if self._under else None)

    def entries(self, folder: str) -> list[str]:
        own = {path[len(folder) :].lstrip("/").partition("/")[0] for path in self._inside(folder)}
        return sorted(own.union(self._under.entries(folder) if self._under else ()))

    def is_file(self, path: str) -> bool:
        return path in self._own or bool(self._under and self._under.is_file(path))

    def is_folder(self, path: str) -> bool:
        return not path or bool(self._inside(path) or (self._under and self._under.is_folder(path)))

    def read_bytes(self, path: str) -> bytes:
        if path in self._own and self._under and self._is_notebook_code(path):
            return encode_like(self._under.read_bytes(path), self._own[path], path)
        if path in self._own:
            return self._own[path].encode()
        if self._under:
            return self._under.read_bytes(path)
        raise SchemalintError("cannot read the file: it does not exist", path)

    def read_text(self, path: str) -> str:
        if path in self._own and (not is_notebook(path) or self._is_notebook_code(path)):
            return self._own[path]
        return self._under.read_text(path) if self._under and path not in self._own else super().read_text(path)

    def stamp(self, path: str) -> Hashable:
        return self._under.stamp(path) if self._under and path not in self._own else None

    @property
    def is_torn(self) -> bool:
        return bool(self._under and self._under.is_torn)

    def digest_of(self, path: str) -> str:
        return self._under.digest_of(path) if self._under and path not in self._own else super().digest_of(path)

    def _is_notebook_code(self, path: str) -> bool:
        """A fix gives a notebook's code, and an editor its JSON."""
        return is_notebook(path) and CELL_HEADING.match(self._own[path]) is not None

    def holds(self, path: str) -> bool:
        return self._under.holds(path) if self._under else super().holds(path)
