"""Each construct against each hosted target, as the vendors' pages have it."""

import pytest

from tests.samples import closed
from tests.targets.helpers import INTEGER, NULL, NUMBER, STRING, STRINGS, outcomes

TARGETS = (
    *("openai", "openai-finetuned", "azure", "anthropic", "bedrock", "gemini", "gemini-openapi"),
    *("xai", "cerebras", "cohere", "groq", "deepseek", "ollama", "mistral"),
)
# . passes   R error   W warning of refusal   r note of refusal   I ignored   i note of being ignored   ? unchecked
CODES = {("rejects", None): "R", ("rejects", "warning"): "W", ("rejects", "note"): "r", ("unchecked", None): "?"}
CODES |= {("ignores", None): "I", ("ignores", "note"): "i"}
PAIR = closed(a=STRING)
MATRIX = [
    ("....... .....??", STRING, "enum", ["a", "b"]),
    ("......R .....??", INTEGER, "enum", [1, 2]),
    ("...RR?R .....??", {}, "enum", [{"a": 1}]),
    ("RRR.... .....??", STRING, "enum", ["a\nb"]),
    ("...R... R....??", STRING, "enum", []),
    ("...I... .....??", STRING, "enum", ["Low", "low"]),
    ("....... r....??", STRING, "enum", ["n/a"]),
    ("....... .....W?", STRING, "enum", ['6" pipe']),
    ("...R..R ...?.??", {"type": ["string", "null"]}, "enum", ["a", None]),
    ("..?..IR ...??.?", STRING, "const", "a"),
    ("..?..IR ...?..?", INTEGER, "const", 1),
    ("..?R.IR .WW??.?", {}, "const", [1]),
    (".RW..II .WW?..?", STRING, "pattern", "^[a-z]+$"),
    (".RW..II IW.?.R?", STRING, "pattern", "[a-z]+"),
    ("RRWRRII WWW?..?", STRING, "pattern", "^(?=a)[a-z]+$"),
    ("?RWRRII WWW?..?", STRING, "pattern", "^(a)\\1$"),
    ("?RWR.II WWW?..?", STRING, "pattern", "^\\ba$"),
    ("?RW..II WWW?..?", STRING, "pattern", "^\\p{L}$"),
    (".RWr.II .WW?..?", STRING, "pattern", "^a{1,5000}$"),
    (".RW..II .WW?..?", STRING, "pattern", "^[(?=]\\\\b$"),
    (".RW.... .W.?W?W", STRING, "format", "date-time"),
    (".RW..Ir .WW?.IW", STRING, "format", "email"),
    ("RRW..Ir .WW?WIW", STRING, "format", "uri"),
    (".RW..I. IWW?W?W", STRING, "format", "duration"),
    ("RRW??Ir IWW?W?W", STRING, "format", "json-pointer"),
    *(("rRWrrIi .rW?W.?", STRING, keyword, 3) for keyword in ("minLength", "maxLength")),
    ("rRWrrIi IrW?W.?", STRING, "maxLength", 2049),
    ("rRWrr.. .rW?W.?", STRING, "minLength", 0),
    *((".RWRR.. ..W?..?", INTEGER, keyword, 3) for keyword in ("minimum", "maximum")),
    (".RWRR.. ..W?.I?", NUMBER, "minimum", 3),
    *((".??RRIR ..??.I?", NUMBER, keyword, 3) for keyword in ("exclusiveMinimum", "exclusiveMaximum")),
    (".RWRRIR ?.??.??", INTEGER, "multipleOf", 3),
    (".RW.... .RWWW.?", STRINGS, "minItems", 1),
    (".RWRR.. .RWWW.?", STRINGS, "minItems", 2),
    (".RWRR.. .RWWW.?", STRINGS, "maxItems", 256),
    (".RWRR.. IRWWW.?", STRINGS, "maxItems", 257),
    ("RRWR?IR ?WW??I?", STRINGS, "uniqueItems", True),
    ("RRWRWIR ?W???I?", STRINGS, "contains", STRING),
    ("RRWR?IR RW???I?", STRINGS, "minContains", 2),
    ("RR???.R .W???I?", STRINGS, "prefixItems", [STRING]),
    ("RR???.R ..???I?", {"type": "array", "items": False}, "prefixItems", [STRING]),
    ("......R .......", PAIR, "additionalProperties", False),
    ("RRRRR.R .R.RR.?", PAIR, "additionalProperties", True),
    ("RRRRR.R .R.RR.?", {"type": "object"}, "additionalProperties", STRING),
    ("rRW??IR ?W???I?", PAIR, "patternProperties", {"^x": STRING}),
    ("RRW??IR ?W?????", PAIR, "propertyNames", {"maxLength": 3}),
    ("RRW??II .W?????", PAIR, "minProperties", 1),
    ("RRW??II IW?????", PAIR, "maxProperties", 65),
    ("RRW??IR ?W?????", PAIR, "unevaluatedProperties", False),
    ("....... ......?", {"description": "Either."}, "anyOf", [STRING, INTEGER]),
    ("...R... .....I?", PAIR, "anyOf", [PAIR]),
    ("RR?R?.r .WW??.?", {}, "oneOf", [STRING, INTEGER]),
    ("RR?R?Ir IWW??.?", {}, "oneOf", [NUMBER, INTEGER]),
    ("RR?..Ir .WW????", {}, "allOf", [STRING]),
    ("RR?..Ir IWW????", {}, "allOf", [STRING, STRING]),
    ("RR?R.Ir IWW????", {}, "allOf", [STRING, INTEGER]),
    ("RR?R?Ir IWW????", {}, "allOf", [STRING, {"anyOf": [STRING, NULL]}]),
    ("RR?R?IR IWW??I?", STRING, "not", {"const": "a"}),
    ("RR???IR IW???I?", {**STRING, "then": STRING}, "if", STRING),
    ("RR???IR ?W?????", PAIR, "dependentRequired", {"a": ["b"]}),
    ("RRR...R ......?", {}, "$ref", "#/properties/other"),
    ("RR?RR?R ?W?????", {}, "$ref", "https://example.com/other.json"),
    ("rr?.?.. ?.?????", STRING, "default", "a"),
    (".????.R ?W?????", {"anyOf": [PAIR]}, "discriminator", {"propertyName": "a"}),
    (".?????R ?.?????", STRING, "$schema", "https://json-schema.org/draft/2020-12/schema"),
    ("?????I. ?W?????", STRING, "nullable", True),
    ("......R .??.???", {}, "type", ["string", "null"]),
]


@pytest.mark.parametrize(("expected", "around", "keyword", "value"), MATRIX)
def test_each_target_gives_its_verdict(expected, around, keyword, value):
    document = closed(field={**around, keyword: value}, other=STRING)

    def code(target):
        found = [
            one for one in outcomes(document, target) if (one.pointer, one.keyword) == ("/properties/field", keyword)
        ]
        assert len(found) <= 1
        return CODES[found[0].kind, found[0].severity] if found else "."

    assert "".join(map(code, TARGETS)) == expected.replace(" ", "")


@pytest.mark.parametrize("target", [target for target in TARGETS if target != "gemini-openapi"])
def test_a_plain_schema_is_fully_checked_and_clean(target):
    assert outcomes({**closed(name=STRING, tags=STRINGS, inner=PAIR), "description": "A thing."}, target) == []


def test_what_a_refused_keyword_holds_is_not_reported_again():
    test = {"properties": {"a": {**STRINGS, "uniqueItems": True}}}
    found = outcomes({**PAIR, "if": test, "then": test}, "openai")
    assert [(one.pointer, one.keyword) for one in found] == [("", "if")]


def test_a_property_named_like_a_keyword_is_not_one():
    assert outcomes(closed(minimum=STRING, oneOf=STRING, **{"$ref": STRING}), "anthropic") == []
