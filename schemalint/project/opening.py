"""From paths on the command line to a project and paths within it."""

import os
from collections.abc import Sequence
from pathlib import Path

from schemalint.cache import Cache, default_folder
from schemalint.config.loading import find_config, load_config
from schemalint.project.project import Project
from schemalint.tree import FolderTree
from schemalint.tree.paths import nearest_with, relative_path

_PACKAGE_MARKERS = ("pyproject.toml", "setup.py", "package.json")


def open_project(
    paths: Sequence[str | os.PathLike[str]] = (),
    *,
    config_file: Path | None = None,
    use_cache: bool = True,
    start: Path | None = None,
    compares: bool = True,
    here: Path | None = None,
) -> tuple[Project, list[str]]:
    """The project that holds the paths (or schema ids), and those made relative to its root.

    With no paths, the current folder is meant. The root is the folder of the nearest config above the paths (or above
    `start`), or else the top of the git repository, or of the package, or the current folder (or `here`).
    """
    here = here or Path.cwd()
    named = [os.fspath(path).partition("::") for path in paths or (".",)]
    # A hook may name thousands of files, and pathlib takes five times as long over each.
    absolute = [os.path.abspath(path) for path, _, _ in named]  # noqa: PTH100
    # A named config says which project is meant, wherever the search for one would have started.
    common = Path(os.path.commonpath([*absolute, *([start] if start and not config_file else [])]))
    while not os.path.isdir(common):  # noqa: PTH112 (pathlib raises on a name that is too long)
        common = common.parent
    config_file = Path(os.path.normpath(here / config_file)) if config_file else find_config(common)
    root = config_file.parent if config_file else _root_without_config(common, here)
    if not common.is_relative_to(root):
        root = _root_without_config(common, here)
    cache = Cache(default_folder() if use_cache else None)
    config = load_config(config_file, cache) if config_file else None
    config_path = relative_path(config_file, root) if config_file else ""
    depth = len(_steps(str(root)))
    inside = ["/".join(_steps(path)[depth:]) for path in absolute]
    # Paths from unrelated places may have nothing in common but `/`, which must not be walked.
    is_project = root == here or config_file or any((root / marker).exists() for marker in (".git", *_PACKAGE_MARKERS))
    extent = () if is_project else {path if (root / path).is_dir() else path.rpartition("/")[0] for path in inside}
    tree = FolderTree(root, here, sorted(extent))
    project = Project(tree, config, cache, config_path, compares)
    return project, [path + separator + name for path, (_, separator, name) in zip(inside, named, strict=True)]


def _steps(path: str) -> list[str]:
    return [step for step in path.split(os.sep) if step]  # noqa: PTH206


def _root_without_config(start: Path, here: Path) -> Path:
    marked = nearest_with(start, ".git") or nearest_with(start, *_PACKAGE_MARKERS)
    return marked or (here if start.is_relative_to(here) else start)
