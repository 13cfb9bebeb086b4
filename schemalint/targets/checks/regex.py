"""The features of a pattern on which targets differ, by the names that profiles use."""

from functools import lru_cache

from schemalint.schema.patterns import Feature, PatternError, parse
from schemalint.schema.regex_syntax import Chars, Choice, Edge, Group, Regex, Repeat, Series

FEATURES = frozenset({name.replace(" ", "-") for name in Feature} | {"invalid", "unanchored", "wrapped-in-anchors"})


@lru_cache(maxsize=1024)
def features(pattern: str) -> frozenset[str]:
    """`unanchored` means that a search finds more strings than a match of the whole string does."""
    found = {"wrapped-in-anchors"} if pattern.startswith("^") and pattern.endswith("$") else set()
    try:
        parsed = parse(pattern)
    except PatternError:
        return frozenset({*found, "invalid"})
    if not (_reaches(parsed.tree, Edge.START) and _reaches(parsed.tree, Edge.END)):
        found.add("unanchored")
    return frozenset({*found, *(feature.replace(" ", "-") for feature in parsed.features)})


def largest_repeat(pattern: str) -> int:
    return 0 if "invalid" in features(pattern) else parse(pattern).largest_repeat


def _reaches(regex: Regex, edge: Edge) -> bool:
    """Whether every match extends to one end of the string, through an anchor or `.*`."""
    match regex:
        case Choice(options):
            return all(_reaches(option, edge) for option in options)
        case Series(parts):
            return bool(parts) and _reaches(parts[0 if edge is Edge.START else -1], edge)
        case Group(body, ""):
            return _reaches(body, edge)
        case Repeat(Chars(ranges), _, None):
            return any(low <= ord(" ") and high >= ord("~") for low, high in ranges)
    return regex is edge
