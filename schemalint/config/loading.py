"""Find the config file and read it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from schemalint.cache import Cache, digest
from schemalint.config.model import Config
from schemalint.config.tables import parse_toml, validated
from schemalint.errors import SchemalintError
from schemalint.tree import FolderTree, Tree
from schemalint.tree.conflicts import refuse_conflict

OWN_FILE = "schemalint.toml"
PYPROJECT = "pyproject.toml"
_KIND = "configs"


def find_config(start: Path) -> Path | None:
    """The nearest config at or above a folder, within its repository."""
    for folder in (start, *start.parents):
        if (folder / OWN_FILE).is_file():
            return folder / OWN_FILE
        if (folder / PYPROJECT).is_file() and _table(folder / PYPROJECT) is not None:
            return folder / PYPROJECT
        if (folder / ".git").exists():
            break
    return None


def load_config(file: Path, cache: Cache | None = None) -> Config:
    return _config(_table(file) or {}, os.path.relpath(file), cache or Cache())


def config_in(tree: Tree, names: Sequence[str], cache: Cache) -> Config:
    """The settings in the first of these files that has any."""
    tables = (_table_in(tree, name) for name in names if tree.is_file(name))
    table = next((table for table in tables if table is not None), None)
    return Config() if table is None else _config(table, names[0], cache)


def _config(table: Any, path: str, cache: Cache) -> Config:
    """Loading Pydantic to validate it would take a hook a tenth of a second."""
    if not isinstance(config := cache.get(_KIND, key := digest(repr(table))), Config):
        cache.put(_KIND, key, config := validated(Config, table, path))
    return config


def _table(file: Path) -> Any:
    return _table_in(FolderTree(Path.cwd()), os.path.relpath(file))


def _table_in(tree: Tree, shown: str) -> Any:
    file, text = Path(shown), tree.read_text(shown)
    # Another tool's broken pyproject.toml is not ours to report.
    if file.name == PYPROJECT and "schemalint" not in text:
        return None
    refuse_conflict(text, shown)
    document = parse_toml(text, shown)
    tools = document.get("tool")
    if isinstance(tools, dict) and "schemalint" in tools:
        if file.name == OWN_FILE and (stray := sorted(document.keys() - {"tool"})):
            raise SchemalintError(f"`{stray[0]}` is outside `[tool.schemalint]`; keep all settings in one place", shown)
        return tools["schemalint"]
    return None if file.name == PYPROJECT else document
