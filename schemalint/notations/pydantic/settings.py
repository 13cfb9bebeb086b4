"""Read a model's config, in any of its spellings, as far as it bears on the schema."""

from typing import Any

from pydantic import AliasGenerator

from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.constants.evaluation import evaluate
from schemalint.notations.pydantic.blueprint import Blueprint
from schemalint.notations.pydantic.known import ALIAS_GENERATORS
from schemalint.notations.python.gaps import gap

_V1_NAMES = {
    "schema_extra": "json_schema_extra",
    "min_anystr_length": "str_min_length",
    "max_anystr_length": "str_max_length",
}
_TEXT_SETTINGS = frozenset({"field_title_generator", "model_title_generator", "title"})
_SETTINGS = _TEXT_SETTINGS | {
    *_V1_NAMES.values(),
    *("alias_generator", "extra", "json_schema_mode_override", "ser_json_bytes", "ser_json_timedelta"),
    *("use_attribute_docstrings", "val_json_bytes", "validate_by_alias", "validate_by_name", "serialize_by_alias"),
    # What these do is never a constant, so they only ever mark the class.
    *("fields", "metaclass", "schema_generator"),
}
_EXAMPLE_KEYS = frozenset({"description", "example", "examples", "title"})


def read_config(blueprint: Blueprint, config: Code) -> None:
    """From a `ConfigDict(...)` or a dict."""
    try:
        entries = config.mapping().named()
    except Unreadable as error:
        blueprint.gaps.append(gap(config, f"its config cannot be told: {error}"))
        return
    for name, value in entries.items():
        read_setting(blueprint, name, value)


def read_setting(blueprint: Blueprint, name: str, code: Code) -> None:
    name = _V1_NAMES.get(name, name)
    if name not in _SETTINGS or code.library_name == "abc.ABCMeta":
        return
    try:
        blueprint.config[name] = _value(name, code)
    except Unreadable as error:
        blueprint.config.pop(name, None)
        is_text = name in _TEXT_SETTINGS or (name == "json_schema_extra" and _is_only_text(code))
        blueprint.gaps.append(gap(code, f"its `{name}` cannot be told: {error}", "text" if is_text else "shape"))


def _is_only_text(extra: Code) -> bool:
    try:
        return extra.mapping().entries().keys() <= _EXAMPLE_KEYS
    except Unreadable:
        return False


def _value(name: str, code: Code) -> Any:
    if name == "extra" and code.library_name in ("pydantic.allow", "pydantic.forbid", "pydantic.ignore"):
        return code.library_name.removeprefix("pydantic.")
    if name == "alias_generator":
        return _alias_generator(code.followed())
    if name == "fields":
        raise Unreadable("it is a setting of Pydantic 1")
    return evaluate(code)


def _alias_generator(code: Code) -> Any:
    if code.callee == "pydantic.AliasGenerator" and not code.node.args:
        entries = {name: value for name, value in code.named().items() if name.endswith("alias")}
        return AliasGenerator(**{name: _alias_generator(value) for name, value in entries.items()})
    return ALIAS_GENERATORS.get(code.library_name) or evaluate(code)
