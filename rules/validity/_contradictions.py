"""Keywords of one subschema that certainly rule each other out."""

import math
from collections.abc import Iterator

from schemalint.schema import Node
from schemalint.schema.keywords import JSON_TYPES
from schemalint.schema.pointer import Json
from schemalint.schema.values import json_type

# The cause, and the cure.
Contradiction = tuple[str, str]

_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}
_LOWER_BOUNDS = frozenset({"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"})
_INVOLVED = _LOWER_BOUNDS | {"enum", "const", "required", "allOf"}


def contradiction(node: Node) -> Contradiction | None:
    if _INVOLVED.isdisjoint(node.keywords):
        return None
    return next(_contradictions(node), None)


def _contradictions(node: Node) -> Iterator[Contradiction]:
    keywords, types = node.keywords, _declared_types(node)
    if "enum" in keywords or "const" in keywords:
        yield from _in_members(keywords, types)
    if "allOf" in keywords:
        stated = [
            own
            for part in (node, *node.under("allOf"))
            if (own := _declared_types(part)) and "$ref" not in part.keywords
        ]
        if stated and not set.intersection(*({*own, "integer"} if "number" in own else own for own in stated)):
            yield "its `allOf` asks for types that exclude each other", "use `anyOf` if any one of them will do"
    # A bound only limits values of its own type, so it proves nothing where another type is allowed.
    if len(types) != 1:
        return
    (only,) = types
    if not _LOWER_BOUNDS.isdisjoint(keywords):
        yield from _in_sizes(keywords, _SIZES[only]) if only in _SIZES else _in_range(keywords, only)
    if only == "object" and isinstance(keywords.get("required"), list):
        yield from _in_required(keywords)


def _declared_types(node: Node) -> set[str]:
    """Empty when the node does not say, or says it wrongly."""
    declared = node.keywords.get("type")
    names = {str(name).lower() for name in (declared if isinstance(declared, list) else [declared])}
    if not names or not names <= JSON_TYPES:
        return set()
    return names | {"null"} if node.keywords.get("nullable") is True else names


def _number(keywords: dict[str, Json], keyword: str) -> float | None:
    value = keywords.get(keyword)
    return value if type(value) is int or (type(value) is float and math.isfinite(value)) else None


def _has_type(value: Json, types: set[str]) -> bool:
    actual = json_type(value)
    return (
        actual in types
        or (actual == "integer" and "number" in types)
        or (actual == "number" and "integer" in types and value.is_integer())
    )


def _in_members(keywords: dict[str, Json], types: set[str]) -> Iterator[Contradiction]:
    listed: Json = keywords.get("enum")
    members: Json = [keywords["const"]] if "const" in keywords else listed
    if listed == []:
        yield "its `enum` is empty", "list at least one value"
    elif isinstance(listed, list) and members[0] not in listed:
        yield "its `const` is not in its `enum`", "keep one of the two keywords"
    # Gemini's OpenAPI dialect lists the members of a numeric enum as strings.
    is_typed = types and isinstance(members, list) and keywords.get("format") != "enum"
    if is_typed and not any(_has_type(member, types) for member in members):
        yield f"none of its listed values is of type {' or '.join(sorted(types))}", "correct the type or the values"


def _in_sizes(keywords: dict[str, Json], what: str) -> Iterator[Contradiction]:
    least, most = _number(keywords, f"min{what}"), _number(keywords, f"max{what}")
    if least is not None and most is not None and least > most:
        yield f"`min{what}` is {least} and `max{what}` is {most}", "swap or widen the bounds"
    items = keywords.get("items")
    if what == "Items" and least and keywords.get("uniqueItems") is True and "prefixItems" not in keywords:
        choices = items.get("enum") if isinstance(items, dict) and "$ref" not in items else None
        if isinstance(choices, list) and len(choices) < least:
            yield f"it needs {least} different items out of {len(choices)}", "lower `minItems`, or add members"


def _in_range(keywords: dict[str, Json], kind: str) -> Iterator[Contradiction]:
    if kind not in ("integer", "number"):
        return
    for low, is_above in _bounds(keywords, "minimum", "exclusiveMinimum"):
        for high, is_below in _bounds(keywords, "maximum", "exclusiveMaximum"):
            if kind == "integer":
                first = math.floor(low) + 1 if is_above else math.ceil(low)
                is_empty = first >= high if is_below else first > high
            else:
                is_empty = low >= high if is_above or is_below else low > high
            if is_empty:
                start, end = "above" if is_above else "at least", "below" if is_below else "at most"
                yield f"no {kind} is {start} {low} and {end} {high}", "swap or widen the bounds"


def _bounds(keywords: dict[str, Json], inclusive: str, exclusive: str) -> Iterator[tuple[float, bool]]:
    """Each bound, and whether it is exclusive. Draft 4 says that with a boolean."""
    if (bound := _number(keywords, inclusive)) is not None:
        yield bound, keywords.get(exclusive) is True
    if (bound := _number(keywords, exclusive)) is not None:
        yield bound, True


def _in_required(keywords: dict[str, Json]) -> Iterator[Contradiction]:
    required = dict.fromkeys(name for name in keywords["required"] if isinstance(name, str))
    properties = keywords.get("properties", {})
    is_closed = keywords.get("additionalProperties") is False and not keywords.get("patternProperties")
    for name in required if isinstance(properties, dict) else ():
        if name not in properties and is_closed:
            cause = f"`{name}` is required, but it is not among the `properties` and no other key is allowed"
            yield cause, f"declare `{name}`, or take it out of `required`"
        elif properties.get(name) is False:
            yield f"`{name}` is required, but its schema is `false`", f"take `{name}` out of `required`"
    if (most := _number(keywords, "maxProperties")) is not None and len(required) > most:
        yield f"it requires {len(required)} keys and `maxProperties` is {most}", "raise `maxProperties`"
