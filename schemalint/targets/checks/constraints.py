"""Which keywords really narrow the values at a node. To ignore any other costs nothing."""

from collections.abc import Collection

from schemalint.schema import Node
from schemalint.schema.keywords import APPLICATORS, DEFINITIONS, SAFE_INTEGER, STANDARD_FORMATS
from schemalint.schema.values import are_equal
from schemalint.targets.checks.survey import declared_types

APPLIES_TO: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("format", "maxLength", "minLength", "pattern"), ("string",)),
    **dict.fromkeys(
        ("exclusiveMaximum", "exclusiveMinimum", "maximum", "minimum", "multipleOf"), ("integer", "number")
    ),
    **dict.fromkeys(("additionalItems", "items", "maxItems", "minItems", "prefixItems", "uniqueItems"), ("array",)),
    **dict.fromkeys(("contains", "maxContains", "minContains"), ("array",)),
    **dict.fromkeys(("additionalProperties", "patternProperties", "properties", "propertyNames"), ("object",)),
    **dict.fromkeys(("dependencies", "dependentRequired", "maxProperties", "minProperties", "required"), ("object",)),
}
CONSTRAINTS = frozenset(
    {*APPLIES_TO, *(APPLICATORS - DEFINITIONS), "$dynamicRef", "$ref", "const", "enum", "nullable", "type"}
)
_NO_OPS: dict[str, tuple[object, ...]] = {
    **dict.fromkeys(("minItems", "minLength", "minProperties"), (0,)),
    **dict.fromkeys(("exclusiveMaximum", "exclusiveMinimum", "nullable", "uniqueItems"), (False,)),
    **dict.fromkeys(("additionalItems", "additionalProperties", "items", "propertyNames"), (True, {})),
    "pattern": ("", ".*"),
}


def is_for_other_types(keyword: str, types: Collection[str]) -> bool:
    return bool(types) and set(types).isdisjoint(APPLIES_TO.get(keyword, types))


def constrains(node: Node, keyword: str) -> bool:
    value, types = node.keywords.get(keyword), declared_types(node)
    if keyword not in CONSTRAINTS or is_for_other_types(keyword, types):
        return False
    if keyword == "format":
        return isinstance(value, str) and value in STANDARD_FORMATS
    if _is_generated(node, keyword):
        return False
    if keyword == "const":
        return not are_equal(node.keywords.get("enum"), [value])
    if keyword == "propertyNames" and value == {"type": "string"}:
        return False
    return not any(are_equal(value, no_op) for no_op in _NO_OPS.get(keyword, ()))


def _is_generated(node: Node, keyword: str) -> bool:
    """Bounds that nobody wrote: Pydantic's on the length of a URL, and Zod's on a safe integer."""
    value = node.keywords.get(keyword)
    if node.keywords.get("format") == "uri":
        return (keyword, value) in (("minLength", 1), ("maxLength", 2083))
    return (keyword, value) in (("minimum", -SAFE_INTEGER), ("maximum", SAFE_INTEGER))
