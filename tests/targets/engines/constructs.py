"""The constructs that are put to each engine: a schema, and values of which the referee decides the validity.

Valid values are ones that a model is meant to write: declared keys, in declared order.
"""

from typing import NamedTuple

from tests.samples import closed

INTEGER, NUMBER, STRING, NULL = ({"type": name} for name in ("integer", "number", "string", "null"))
DRAFT_4 = {"$schema": "http://json-schema.org/draft-04/schema#"}
DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
SMALL = {"type": "integer", "enum": [1, 2]}
DEFS = {"$defs": {"Small": SMALL}}
TO_SMALL = {"$ref": "#/$defs/Small"}


class Construct(NamedTuple):
    schema: object
    values: list
    # Set where the author means more than the declared draft says.
    meant: object = None


class Raw(NamedTuple):
    """An output that is not JSON."""

    text: str


def field(schema, *values, root=None):
    """The schema as the one field of an object, which also gets the keywords of `root`."""
    document = {**(root or {}), **closed(v=schema)}
    return Construct(document, [value if isinstance(value, Raw) else {"v": value} for value in values])


def under_older_draft(construct, draft):
    return Construct({**draft, **construct.schema}, construct.values, meant=construct.schema)


def integer(**keywords):
    return {**INTEGER, **keywords}


def number(**keywords):
    return {**NUMBER, **keywords}


def string(**keywords):
    return {**STRING, **keywords}


def array(**keywords):
    return {"type": "array", **keywords}


def mapping(**keywords):
    return {"type": "object", **keywords}


def pair(**keywords):
    return mapping(properties={"a": INTEGER, "b": INTEGER}, **keywords)


def nested(depth, wrap, leaf):
    return wrap(nested(depth - 1, wrap, leaf)) if depth else leaf


PAIRS = ({}, {"a": 1}, {"b": 2}, {"a": 1, "b": 2}, {"a": "x"})
LISTS = ([], [1], [1, 1], [1, 2, 3], ["x"], [1, "x"], [1, "x", 2], ["x", 1])
ANYTHING = (None, True, 1, 1.5, "x", [1], {"a": 1})

TYPES = {
    **{name: field({"type": name}, *ANYTHING[:5]) for name in ("boolean", "integer", "null", "number", "string")},
    "type list": field({"type": ["string", "null"]}, *ANYTHING),
    "unknown type": field({"type": "text"}, "x"),
    "type in capitals": field({"type": "STRING"}, "x"),
    "any value": field({}, *ANYTHING),
    "any value, described": field({"description": "x"}, *ANYTHING),
    "true": field(True, *ANYTHING),
    "false": field(False, 1),
    "optional false": field(mapping(properties={"a": INTEGER, "b": False}), *PAIRS),
    "root string": Construct(STRING, ["x", 1]),
    "root array": Construct(array(items=INTEGER), list(LISTS)),
    "nullable": field(string(nullable=True), "x", None),
    "annotations": field(
        string(
            title="t", description="d", default="x", examples=["x"], deprecated=True, readOnly=False, writeOnly=False
        ),
        *ANYTHING,
        root={"$comment": "c", "$id": "https://example.com/s", **DRAFT_7},
    ),
    "old id": field(STRING, "x", root={"id": "https://example.com/s", **DRAFT_4}),
    "vendor keyword": field({**STRING, "x-unit": "kg", "example": "x", "propertyOrdering": []}, "x", 1),
    "content": field(string(contentEncoding="base64", contentMediaType="text/plain", contentSchema={}), "eA==", 1),
}

ENUMS = {
    "enum": field(string(enum=["a", "b"]), "a", "c"),
    "enum of any type": field({"enum": [None, True, 1, 1.5, "x", [1], {"a": 1}]}, *ANYTHING, 2),
    "enum with escapes": field({"enum": ['a"b', "a\\b", "é", "a\nb", "a.b"]}, 'a"b', "a\\b", "é", "a\nb", "axb"),
    "empty enum": field({"enum": []}, 1),
    "enum against its type": field(string(enum=["a", 1]), "a", 1),
    "enum against a length": field(string(enum=["a", "long"], maxLength=2), "a", "long"),
    "enum against a pattern": field(string(enum=["a", "b"], pattern="^a$"), "a", "b"),
    "enum against a bound": field(integer(enum=[1, 9], maximum=5), 1, 9),
    "enum within a bound": field(integer(enum=[1, 2], maximum=5), 1, 9),
    "enum within a pattern": field(string(enum=["ab"], pattern="a"), "ab", "a"),
    "const": field(string(const="a"), "a", "b"),
    "const object": field({"const": {"a": 1}}, *PAIRS),
    "const in an enum": field({"const": "a", "enum": ["a", "b"]}, "a", "b"),
    "const and its enum": field({"const": "a", "enum": ["a"]}, "a", "b"),
}

NUMBERS = {
    **{
        f"{keyword} on {name}": field({"type": name, keyword: 5}, -7, 4, 5, 6, 70, 4.5, 5.5)
        for keyword in ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
        for name in ("integer", "number")
    },
    "fractional range": field(number(minimum=0.25, maximum=0.75), 0, 0.2, 0.25, 0.5, 0.75, 0.8, 1),
    "unit range": field(number(minimum=0, maximum=1), -0.5, 0, 0.0, 0.123456, 1, 1.0, 1.5),
    "fractional bound on an integer": field(integer(minimum=0.5), 0, 1),
    "whole float bound on an integer": field(integer(minimum=1.0), 0, 1),
    "huge bound": field(integer(maximum=2**64), 1, 2**65),
    "large bound on a number": field(number(maximum=1e18), 1, 1.5, 10**19),
    "huge bound on a number": field(number(maximum=1e20), 1, 1.5, 10**21),
    "empty range": field(integer(minimum=5, maximum=1), 3),
    "many decimal places": field(number(minimum=0, maximum=1), 0.123456, 0.1234567, 2),
    "draft 4 exclusive bound": field(integer(minimum=5, exclusiveMinimum=True), 4, 5, 6, root=DRAFT_4),
    "draft 4 inclusive bound": field(integer(maximum=5, exclusiveMaximum=False), 5, 6, root=DRAFT_4),
    "bound without a type": field({"minimum": 5}, 4, 5),
    "bound in a type list": field({"type": ["integer", "null"], "minimum": 5}, 4, 5, None),
    "multipleOf": field(integer(multipleOf=5), 10, 11, -5),
    "multipleOf in a range": field(integer(multipleOf=1000, minimum=1, maximum=10_000), 1000, 11, 11_000),
    "multipleOf in a wide range": field(integer(multipleOf=5, minimum=0, maximum=10_000), 10, 11),
    "multipleOf with one bound": field(integer(multipleOf=5, minimum=0), 10, 11, -5),
    "large multipleOf": field(integer(multipleOf=1025), 2050, 2051),
    "multipleOf on a number": field(number(multipleOf=5), 10, 11),
    "fractional multipleOf": field(number(multipleOf=0.5), 1.5, 1.25),
    "fractional multipleOf on an integer": field(integer(multipleOf=1.5), 3, 4),
    "multipleOf one": field(integer(multipleOf=1, minimum=0), 3, -1),
}

FORMATS = {
    "date": ("2024-02-10", "2024-13-10", "2024-02-30"),
    "date-time": ("2024-02-10T10:00:00Z", "2024-02-10T10:00:00+01:00", "2024-02-10"),
    "time": ("10:00:00Z", "10:00:00+01:00", "25:00:00Z"),
    "duration": ("P1DT2H", "1 day"),
    "email": ("ann@example.com", "ann"),
    "idn-email": ("ann@example.com", "ann"),
    "hostname": ("example.com", "a b"),
    "idn-hostname": ("example.com", "a b"),
    "ipv4": ("192.0.2.1", "192.0.2.256"),
    "ipv6": ("2001:db8::1", "2001:db8"),
    "uri": ("https://example.com/a?b=c", "a b"),
    "uri-reference": ("/a/b", "a b"),
    "iri": ("https://example.com/a", "a b"),
    "iri-reference": ("/a/b", "a b"),
    "uri-template": ("/a/{b}", "/a/{b"),
    "json-pointer": ("/a/b", "a"),
    "relative-json-pointer": ("0/a", "a"),
    "regex": ("a+", "("),
    "uuid": ("123e4567-e89b-42d3-a456-426614174000", "123"),
    "uuid4": ("123e4567-e89b-42d3-a456-426614174000",),
    "binary": ("x",),
}

# After each pattern come strings that it matches and strings that it does not.
PATTERNS = {
    "anchored": ("^[a-z]+$", "abc", "aBc", ""),
    "unanchored": ("[0-9]+", "12", "a12b", "a"),
    "anchored at the start": ("^ab", "ab", "abc", "cab"),
    "anchored at the end": ("ab$", "ab", "cab", "abc"),
    "open-ended": ("^ab.*", "ab", "abc", "cab"),
    "choice": ("^(a|bc)$", "a", "bc", "abc"),
    "choice of anchored options": ("^a$|^bc$", "a", "bc", "abc"),
    "anchors inside a group": ("(^a$)", "a", "b"),
    "classes": (r"^\d\w\s\.$", "1a .", "aa ."),
    "negated classes": (r"^\D\W\S$", "a-a", "1-a", Raw('{"v":"a-""}')),
    "negated set": ("^[^a]+$", "bc", "ba", Raw('{"v":"b""}')),
    "negated set without quotes": (r'^[^a"\\]+$', "bc", "ba", Raw('{"v":"b""}')),
    "range over a quote": ("^[ -~]$", "a", "ab", Raw('{"v":"""}')),
    "set with a quote": ('^[a"]$', "a", "b", Raw('{"v":"""}')),
    "dot": ("^a.$", "ab", "b", Raw('{"v":"a""}')),
    "non-ASCII": ("^[é-ë]+$", "é", "e"),
    "escaped code point": (r"^\u00e9\x41$", "éA", "eA"),
    "escaped slash": (r"^a\/b\-c$", "a/b-c", "ab"),
    "quote": ('^a"b$', 'a"b', "ab", Raw('{"v":"a"b"}')),
    "backslash": (r"^a\\c$", "a\\c", "ac", Raw(r'{"v":"a\c"}')),
    "counted repeat": ("^a{2,3}$", "a", "aa", "aaaa"),
    "large repeat": ("^a{1,500}$", "", "aa"),
    "lazy quantifier": ("^a+?b$", "aab", "b"),
    "group that does not capture": ("^(?:ab)+$", "abab", "a"),
    "named group": ("^(?<x>a)b$", "ab", "b"),
    "Python's named group": ("^(?P<x>a)b$", "ab", "b"),
    "lookahead": ("^(?=.*[0-9])[a-z0-9]+$", "a1", "aa"),
    "negative lookahead": ("^(?!a)[a-z]+$", "b", "a"),
    "lookbehind": ("^[a-z]+(?<!a)$", "ab", "ba"),
    "backreference": (r"^([ab])\1$", "aa", "ab"),
    "word boundary": (r"^a\b.$", "a ", "ab"),
    "unicode property": (r"^\p{L}+$", "aé", "1"),
    "inline flags": ("(?i)^ab$", "ab", "AB", "c"),
    "scoped flags": ("^(?i:ab)$", "ab", "AB", "c"),
    "atomic group": ("^(?>a+)b$", "aab", "b"),
    "string anchors": (r"\Aab\Z", "ab", "abc"),
    "invalid": ("^(a$", "a"),
    "empty": ("", "", "a"),
}

STRINGS = {
    "escapes": field(STRING, 'a"b', "a\nb", "a\\b", "é😀"),
    "minLength": field(string(minLength=2), "a", "ab", "é"),
    "maxLength": field(string(maxLength=2), "ab", "abc", "éé"),
    "length with escapes": field(string(maxLength=9), 'a"b', "a\nb"),
    "large maxLength": field(string(maxLength=500), "a", "a" * 501),
    "empty length range": field(string(minLength=3, maxLength=1), "aa"),
    "length without a type": field({"maxLength": 2}, "ab", "abc"),
    "pattern without a type": field({"pattern": "^a$"}, "a", "b"),
    "format without a type": field({"format": "date"}, *FORMATS["date"]),
    "length in a type list": field({"type": ["string", "null"], "maxLength": 2}, "ab", "abc", None),
    "pattern in a type list": field({"type": ["string", "null"], "pattern": "^a$"}, "a", "b", None),
    "maxLength beside pattern": field(string(pattern="^a+$", maxLength=2), "aa", "aaa", "b"),
    "minLength beside pattern": field(string(pattern="^a+$", minLength=2), "aa", "a", "bb"),
    "length that the pattern implies": field(string(pattern="^a{2}$", minLength=1, maxLength=2), "aa", "a", "bb"),
    "maxLength beside format": field(string(format="email", maxLength=8), "a@bc.de", "ann@example.com", "ann"),
    "minLength beside format": field(string(format="email", minLength=9), "a@bc.de", "ann@example.com", "annannann"),
    "length beside an unknown format": field(string(format="binary", maxLength=2), "ab", "abc"),
    "pattern beside format": field(string(format="date", pattern="^2024[0-9-]*$"), "2024-02-10", "2023-02-10", "2024"),
    "pattern beside an unknown format": field(string(format="binary", pattern="^a$"), "a", "b"),
    "length that the format implies": field(string(format="uuid", maxLength=36), *FORMATS["uuid"]),
    "escape under a dot": field(string(pattern="^a.$"), 'a"', Raw('{"v":"a""}')),
    "impossible day": field(string(format="date-time"), "2024-02-30T10:00:00Z", "2024-02-10T10:00:00+01:00"),
    "host name with capitals": field(string(format="hostname"), "Example.com"),
    "address with capitals": field(string(format="email"), "Ann@example.com"),
    "format on an integer": field(integer(format="int32"), 1, "x"),
    **{f"format {name}": field(string(format=name), *values) for name, values in FORMATS.items()},
    **{f"pattern, {name}": field(string(pattern=source), *values) for name, (source, *values) in PATTERNS.items()},
}

ARRAYS = {
    "items": field(array(items=INTEGER), *LISTS),
    "items without a type": field({"items": INTEGER}, *LISTS),
    "array of anything": field(array(), *LISTS),
    "items of anything": field(array(items={}), *LISTS),
    "bounded array of anything": field(array(maxItems=2), *LISTS),
    "items false": field(array(items=False), *LISTS),
    "items true": field(array(items=True), *LISTS),
    "minItems": field(array(items=INTEGER, minItems=2), *LISTS),
    "maxItems": field(array(items=INTEGER, maxItems=2), *LISTS),
    "minItems without items": field(array(minItems=2), *LISTS),
    "minItems without a type": field({"minItems": 2}, *LISTS),
    "minItems with items but no type": field({"items": INTEGER, "minItems": 2}, *LISTS),
    "empty count range": field(array(items=INTEGER, minItems=3, maxItems=1), *LISTS),
    "uniqueItems": field(array(items=INTEGER, uniqueItems=True), *LISTS),
    "uniqueItems off": field(array(items=INTEGER, uniqueItems=False), *LISTS),
    "contains": field(array(items=INTEGER, contains={"const": 2}), *LISTS),
    "counted contains": field(array(items=INTEGER, contains={"const": 1}, minContains=1, maxContains=1), *LISTS),
    "tuple": field(array(prefixItems=[INTEGER, STRING], minItems=2, maxItems=2), *LISTS),
    "closed tuple": field(array(prefixItems=[INTEGER, STRING], items=False, minItems=2), *LISTS),
    "tuple with a rest": field(array(prefixItems=[INTEGER, STRING], items=INTEGER, minItems=2), *LISTS),
    "tuple that may be short": field(array(prefixItems=[INTEGER, STRING], maxItems=2), *LISTS),
    "draft 7 tuple": field(array(items=[INTEGER, STRING], minItems=2, additionalItems=False), *LISTS, root=DRAFT_7),
    "idle additionalItems": field(array(items=INTEGER, additionalItems=False), *LISTS, root=DRAFT_7),
    "unevaluatedItems": field(array(unevaluatedItems=INTEGER), *LISTS),
}

KEYED = ({}, {"xa": 1}, {"xa": "x"}, {"y": 1})
OBJECTS = {
    "optional keys": field(pair(), *PAIRS),
    "required key": field(pair(required=["b"]), *PAIRS),
    "required key that is not declared": field(pair(required=["c"]), *PAIRS),
    "required without properties": field(mapping(required=["a"]), *PAIRS),
    "required without a type": field({"required": ["a"]}, *PAIRS),
    "draft 3 required": field(pair(required=True)),
    "properties without a type": field({"properties": {"a": INTEGER}, "required": ["a"]}, {}, {"a": 1}, {"a": "x"}),
    "properties in a type list": field({**closed(a=INTEGER), "type": ["object", "null"]}, {}, {"a": 1}, None),
    "properties on an array": field(array(items=INTEGER, properties={"a": INTEGER}), [1], {"a": 1}),
    "key with escapes": field(closed(**{'a"b': INTEGER, "é.": INTEGER}), {'a"b': 1, "é.": 1}, {}),
    "closed object": field(pair(additionalProperties=False), *PAIRS, {"a": 1, "c": 1}),
    "open object": field(pair(additionalProperties=True), *PAIRS, {"a": 1, "c": 1}),
    "typed extra keys": field(pair(additionalProperties=STRING), *PAIRS, {"a": 1, "c": "x"}, {"a": 1, "c": 1}),
    "object of anything": field(mapping(), *PAIRS),
    "bounded object of anything": field(mapping(maxProperties=1), *PAIRS),
    "deep free-form value": field(mapping(), nested(4, lambda inner: {"a": inner}, 1)),
    "empty properties": field(mapping(properties={}), {}, 1),
    "empty closed object": field(mapping(additionalProperties=False), *PAIRS),
    "map": field(mapping(additionalProperties=INTEGER), *PAIRS),
    "map of anything": field(mapping(additionalProperties=True), *PAIRS),
    "map without a type": field({"additionalProperties": INTEGER}, *PAIRS),
    "minProperties": field(pair(minProperties=1), *PAIRS),
    "maxProperties": field(pair(maxProperties=1), *PAIRS),
    "minProperties on a closed object": field(pair(minProperties=1, additionalProperties=False), *PAIRS),
    "larger minProperties on a map": field(mapping(additionalProperties=INTEGER, minProperties=2), *PAIRS),
    "minProperties on a map": field(mapping(additionalProperties=INTEGER, minProperties=1), *PAIRS),
    "maxProperties on a map": field(mapping(additionalProperties=INTEGER, maxProperties=1), *PAIRS),
    "minProperties alone": field(mapping(minProperties=1), *PAIRS),
    "minProperties without a type": field({"minProperties": 1}, *PAIRS),
    "patternProperties": field(mapping(patternProperties={"^x.*$": INTEGER}, additionalProperties=False), *KEYED),
    "patternProperties without a type": field({"patternProperties": {"^x.*$": INTEGER}}, *KEYED[:3]),
    "unanchored patternProperties": field(mapping(patternProperties={"^x": INTEGER}), *KEYED[:3]),
    "patternProperties with lookahead": field(
        mapping(patternProperties={"^(?!y).*$": INTEGER}, additionalProperties=False), *KEYED
    ),
    "patternProperties beside properties": field(
        pair(patternProperties={"^x.*$": INTEGER}, additionalProperties=False), *PAIRS, *KEYED
    ),
    "patternProperties beside required": field(
        pair(patternProperties={"^x.*$": INTEGER}, required=["a"]), *PAIRS, {"xa": 1}, {"a": 1, "xa": 1}
    ),
    "patternProperties over properties": field(pair(patternProperties={"^[a-z]$": integer(maximum=1)}), *PAIRS),
    "patternProperties in an open object": field(
        pair(patternProperties={"^x.*$": INTEGER}, additionalProperties=True), *KEYED
    ),
    "patternProperties with a word boundary": field(mapping(patternProperties={r"^x\b.*$": INTEGER}), {"x": "x"}),
    "patternProperties beside extra keys": field(
        mapping(patternProperties={"^x.*$": INTEGER}, additionalProperties=True), *KEYED
    ),
    "two patternProperties": field(mapping(patternProperties={"^x.*$": INTEGER, "^y$": INTEGER}), *KEYED),
    "propertyNames": field(mapping(propertyNames={"pattern": "^x.*$"}), *KEYED),
    "propertyNames on a map": field(mapping(propertyNames={"enum": ["xa"]}, additionalProperties=INTEGER), *KEYED),
    "propertyNames with a length": field(mapping(propertyNames={"maxLength": 1}, additionalProperties=INTEGER), *KEYED),
    "propertyNames of any string": field(mapping(propertyNames=STRING, additionalProperties=INTEGER), *KEYED),
    "propertyNames beside properties": field(pair(propertyNames={"pattern": "^a$"}), *PAIRS),
    "propertyNames beside patternProperties": field(
        mapping(propertyNames={"maxLength": 1}, patternProperties={"^x.*$": INTEGER}), *KEYED[:3], {"x": 1}
    ),
    "dependentRequired": field(pair(dependentRequired={"a": ["b"]}), *PAIRS),
    "dependentSchemas": field(pair(dependentSchemas={"a": {"required": ["b"]}}), *PAIRS),
    "dependentRequired in draft 7": under_older_draft(field(pair(dependentRequired={"a": ["b"]}), *PAIRS), DRAFT_7),
    "dependencies": field(pair(dependencies={"a": ["b"]}), *PAIRS, root=DRAFT_7),
    "unevaluatedProperties": field(pair(unevaluatedProperties=False), *PAIRS, {"c": 1}),
}

TAGGED = [closed(kind=string(const=name), size=INTEGER) for name in ("a", "b")]
EITHER_KEY = [{"required": ["a"]}, {"required": ["b"]}]
COMPOSITION = {
    "anyOf": field({"anyOf": [integer(), string(maxLength=1), NULL]}, *ANYTHING, "long"),
    "anyOf beside its type": field(string(anyOf=[{"const": "a"}, {"const": "b"}]), "a", "c", 1),
    "anyOf beside a type that narrows it": field(string(anyOf=[STRING, INTEGER]), "a", 1),
    "anyOf beside a length": field({"anyOf": [STRING, NULL], "maxLength": 1}, "a", "long", None),
    "anyOf beside properties": field(pair(anyOf=EITHER_KEY), *PAIRS),
    "anyOf beside an enum": field({"enum": ["a", 1], "anyOf": [STRING, NULL]}, "a", "b", 1),
    "empty anyOf": field({"anyOf": []}, 1),
    "anyOf beside a reference": field({**TO_SMALL, "anyOf": [{"const": 1}, {"const": 3}]}, 1, 2, 3, root=DEFS),
    "allOf beside oneOf": field({"oneOf": [INTEGER, STRING], "allOf": [{"enum": [1, None]}]}, 1, 2, None),
    "oneOf beside its type": field(mapping(oneOf=[{"$ref": "#/$defs/A"}, TAGGED[1]]), root={"$defs": {"A": TAGGED[0]}}),
    "oneOf of a type and a union": field({"oneOf": [STRING, integer(anyOf=[SMALL, integer(minimum=9)])]}, "a", 1, 3),
    "if in draft 4": under_older_draft(field(pair(**{"if": EITHER_KEY[0], "then": EITHER_KEY[1]}), *PAIRS), DRAFT_4),
    "oneOf of numbers": field({"oneOf": [{"const": 1}, {"const": 2}]}, 1, 3),
    "oneOf of strings": field({"oneOf": [{"const": "a"}, {"enum": ["b", "c"]}]}, "a", "d"),
    "oneOf of types": field({"oneOf": [INTEGER, STRING]}, *ANYTHING),
    "tagged oneOf": field(
        {"oneOf": TAGGED, "discriminator": {"propertyName": "kind"}}, {"kind": "a", "size": 1}, {"kind": "c", "size": 1}
    ),
    "tagged oneOf by reference": field(
        {"oneOf": [{"$ref": "#/$defs/A"}, {"$ref": "#/$defs/B"}]},
        *({"kind": kind, "size": 1} for kind in "ac"),
        root={"$defs": dict(zip("AB", TAGGED, strict=True))},
    ),
    "oneOf of closed objects": field({"oneOf": [closed(a=INTEGER), closed(b=INTEGER)]}, *PAIRS),
    "oneOf of patterns": field({"oneOf": [string(pattern="^a$"), string(pattern="^b$")]}, "a", "c"),
    "overlapping oneOf": field({"oneOf": [INTEGER, NUMBER]}, 1, 1.5),
    "oneOf beside properties": field(pair(oneOf=EITHER_KEY), *PAIRS),
    "lone allOf": field({"allOf": [TO_SMALL], "description": "d"}, 1, 3, root=DEFS),
    "lone allOf beside a bound": field({"allOf": [TO_SMALL], "maximum": 1}, 1, 2, root=DEFS),
    "allOf of bounds": field({"allOf": [integer(minimum=2), integer(maximum=5)]}, 1, 3, 6, 31, "x"),
    "allOf of objects": field(
        {"allOf": [mapping(properties={name: INTEGER}, required=[name]) for name in "ab"]}, *PAIRS
    ),
    "not": field(integer(**{"not": {"const": 1}}), 1, 2),
    "if": field(pair(**{"if": EITHER_KEY[0], "then": EITHER_KEY[1], "else": {"maxProperties": 0}}), *PAIRS),
}


def chain(depth):
    return nested(depth, lambda rest: {"next": rest}, None)


def levels(count):
    steps = [{"$ref": f"#/$defs/{level}"} for level in range(2, count + 1)]
    return {"$defs": {str(level): closed(next=step) for level, step in enumerate([*steps, NULL], 1)}}


LINK = {"$defs": {"Link": closed(next={"anyOf": [{"$ref": "#/$defs/Link"}, NULL]})}}
REFERENCES = {
    "reference": field(TO_SMALL, 1, 3, root=DEFS),
    "reference to definitions": field({"$ref": "#/definitions/Small"}, 1, 3, root={"definitions": DEFS["$defs"]}),
    "reference to a property": Construct(
        closed(a=SMALL, b={"$ref": "#/properties/a"}), [{"a": 1, "b": b} for b in (1, 3)]
    ),
    "reference into a list": field({"$ref": "#/$defs/U/anyOf/0"}, 1, 3, root={"$defs": {"U": {"anyOf": [SMALL]}}}),
    "reference with an escape": field({"$ref": "#/$defs/a~1b"}, 1, 3, root={"$defs": {"a/b": SMALL}}),
    "reference with a percent": field({"$ref": "#/$defs/a%20b"}, 1, 3, root={"$defs": {"a b": SMALL}}),
    "reference to an anchor": field({"$ref": "#small"}, 1, 3, root={"$defs": {"S": {"$anchor": "small", **SMALL}}}),
    "reference by id": field(
        {"$ref": "https://example.com/s#/$defs/Small"}, 1, 3, root={"$id": "https://example.com/s", **DEFS}
    ),
    "reference to another document": field({"$ref": "other.json"}, 1),
    "reference past the keywords": field(
        {"$ref": "#/parts/Set"}, *LISTS, root={"parts": {"Set": array(items=INTEGER, uniqueItems=True)}}
    ),
    "dangling reference": field({"$ref": "#/$defs/Missing"}, 1),
    "reference beside a description": field({**TO_SMALL, "description": "d"}, 1, 3, root=DEFS),
    "reference beside its type": field(integer(**TO_SMALL), 1, 3, root=DEFS),
    "reference beside a bound": field({**TO_SMALL, "maximum": 1}, 1, 2, root=DEFS),
    "dynamic reference": field({"$dynamicRef": "#/$defs/Small"}, 1, 3, root=DEFS),
    "unused definition": field(INTEGER, 1, "x", root={"$defs": {"Odd": {"type": "text"}}}),
    "unused set": field(INTEGER, 1, "x", root={"$defs": {"Set": array(uniqueItems=True)}}),
    "recursion": field({"$ref": "#/$defs/Link"}, chain(1), chain(2), chain(8), {"next": 1}, root=LINK),
    "recursion to the root": Construct(
        closed(next={"anyOf": [{"$ref": "#"}, NULL]}), [chain(1), chain(8), {"next": 1}]
    ),
    "four nested references": field({"$ref": "#/$defs/1"}, chain(4), chain(3), root=levels(4)),
    "five nested references": field({"$ref": "#/$defs/1"}, chain(5), chain(4), root=levels(5)),
    "deep nesting": field(nested(12, lambda inner: closed(next=inner), NULL), chain(12), chain(11)),
}

CONSTRUCTS = TYPES | ENUMS | NUMBERS | STRINGS | ARRAYS | OBJECTS | COMPOSITION | REFERENCES
