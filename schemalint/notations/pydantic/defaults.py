"""Read what stands to the right of a field's annotation: `Field(...)`, `field(...)` or a plain default."""

import ast
import dataclasses
from collections.abc import Mapping
from typing import Any

from pydantic import Discriminator, Field
from pydantic_core import PydanticUndefined

from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.constants.evaluation import evaluate
from schemalint.notations.pydantic.tags import hide_pattern
from schemalint.notations.python.gaps import Gap, gap

_V1_KEYWORDS = {"regex": "pattern", "min_items": "min_length", "max_items": "max_length"}
_TEXT_KEYWORDS = frozenset({"default", "deprecated", "description", "example", "examples", "title"})
_IGNORED_KEYWORDS = frozenset(
    {"allow_mutation", "exclude", "exclude_if", "frozen", "include", "repr", "validate_default"}
    # SQLModel's, which describe the table.
    | {"foreign_key", "index", "nullable", "ondelete", "primary_key", "sa_column", "sa_column_args"}
    | {"sa_column_kwargs", "sa_type", "unique"}
)
# Calls that give a value, and certainly not a `Field`.
_VALUE_LIBRARIES = ("builtins.", "datetime.", "decimal.", "os.", "pathlib.", "time.", "uuid.")
_ATTRS_KEYWORDS = {"factory": "default_factory", **dict.fromkeys(("converter", "eq", "metadata", "order", "validator"))}
_OTHER_FIELDS: dict[str, Mapping[str, str | None]] = {
    "msgspec.field": {"name": "alias"},
    **dict.fromkeys(("attrs.field", "attr.field", "attr.ib"), _ATTRS_KEYWORDS),
}
_NOT_FIELDS = frozenset({"pydantic.PrivateAttr", "pydantic.Relationship"})


def no_op(value: Any = None, *_: Any) -> Any:
    """Takes the place of a function of the user's, of which Pydantic needs only to know that there is one."""
    return value


def is_field(default: Code | None) -> bool:
    return default is None or default.callee not in _NOT_FIELDS


def read_default(code: Code, gaps: list[Gap], implied: Any = PydanticUndefined) -> Any:
    """Anything that cannot be told is added to `gaps`. `implied` is the default of a `Field` that names none."""
    try:
        source = code.followed()
    except Unreadable:
        source = code
    if source.callee == "pydantic.Field":
        return read_field_call(source, gaps, implied)
    if source.callee in _OTHER_FIELDS:
        return read_field_call(source, gaps, implied, _OTHER_FIELDS[source.callee])
    if source.callee == "dataclasses.field":
        return _dataclass_field(source, gaps)
    try:
        return evaluate(code)
    except Unreadable as error:
        gaps.append(gap(code, error, "shape" if _may_be_field(source) else "text"))
        return Field(default_factory=no_op)


def _may_be_field(code: Code) -> bool:
    """Whether a computed default could be a `Field`, which can change the shape."""
    if not isinstance(code.node, ast.Call):
        return False
    is_instance = isinstance(code.at(code.node.func).symbol, ast.ClassDef)
    return not is_instance and not code.callee.startswith(_VALUE_LIBRARIES)


def _arguments(call: Code, gaps: list[Gap]) -> dict[str, Code]:
    written = {keyword.arg: call.at(keyword.value) for keyword in call.node.keywords if keyword.arg}
    try:
        written = call.named()
    except Unreadable as error:
        gaps.append(gap(call, error))
    return {"default": call.at(call.node.args[0]), **written} if call.node.args else written


def _evaluated(arguments: dict[str, Code], gaps: list[Gap]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, code in arguments.items():
        try:
            values[name] = _argument(name, code)
        except Unreadable as error:
            gaps.append(gap(code, error, "text" if name in _TEXT_KEYWORDS else "shape"))
            if name == "default":
                values["default_factory"] = no_op
    return values


def _argument(name: str, code: Code) -> Any:
    if name == "default_factory":
        return None if isinstance(code.node, ast.Constant) else no_op
    if name == "discriminator" and code.callee == "pydantic.Discriminator":
        return read_discriminator(code)
    return evaluate(code)


def read_discriminator(call: Code) -> Discriminator:
    try:
        return Discriminator(evaluate(call.at(call.node.args[0])))
    except (Unreadable, IndexError):
        return Discriminator(no_op)


def constraints(values: dict[str, Any]) -> dict[str, Any]:
    """Keyword arguments in Pydantic 2's spelling, fit to be passed to it."""
    values = {_V1_KEYWORDS.get(name, name): value for name, value in values.items()}
    if isinstance(values.get("pattern"), str):
        values["pattern"] = hide_pattern(values["pattern"])
    return values


def read_field_call(
    call: Code, gaps: list[Gap], implied: Any = PydanticUndefined, renamed: Mapping[str, str | None] = {}
) -> Any:
    """`renamed` gives Pydantic's name for another library's keyword, or None for one that the schema does not show."""
    given = ((renamed.get(name, name), code) for name, code in _arguments(call, gaps).items())
    arguments = {name: code for name, code in given if name and name not in _IGNORED_KEYWORDS}
    values = constraints(_evaluated(arguments, gaps))
    if implied is not PydanticUndefined and "default_factory" not in values:
        values.setdefault("default", implied)
    extra = {}
    if values.pop("unique_items", False):
        extra["uniqueItems"] = True
    if values.pop("const", False) and "default" in values:
        extra["const"] = values["default"]
    try:
        if extra:
            values["json_schema_extra"] = extra | (values.get("json_schema_extra") or {})
        return Field(**values)
    except (TypeError, ValueError) as error:
        gaps.append(gap(call, f"Pydantic refuses this `Field`: {error}"))
        return Field()


def _dataclass_field(call: Code, gaps: list[Gap]) -> Any:
    shown = ("default", "default_factory", "init", "kw_only", "metadata")
    values = _evaluated({name: code for name, code in _arguments(call, gaps).items() if name in shown}, gaps)
    try:
        return dataclasses.field(**{**values, "metadata": constraints(dict(values.get("metadata") or {}))})
    except (TypeError, ValueError) as error:
        gaps.append(gap(call, f"Python refuses this `field`: {error}"))
        return dataclasses.field()
