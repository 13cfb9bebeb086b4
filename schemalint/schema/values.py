"""The type of a JSON value, and when two values are equal."""

import json

from schemalint.schema.pointer import Json

_TYPE_OF = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}


def json_type(value: Json) -> str:
    return _TYPE_OF.get(type(value), "null")


def value_key(value: Json) -> str:
    """The same text for exactly the values that JSON Schema calls equal: at any depth, 1 is 1.0 and is not true."""
    return json.dumps(_with_integers(value), sort_keys=True)


def _with_integers(value: Json) -> Json:
    if isinstance(value, list):
        return list(map(_with_integers, value))
    if isinstance(value, dict):
        return dict(zip(value, map(_with_integers, value.values()), strict=True))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def are_equal(first: Json, second: Json) -> bool:
    # Python's own test is quicker, and errs only in taking a boolean for a number.
    return first == second and value_key(first) == value_key(second)
