"""Which JSON Schema keywords hold subschemas, and which say nothing about validity, in drafts 4 to 2020-12."""

DEFINITIONS = frozenset({"$defs", "definitions"})
SCHEMA_MAPS = DEFINITIONS | {"properties", "patternProperties", "dependentSchemas", "dependencies"}
# `items` holds one schema or, before 2020-12, a list of them.
SCHEMA_LISTS = frozenset({"allOf", "anyOf", "oneOf", "prefixItems", "items"})
SINGLE_SCHEMAS = frozenset(
    {
        "additionalItems",
        "additionalProperties",
        "contains",
        "else",
        "if",
        "items",
        "not",
        "propertyNames",
        "then",
        "unevaluatedItems",
        "unevaluatedProperties",
    }
)
APPLICATORS = SCHEMA_MAPS | SCHEMA_LISTS | SINGLE_SCHEMAS

ANNOTATIONS = frozenset(
    {"$comment", "default", "deprecated", "description", "examples", "readOnly", "title", "writeOnly"}
)
# Holds the bookkeeping of a recorded version.
SNAPSHOT_KEY = "x-schemalint"
JSON_TYPES = frozenset({"array", "boolean", "integer", "null", "number", "object", "string"})
IDENTIFIERS = frozenset({"$anchor", "$dynamicAnchor", "$id", "$recursiveAnchor", "$schema", "$vocabulary", "id"})
ASSERTIONS = frozenset(
    {"$dynamicRef", "$recursiveRef", "$ref", "const", "enum", "type"}
    | {"exclusiveMaximum", "exclusiveMinimum", "maximum", "minimum", "multipleOf"}
    | {"contentEncoding", "contentMediaType", "contentSchema", "format", "maxLength", "minLength", "pattern"}
    | {"maxContains", "maxItems", "minContains", "minItems", "uniqueItems"}
    | {"dependentRequired", "maxProperties", "minProperties", "required"}
)
