"""Random schemas and values over one small vocabulary, so that they meet often."""

KEYS = ["a", "b", "ab"]
SCALARS = [None, True, False, 0, 1, 2, 3, -1, 6, 0.5, 1.5, "", "a", "b", "ab", "ba", "aaa", "0"]
PATTERNS = ["^a", "b$", "^a*$", "a|b", "^(?!a)", "^.$", r"\d", r"^(a|b)+$", r"\ba\b", "^(?=.*b)"]
TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]


def value(rng, depth=2):
    roll = rng.random()
    if depth == 0 or roll < 0.35:
        return rng.choice(SCALARS)
    if roll < 0.65:
        return [value(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    return {key: value(rng, depth - 1) for key in rng.sample([*KEYS, "c"], rng.randint(0, 3))}


def schema(rng, depth=2, family=None, nested=False):
    if rng.random() < 0.08:
        return rng.random() < 0.6
    if nested and rng.random() < 0.08:
        return {"$ref": "#"}
    family = family or rng.choice(["scalar", "object", "array"])

    def member():
        return schema(rng, depth - 1, None if depth > 1 else "scalar", nested=True)

    def branch():
        return schema(rng, depth - 1, family, nested)

    def several(make):
        return lambda: [make() for _ in range(rng.randint(1, 3))]

    def by_name(names, make):
        return lambda: {name: make() for name in rng.sample(names, rng.randint(1, 2))}

    def keys():
        return rng.sample(KEYS, rng.randint(1, 2))

    def counts(*keywords):
        return dict.fromkeys(keywords, lambda: rng.randint(0, 3))

    makers = {
        "scalar": {
            "type": lambda: rng.sample(TYPES, rng.randint(1, 3)),
            "enum": several(lambda: value(rng, 1)),
            "pattern": lambda: rng.choice(PATTERNS),
            "multipleOf": lambda: rng.choice([2, 3, 0.5]),
            **counts("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength"),
        },
        "object": {"type": lambda: "object", "required": keys, "dependentRequired": by_name(KEYS, keys)}
        | counts("minProperties", "maxProperties"),
        "array": {"type": lambda: "array", "uniqueItems": lambda: True} | counts("minItems", "maxItems"),
    }[family]
    if depth > 0:
        makers |= dict.fromkeys(["allOf", "anyOf", "oneOf"], several(branch))
        makers |= dict.fromkeys(["not", "if"], branch)
    if depth > 0 and family == "object":
        makers |= {"properties": by_name(KEYS, member), "patternProperties": by_name(PATTERNS, member)}
        makers |= {"dependentSchemas": by_name(KEYS, branch), "propertyNames": lambda: schema(rng, 0, "scalar")}
        makers |= dict.fromkeys(["additionalProperties", "unevaluatedProperties"], member)
    if depth > 0 and family == "array":
        makers |= {"prefixItems": several(member)} | dict.fromkeys(["items", "contains", "unevaluatedItems"], member)
    made = {keyword: makers[keyword]() for keyword in rng.sample(list(makers), rng.randint(1, 3))}
    if "if" in made:
        made |= {"then": branch(), "else": branch()}
    if "contains" in made and rng.random() < 0.5:
        made[rng.choice(["minContains", "maxContains"])] = rng.randint(0, 2)
    return made


def pair(rng, depth=2):
    """Two schemas about the same sort of value. Half of the time, they share keywords."""
    family = rng.choice(["scalar", "object", "array"])
    first, second = schema(rng, depth, family), schema(rng, depth, family)
    if isinstance(first, dict) and isinstance(second, dict) and rng.random() < 0.5:
        return first | second, {k: v for k, v in first.items() if rng.random() < 0.8}
    return first, second
