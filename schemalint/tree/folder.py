"""A folder on disk as a tree."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from schemalint.errors import SchemalintError
from schemalint.tree.base import SOURCE_SUFFIXES, Tree, check_size, is_skipped_folder
from schemalint.tree.ignore import IgnoreRules


class FolderTree(Tree):
    """`extent` names the folders that belong to the project, where the root is only their common ancestor."""

    def __init__(self, root: Path, viewpoint: Path | None = None, extent: Sequence[str] = ()) -> None:
        super().__init__(root, viewpoint)
        self._extent = () if "" in extent else extent
        self._prefix = f"{root}/"
        self._walked: set[str] = set()
        self._tracked: Tree | None = None
        self._listings: dict[tuple[str, tuple[str, ...]], list[str]] = {}

    def files(self, folder: str = "", suffixes: tuple[str, ...] = SOURCE_SUFFIXES) -> list[str]:
        # A walk for one language is spared matching every data file against the ignore rules.
        if (folder, SOURCE_SUFFIXES) in self._listings and set(suffixes) < set(SOURCE_SUFFIXES):
            return [path for path in self._listings[folder, SOURCE_SUFFIXES] if path.lower().endswith(suffixes)]
        if (folder, suffixes) not in self._listings:
            starts = [self.root / part for part in ([folder] if folder else self._extent or [""])]
            found = {path for start in starts for path in self._walk(str(start), IgnoreRules.above(start), suffixes)}
            tracked = set(self._tracked.files(folder, suffixes)) if self._tracked else set()
            self._listings[folder, suffixes] = sorted({*found, *filter(self.is_file, tracked - found)})
        return self._listings[folder, suffixes]

    def with_tracked(self, tracked: Tree) -> "FolderTree":
        """As in git, no pattern ignores a file that is tracked."""
        tree = self.reread()
        tree._tracked = tracked
        return tree

    def folders(self) -> list[Path]:
        """Those that a listing of the whole tree goes through."""
        self.files()
        return sorted(map(Path, self._walked))

    def reread(self) -> "FolderTree":
        return FolderTree(self.root, self.viewpoint, self._extent)

    def _walk(self, start: str, inherited: IgnoreRules, suffixes: tuple[str, ...]) -> Iterator[str]:
        pending = [(start, inherited)]
        while pending:
            folder, rules = pending.pop()
            # A folder that this user may not open, such as a database's volume, holds none of their code.
            if folder != start and not os.access(folder, os.R_OK | os.X_OK):
                continue
            entries = {entry.name: entry for entry in self._scan(folder)}
            if "pyvenv.cfg" in entries and folder != start:
                continue
            self._walked.add(folder)
            if ".gitignore" in entries:
                rules = rules.with_file(Path(folder), ".gitignore")
            for name, entry in entries.items():
                # Links to folders are not followed: they loop, or lead to files that are listed already.
                if entry.is_dir(follow_symlinks=False):
                    if not is_skipped_folder(name) and not rules.ignores(entry.path + "/"):
                        pending.append((entry.path, rules))
                elif name.lower().endswith(suffixes) and _is_file(entry) and not rules.ignores(entry.path):
                    yield self._relative(entry.path)

    def _scan(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                return list(entries)
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise SchemalintError(f"cannot list the folder: {error.strerror}", self._relative(folder)) from None

    def _relative(self, path: str) -> str:
        return path[len(str(self.root)) :].replace(os.sep, "/").lstrip("/")

    def entries(self, folder: str) -> list[str]:
        return sorted(entry.name for entry in self._scan(self._prefix + folder))

    def is_file(self, path: str) -> bool:
        return stat.S_ISREG(self._mode(path))

    def is_folder(self, path: str) -> bool:
        return stat.S_ISDIR(self._mode(path))

    def _mode(self, path: str) -> int:
        try:
            return os.stat(self._prefix + path).st_mode  # noqa: PTH116 (pathlib triples the cost of a hot call)
        except (OSError, ValueError):
            return 0

    def read_bytes(self, path: str) -> bytes:
        return self._read(path, None)

    def read_start(self, path: str, size: int) -> bytes:
        return self._read(path, size)

    def _read(self, path: str, size: int | None) -> bytes:
        try:
            with open(self._prefix + path, "rb", buffering=0, opener=_open_at_once) as file:
                status = os.fstat(file.fileno())
                if not stat.S_ISREG(status.st_mode):
                    raise SchemalintError("this is a pipe or a device; save what it gives to a file", path)
                check_size(path, size or status.st_size)
                return file.read(size) if size else file.read()
        except OSError as error:
            raise SchemalintError(f"cannot read the file: {error.strerror}", path) from None
        except ValueError:
            raise SchemalintError("cannot read the file: no file can have this name", path) from None

    def holds(self, path: str) -> bool:
        return super().holds(path) and Path(os.path.realpath(self.root / path)).is_relative_to(self.root.resolve())


def _open_at_once(path: str, flags: int) -> int:
    """Opening a pipe would otherwise wait for a writer."""
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


def _is_file(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_file()
    except OSError:  # a link that loops
        return False
