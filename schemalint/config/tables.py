"""Read a TOML file, and say what is wrong with its tables."""

import tomllib
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, cast, get_args

from schemalint.config.section import Section, key_of
from schemalint.errors import SchemalintError, unknown_name, unreadable_version

_Table = TypeVar("_Table", bound=Section)


def parse_toml(text: str, path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise SchemalintError("invalid TOML: values nest too deeply", path) from None
    except ValueError as error:
        raise SchemalintError(f"invalid TOML: {str(error).partition('; use ')[0]}", path) from None


def validated(model: type[_Table], table: object, path: str = "") -> _Table:
    """Its error says what is wrong in the words of the person who wrote the table."""
    from pydantic import ValidationError

    try:
        return cast("_Table", _validator(cast("type", model))(table))
    except ValidationError as error:
        raise SchemalintError("; ".join(_explain_one(one, model) for one in error.errors()), path) from None


@cache
def _validator(model: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(model).validate_python


def _explain_one(error: Any, model: type[Section]) -> str:
    *parents, key = error["loc"] or ("schemalint",)
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error["loc"]).lstrip(".")
    if error["type"] == "unexpected_keyword_argument":
        inside = f" (in `{place.rpartition('.')[0]}`)" if parents else ""
        return unknown_name("key", str(key), _keys_at(model, parents)) + inside
    if place == "version" and type(error["input"]) is int:
        return unreadable_version("version", error["input"])
    wording = {"tuple_type": "should be a list", "dataclass_type": "should be a table", "missing": "is required"}
    return f"`{place or key}` " + wording.get(
        error["type"], error["msg"].removeprefix("Input ").removeprefix("Value error, ")
    )


def _keys_at(model: type[Section], route: list[str | int]) -> dict[str, Any]:
    keys = _keys_of(model)
    for step in route:
        if step in keys:
            keys = _keys_of(keys[str(step)])
    return keys


def _keys_of(annotation: Any) -> dict[str, Any]:
    if is_dataclass(annotation):
        return {field.metadata.get("alias") or key_of(field.name): field.type for field in fields(annotation)}
    return next(filter(None, map(_keys_of, get_args(annotation))), {})
