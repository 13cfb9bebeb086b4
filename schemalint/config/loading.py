"""Find the config file and read it."""

import os
import tomllib
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from schemalint.config.model import Config
from schemalint.errors import SchemalintError, unknown_name
from schemalint.tree import FolderTree

OWN_FILE = "schemalint.toml"
PYPROJECT = "pyproject.toml"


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


def load_config(file: Path) -> Config:
    try:
        return Config.model_validate(_table(file) or {})
    except ValidationError as error:
        raise SchemalintError(explain(error, Config), os.path.relpath(file)) from None


def _table(file: Path) -> Any:
    shown = os.path.relpath(file)
    text = FolderTree(Path.cwd()).read_text(shown)
    # Another tool's broken pyproject.toml is not ours to report.
    if file.name == PYPROJECT and "schemalint" not in text:
        return None
    document = parse_toml(text, shown)
    tools = document.get("tool")
    if isinstance(tools, dict) and "schemalint" in tools:
        if file.name == OWN_FILE and (stray := sorted(document.keys() - {"tool"})):
            raise SchemalintError(f"`{stray[0]}` is outside `[tool.schemalint]`; keep all settings in one place", shown)
        return tools["schemalint"]
    return None if file.name == PYPROJECT else document


def parse_toml(text: str, path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise SchemalintError("invalid TOML: values nest too deeply", path) from None
    except ValueError as error:
        raise SchemalintError(f"invalid TOML: {str(error).partition('; use ')[0]}", path) from None


def explain(error: ValidationError, model: type[BaseModel]) -> str:
    """What is wrong with a TOML table, in the words of the person who wrote it."""
    return "; ".join(_explain_one(one, model) for one in error.errors())


def _explain_one(error: Any, model: type[BaseModel]) -> str:
    *parents, key = error["loc"] or ("schemalint",)
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error["loc"]).lstrip(".")
    if error["type"] == "extra_forbidden":
        inside = f" (in `{place.rpartition('.')[0]}`)" if parents else ""
        return unknown_name("key", str(key), _keys_at(model, parents)) + inside
    if place == "version" and type(error["input"]) is int:
        return f"version {error['input']!r} is not one that this release reads; upgrade schemalint"
    wording = {"tuple_type": "should be a list", "model_type": "should be a table", "missing": "is required"}
    return f"`{place or key}` " + wording.get(
        error["type"], error["msg"].removeprefix("Input ").removeprefix("Value error, ")
    )


def _keys_at(model: type[BaseModel], route: list[str | int]) -> dict[str, Any]:
    keys = _keys_of(model)
    for step in route:
        if step in keys:
            keys = _keys_of(keys[str(step)])
    return keys


def _keys_of(annotation: Any) -> dict[str, Any]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return {field.alias or name: field.annotation for name, field in annotation.model_fields.items()}
    return next(filter(None, map(_keys_of, get_args(annotation))), {})
