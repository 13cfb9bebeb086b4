"""Whether the value of a keyword has the form that gives it a meaning."""

import math
from collections.abc import Callable

from schemalint.schema.keywords import JSON_TYPES
from schemalint.schema.pointer import Json


def _is_number(value: Json) -> bool:
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, int) and not isinstance(value, bool)


def _is_count(value: Json) -> bool:
    return _is_number(value) and value >= 0 and value == int(value)


def _is_names(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def _is_type(value: Json) -> bool:
    names = [value] if isinstance(value, str) else value
    return _is_names(names) and JSON_TYPES.issuperset(names)


def _is_a(python_type: type) -> Callable[[Json], bool]:
    return lambda value: isinstance(value, python_type)


_FORMS: dict[str, Callable[[Json], bool]] = {
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), _is_number),
    **{f"{end}{what}": _is_count for end in ("min", "max") for what in ("Length", "Items", "Properties", "Contains")},
    **dict.fromkeys(("allOf", "anyOf", "oneOf", "prefixItems", "enum"), _is_a(list)),
    **dict.fromkeys(("properties", "patternProperties", "dependentSchemas"), _is_a(dict)),
    "dependentRequired": lambda value: isinstance(value, dict) and all(map(_is_names, value.values())),
    "multipleOf": lambda value: _is_number(value) and value > 0,
    "pattern": _is_a(str),
    "required": _is_names,
    "type": _is_type,
    "uniqueItems": _is_a(bool),
}


def malformed(keywords: dict[str, Json]) -> list[str]:
    return [keyword for keyword, value in keywords.items() if keyword in _FORMS and not _FORMS[keyword](value)]


def wellformed(keywords: dict[str, Json]) -> dict[str, Json]:
    broken = malformed(keywords)
    return {keyword: value for keyword, value in keywords.items() if keyword not in broken} if broken else keywords
