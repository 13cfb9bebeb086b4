"""How to do without a keyword, where a profile's fact gives no advice of its own."""

_CHECK_LATER = "Remove it, state the rule in the description, and check it after parsing."
_USE_ENTRIES = "For a map, use a list of objects with a key and a value."
_USE_BRANCHES = "Write each case as a branch of `anyOf`, or check the rule after parsing."
_BY_KEYWORDS = {
    "additionalProperties": f"Set it to `false`. {_USE_ENTRIES}",
    "patternProperties propertyNames": f"Remove it. {_USE_ENTRIES}",
    "allOf": "Merge the branches into one schema.",
    "anyOf": "Put the union under a property of an object, with at least one branch.",
    "oneOf": "Use `anyOf`, with a tag in each branch to tell them apart.",
    "if then else dependencies dependentRequired dependentSchemas": _USE_BRANCHES,
    "const": "Use an `enum` with one value.",
    "enum": "List at least one value, and only strings or numbers.",
    "exclusiveMinimum exclusiveMaximum": "Use `minimum` or `maximum` if the target has them, or check after parsing.",
    "prefixItems": "Use an object with a named property for each position, in place of a tuple.",
    "uniqueItems": "Use a plain list in place of a set, and drop duplicates after parsing.",
    "nullable": 'Write `"anyOf": [..., {"type": "null"}]`.',
    "default": "Remove it, and fill in the default after parsing.",
    "$ref $defs definitions": "Write the definition out in place. For a tree, use a flat list with parent ids.",
    "pattern": "Simplify or remove the pattern, and check it after parsing.",
    "format maxContains maxItems maxLength maxProperties maximum minContains minItems minLength": _CHECK_LATER,
    "minProperties minimum multipleOf contains not": _CHECK_LATER,
}
_ADVICE = {keyword: advice for keywords, advice in _BY_KEYWORDS.items() for keyword in keywords.split()}


def advice_for(keyword: str) -> str:
    return _ADVICE.get(keyword, "Remove it.")
