"""A folder on disk as a tree."""

import errno
import os
import stat
import time
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

from schemalint.errors import SchemalintError
from schemalint.limits import MAX_FILE_BYTES
from schemalint.tree.base import SOURCE_SUFFIXES, Tree, check_size, is_skipped_folder
from schemalint.tree.ignore import IgnoreRules

# Some file systems count time so coarsely that a second edit this soon leaves a file's times as they were.
_UNSETTLED_NS = 2 * 10**9
# Opening a pipe would otherwise wait for a writer.
_AT_ONCE = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
# A name in lower case, its entry, and the rules that bear on its folder.
_Found = tuple[str, os.DirEntry[str], IgnoreRules]


class FolderTree(Tree):
    """`extent` names the folders that belong to the project, where the root is only their common ancestor."""

    def __init__(self, root: Path, viewpoint: Path | None = None, extent: Sequence[str] = ()) -> None:
        super().__init__(root, viewpoint)
        self._extent = () if "" in extent else extent
        self._prefix = f"{root}/"
        self._walked: set[str] = set()
        self._tracked: Tree | None = None
        # By the folder that was walked, and by what follows the last dot of a name.
        self._found: dict[str, dict[str, list[_Found]]] = {}
        self._endings: dict[tuple[str, str], list[str]] = {}
        self._listings: dict[tuple[str, tuple[str, ...]], list[str]] = {}
        self._settled_before = time.time_ns() - _UNSETTLED_NS
        self._stamps: dict[str, Hashable] = {}
        self._held: dict[str, bool] = {}
        self._is_torn = False

    def files(self, folder: str = "", suffixes: tuple[str, ...] = SOURCE_SUFFIXES) -> list[str]:
        if (folder, suffixes) not in self._listings:
            found = {path for suffix in suffixes for path in self._ending_with(folder, suffix)}
            tracked = set(self._tracked.files(folder, suffixes)) if self._tracked else set()
            self._listings[folder, suffixes] = sorted({*found, *filter(self.is_file, tracked - found)})
        return self._listings[folder, suffixes]

    def _ending_with(self, folder: str, suffix: str) -> list[str]:
        """One walk serves every ending, and only the files that are asked for are matched against the ignore rules."""
        if folder not in self._found:
            found = self._found[folder] = defaultdict(list)
            for start in [self.root / part for part in ([folder] if folder else self._extent or [""])]:
                for one in self._walk(str(start), IgnoreRules.above(start)):
                    found[one[0].rpartition(".")[2]].append(one)
        if (folder, suffix) not in self._endings:
            groups = self._found[folder]
            candidates = groups[suffix.rpartition(".")[2]] if "." in suffix else chain(*groups.values())
            self._endings[folder, suffix] = [
                self._relative(entry.path)
                for name, entry, rules in candidates
                if name.endswith(suffix) and _is_file(entry) and not rules.ignores(entry.path)
            ]
        return self._endings[folder, suffix]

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

    def _walk(self, start: str, inherited: IgnoreRules) -> Iterator[_Found]:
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
            near = rules.bearing_on(folder, entries)
            for name, entry in entries.items():
                # Links to folders are not followed: they loop, or lead to files that are listed already.
                if entry.is_dir(follow_symlinks=False):
                    if not is_skipped_folder(name) and not near.ignores(entry.path + "/"):
                        pending.append((entry.path, rules))
                else:
                    yield name.lower(), entry, near

    def _scan(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                return list(entries)
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise SchemalintError(f"cannot list the folder: {error.strerror}", self._relative(folder)) from None

    def _relative(self, path: str) -> str:
        return path[len(self._prefix) - 1 :].replace(os.sep, "/").lstrip("/")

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

    def stamp(self, path: str) -> Hashable:
        if path not in self._stamps:
            try:
                self._stamps[path] = self._stamp_of(os.stat(self._prefix + path))  # noqa: PTH116
            except (OSError, ValueError):
                self._stamps[path] = None
        return self._stamps[path]

    def _stamp_of(self, status: os.stat_result) -> Hashable:
        times = status.st_mtime_ns, status.st_ctime_ns
        return (*times, status.st_size, status.st_ino) if max(times) < self._settled_before else None

    @property
    def is_torn(self) -> bool:
        return self._is_torn

    def read_bytes(self, path: str) -> bytes:
        return self._read(path, None)

    def read_start(self, path: str, size: int) -> bytes:
        return self._read(path, size)

    def _read(self, path: str, size: int | None) -> bytes:
        try:
            # A file object would double the calls to the system.
            descriptor = os.open(self._prefix + path, _AT_ONCE)
            try:
                return self._read_open(descriptor, path, size)
            finally:
                os.close(descriptor)
        except OSError as error:
            raise SchemalintError(f"cannot read the file: {error.strerror}", path) from None
        except ValueError:
            raise SchemalintError("cannot read the file: no file can have this name", path) from None

    def _read_open(self, descriptor: int, path: str, size: int | None) -> bytes:
        status = os.fstat(descriptor)
        if stat.S_ISDIR(status.st_mode):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if not stat.S_ISREG(status.st_mode):
            raise SchemalintError("this is a pipe or a device; save what it gives to a file", path)
        check_size(path, size or status.st_size)
        stamp = self._stamp_of(status)
        self._is_torn |= self._stamps.setdefault(path, stamp) != stamp
        data = os.read(descriptor, size or status.st_size + 1)
        # Some file systems give a wrong size, or less than is asked for.
        is_whole = size or len(data) == status.st_size
        return data if is_whole else data + b"".join(iter(partial(os.read, descriptor, MAX_FILE_BYTES), b""))

    def holds(self, path: str) -> bool:
        if not super().holds(path):
            return False
        # Most paths are no links, and share their folder with others.
        may_leave = path.endswith("..") or "\\" in path or os.path.islink(self._prefix + path)  # noqa: PTH114
        subject = path if may_leave else path.rpartition("/")[0]
        if subject not in self._held:
            self._held[subject] = Path(os.path.realpath(self._prefix + subject)).is_relative_to(self._real_root)
        return self._held[subject]

    @cached_property
    def _real_root(self) -> Path:
        return self.root.resolve()


def _is_file(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_file()
    except OSError:  # a link that loops
        return False
