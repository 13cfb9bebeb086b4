"""Questions about paths on disk."""

import os
from pathlib import Path


def relative_path(path: str | Path, start: Path) -> str:
    """A path as seen from a folder, with forward slashes. It begins with `..` where it lies outside."""
    return os.path.relpath(path, start).replace(os.sep, "/")


def nearest_with(start: Path, *names: str) -> Path | None:
    """The nearest folder, at or above `start`, that holds something with one of these names."""
    return next((folder for folder in (start, *start.parents) if any((folder / name).exists() for name in names)), None)
