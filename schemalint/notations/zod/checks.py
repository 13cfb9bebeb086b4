"""Checks on strings, numbers and arrays, and the keywords that they become."""

import operator

from schemalint.languages.typescript.unread import computed
from schemalint.languages.typescript.values import Pattern, Record, constant
from schemalint.notations.zod.formats import AFFIXES, FORMAT_NAMES, StringFormat, affix_format, string_format
from schemalint.notations.zod.types import Use, Zod
from schemalint.schema.keywords import SAFE_INTEGER
from schemalint.schema.pointer import Json

# Each check, with the keywords that it sets and their value where it takes none.
_BOUNDS: dict[str, tuple[tuple[str, ...], int | None]] = {
    **dict.fromkeys(("min", "gte", "minLength", "minimum"), (("minimum",), None)),
    **dict.fromkeys(("max", "lte", "maxLength", "maximum"), (("maximum",), None)),
    **dict.fromkeys(("multipleOf", "step"), (("multipleOf",), None)),
    "length": (("minimum", "maximum"), None),
    "gt": (("exclusiveMinimum",), None),
    "lt": (("exclusiveMaximum",), None),
    "nonempty": (("minimum",), 1),
    "positive": (("exclusiveMinimum",), 0),
    "negative": (("exclusiveMaximum",), 0),
    "nonnegative": (("minimum",), 0),
    "nonpositive": (("maximum",), 0),
}
NUMBER_RANGES: dict[str, tuple[str, float, float]] = {
    "int": ("integer", -SAFE_INTEGER, SAFE_INTEGER),
    "safe": ("integer", -SAFE_INTEGER, SAFE_INTEGER),
    "int32": ("integer", -(2**31), 2**31 - 1),
    "uint32": ("integer", 0, 2**32 - 1),
    "float32": ("number", -3.4028234663852886e38, 3.4028234663852886e38),
    "float64": ("number", -1.7976931348623157e308, 1.7976931348623157e308),
}
CHECK_NAMES = frozenset({*_BOUNDS, *NUMBER_RANGES, *FORMAT_NAMES, *AFFIXES, "regex"})


def _tightened(keywords: dict[str, Json], name: str, bound: float) -> dict[str, Json]:
    if name == "multipleOf":
        return keywords | {name: [*keywords.get(name, ()), abs(bound)]}
    tightest = max if name.lower().endswith("minimum") else min
    return keywords | {name: tightest(keywords.get(name, bound), bound)}


def _bounded(schema: Zod, use: Use) -> Zod:
    names, fixed = _BOUNDS[use.name]
    bound = constant(use[0].value) if fixed is None else fixed
    if not isinstance(bound, int | float):
        return schema.with_gap(use.site, computed(f"the bound of `.{use.name}()` is", use[0]))
    keywords = dict(schema.keywords)
    for name in names:
        keywords = _tightened(keywords, name, bound)
    return schema.narrowed(use.site, keywords=keywords)


def _formatted(schema: Zod, use: Use, found: StringFormat) -> Zod:
    keywords = {**schema.keywords, "format": found.name}
    if found.name in ("base64", "base64url"):
        keywords["contentEncoding"] = found.name
    patterns = (*schema.patterns, found.pattern) if found.pattern else schema.patterns
    return schema.narrowed(use.site, keywords=keywords, patterns=patterns)


def checked(schema: Zod, use: Use) -> Zod:
    """The schema with one of `CHECK_NAMES` applied."""
    given = use[0].value
    if use.name in _BOUNDS:
        return _bounded(schema, use)
    if use.name in NUMBER_RANGES:
        kind, low, high = NUMBER_RANGES[use.name]
        keywords = _tightened(_tightened(dict(schema.keywords), "minimum", low), "maximum", high)
        return schema.narrowed(use.site, keywords=keywords | {"type": kind})
    if use.name in FORMAT_NAMES:
        options = (
            {key: constant(entry.value) for key, entry in given.entries.items()} if isinstance(given, Record) else {}
        )
        return _formatted(schema, use, string_format(use.name, options))
    if use.name == "regex" and isinstance(given, Pattern):
        return _formatted(schema, use, StringFormat(None, given.source))
    if use.name in AFFIXES and isinstance(text := constant(given), str):
        return _formatted(schema, use, affix_format(use.name, text))
    return schema.with_gap(use.site, computed("the pattern is", use[0]))


def sizes(schema: Zod, unit: str) -> dict[str, Json]:
    """`minLength` and `maxLength`, or `minItems` and `maxItems`."""
    return {side[:3] + unit: schema.keywords[side] for side in ("minimum", "maximum") if side in schema.keywords}


def string_keywords(schema: Zod) -> dict[str, Json]:
    written = {"type": "string", **sizes(schema, "Length")}
    written |= {name: schema.keywords[name] for name in ("format", "contentEncoding") if schema.keywords.get(name)}
    if len(schema.patterns) > 1:
        return written | {"allOf": [{"pattern": pattern} for pattern in schema.patterns]}
    return written | ({"pattern": schema.patterns[0]} if schema.patterns else {})


def number_keywords(schema: Zod) -> dict[str, Json]:
    known = schema.keywords
    written = {"type": known.get("type", "number")}
    for closed, is_tighter in (("minimum", operator.ge), ("maximum", operator.le)):
        opened = f"exclusive{closed.title()}"
        name = opened if opened in known and is_tighter(known[opened], known.get(closed, known[opened])) else closed
        if name in known:
            written[name] = known[name]
    if divisors := [{"multipleOf": each} for each in dict.fromkeys(known.get("multipleOf", ())) if each]:
        written |= divisors[0] | ({"allOf": divisors[1:]} if divisors[1:] else {})
    return written
