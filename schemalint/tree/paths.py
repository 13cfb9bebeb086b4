"""Questions about paths on disk."""

import os
from collections.abc import Iterator
from pathlib import Path


def relative_path(path: str | Path, start: Path) -> str:
    """A path as seen from a folder, with forward slashes. It begins with `..` where it lies outside."""
    return os.path.relpath(path, start).replace(os.sep, "/")


def nearest_with(start: Path, *names: str) -> Path | None:
    """The nearest folder, at or above `start`, that holds something with one of these names."""
    return next((folder for folder in (start, *start.parents) if any((folder / name).exists() for name in names)), None)


def folders_above(path: str) -> Iterator[str]:
    """The folders that hold a path of a tree, from the nearest to the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path
