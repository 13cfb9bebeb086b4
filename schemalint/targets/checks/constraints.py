"""Which keywords really narrow the values at a node. To ignore any other costs nothing."""

from schemalint.schema import Node
from schemalint.schema.keywords import APPLICATORS, DEFINITIONS
from schemalint.targets.checks.survey import declared_types

_BY_TYPE = {
    ("string",): "format maxLength minLength pattern",
    ("integer", "number"): "exclusiveMaximum exclusiveMinimum maximum minimum multipleOf",
    ("array",): "additionalItems contains items maxContains maxItems minContains minItems prefixItems uniqueItems",
    ("object",): "additionalProperties dependencies dependentRequired maxProperties minProperties propertyNames",
}
APPLIES_TO = {keyword: types for types, keywords in _BY_TYPE.items() for keyword in keywords.split()}
CONSTRAINTS = frozenset(
    {*APPLIES_TO, *(APPLICATORS - DEFINITIONS), "$dynamicRef", "$ref", "const", "enum", "nullable", "required", "type"}
)
_NO_OPS = {
    **dict.fromkeys(("minItems", "minLength", "minProperties"), (0,)),
    **dict.fromkeys(("exclusiveMaximum", "exclusiveMinimum", "nullable", "uniqueItems"), (False,)),
    **dict.fromkeys(("additionalItems", "additionalProperties", "items", "propertyNames"), (True, {})),
    "pattern": ("", ".*"),
}
_STANDARD_FORMATS = frozenset(
    {"date", "date-time", "duration", "time", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6"}
    | {"iri", "iri-reference", "uri", "uri-reference", "uri-template", "uuid"}
    | {"json-pointer", "regex", "relative-json-pointer"}
)


def constrains(node: Node, keyword: str) -> bool:
    value, types = node.keywords.get(keyword), declared_types(node)
    if keyword not in CONSTRAINTS or (types and set(types).isdisjoint(APPLIES_TO.get(keyword, types))):
        return False
    if keyword == "format":
        return isinstance(value, str) and value in _STANDARD_FORMATS
    if keyword == "const":
        return node.keywords.get("enum") != [value]
    if keyword == "propertyNames" and value == {"type": "string"}:
        return False
    return not any(value == no_op and type(value) is type(no_op) for no_op in _NO_OPS.get(keyword, ()))
