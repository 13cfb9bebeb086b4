"""The features of a pattern on which targets differ, by the names that profiles use."""

from collections.abc import Iterator
from functools import lru_cache
from math import inf

from schemalint.schema.patterns import Feature, PatternError, parse
from schemalint.schema.regex_syntax import Backreference, Chars, Choice, Edge, Group, Regex, Repeat, Series

FEATURES = frozenset(
    {name.replace(" ", "-") for name in Feature}
    | {"invalid", "literal-quote", "matches-quote", "stray-anchor", "unanchored", "wrapped-in-anchors"}
)


@lru_cache(maxsize=1024)
def features(pattern: str) -> frozenset[str]:
    """`unanchored` means that a search finds more strings than a match of the whole string does.

    A `stray-anchor` is any but a pair around the whole pattern. `matches-quote` counts the backslash as well, and
    `literal-quote` is either of them outside a set.
    """
    found = {"wrapped-in-anchors"} if pattern.startswith("^") and pattern.endswith("$") else set()
    try:
        parsed = parse(pattern)
    except PatternError:
        return frozenset({*found, "invalid"})
    if not (_reaches(parsed.tree, Edge.START) and _reaches(parsed.tree, Edge.END)):
        found.add("unanchored")
    leaves = list(_leaves(parsed.tree))
    if sum(leaf in (Edge.START, Edge.END) for leaf in leaves) > (2 if "wrapped-in-anchors" in found else 0):
        found.add("stray-anchor")
    for leaf in leaves:
        if isinstance(leaf, Chars) and any(low <= code <= high for low, high in leaf.ranges for code in b'"\\'):
            is_literal = leaf.ranges[0][0] == leaf.ranges[-1][1]
            found |= {"matches-quote", "literal-quote"} if is_literal else {"matches-quote"}
    return frozenset({*found, *(feature.replace(" ", "-") for feature in parsed.features)})


def largest_repeat(pattern: str) -> int:
    return 0 if "invalid" in features(pattern) else parse(pattern).largest_repeat


def match_lengths(pattern: str) -> tuple[float, float]:
    """The shortest and the longest that a match can be."""
    return (0, inf) if "invalid" in features(pattern) else _lengths(parse(pattern).tree)


def _lengths(regex: Regex) -> tuple[float, float]:
    match regex:
        case Chars():
            return 1, 1
        case Series(parts):
            spans = list(map(_lengths, parts))
            return sum(least for least, _ in spans), sum(most for _, most in spans)
        case Choice(options):
            spans = list(map(_lengths, options))
            return min(least for least, _ in spans), max(most for _, most in spans)
        case Repeat(body, fewest, most):
            shortest, longest = _lengths(body)
            return shortest * fewest, inf if most is None or longest == inf else longest * most
        case Group(body, "" | "?>"):
            return _lengths(body)
    return (0, inf) if isinstance(regex, Backreference) else (0, 0)


def _leaves(regex: Regex) -> Iterator[Regex]:
    match regex:
        case Series(parts) | Choice(parts):
            for part in parts:
                yield from _leaves(part)
        case Repeat(body) | Group(body):
            yield from _leaves(body)
        case _:
            yield regex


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
