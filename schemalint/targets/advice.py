"""How to do without a keyword, where a profile's fact gives no advice of its own."""

_CHECK_LATER = "remove it, state the rule in the description, and check it after parsing"
_USE_ENTRIES = "for a map, use a list of objects with a key and a value"
_USE_BRANCHES = "write each case as a branch of `anyOf`, or check the rule after parsing"
_BY_KEYWORDS = {
    "additionalProperties": f"set it to `false`; {_USE_ENTRIES}",
    "patternProperties propertyNames": f"remove it; {_USE_ENTRIES}",
    "allOf": "merge the branches into one schema",
    "anyOf": "put the union under a property of an object, with at least one branch",
    "oneOf": "use `anyOf`, with a tag in each branch to tell them apart",
    "if then else dependencies dependentRequired dependentSchemas": _USE_BRANCHES,
    "const": "use an `enum` with one value",
    "enum": "list at least one value, and only strings or numbers",
    "exclusiveMinimum exclusiveMaximum": "use `minimum` or `maximum` if the target has them, or check after parsing",
    "prefixItems": "use an object with a named property for each position, in place of a tuple",
    "uniqueItems": "use a plain list in place of a set, and drop duplicates after parsing",
    "nullable": 'write `"anyOf": [..., {"type": "null"}]`',
    "default": "remove it, and fill in the default after parsing",
    "$ref $defs definitions": "write the definition out in place; for a tree, use a flat list with parent ids",
    "pattern": "simplify or remove the pattern, and check it after parsing",
    "format maxContains maxItems maxLength maxProperties maximum minContains minItems minLength": _CHECK_LATER,
    "minProperties minimum multipleOf contains not": _CHECK_LATER,
}
_ADVICE = {keyword: advice for keywords, advice in _BY_KEYWORDS.items() for keyword in keywords.split()}


def advice_for(keyword: str) -> str:
    return _ADVICE.get(keyword, "remove it")
