"""Sets of code points, as sorted and disjoint inclusive ranges."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cache

Ranges = tuple[tuple[int, int], ...]

LAST = 0x10FFFF
EVERYTHING: Ranges = ((0, LAST),)


def union(ranges: Iterable[tuple[int, int]]) -> Ranges:
    merged: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(merged[-1][1], high))
        else:
            merged.append((low, high))
    return tuple(merged)


def complement(ranges: Ranges) -> Ranges:
    starts = [0, *(high + 1 for _, high in ranges)]
    ends = [*(low - 1 for low, _ in ranges), LAST]
    return tuple((low, high) for low, high in zip(starts, ends, strict=True) if low <= high)


def of(characters: Iterable[str]) -> Ranges:
    return union((ord(character), ord(character)) for character in characters)


def contains(ranges: Ranges, point: int) -> bool:
    index = bisect_right(ranges, (point, LAST))
    return index > 0 and point <= ranges[index - 1][1]


def either_case(ranges: Ranges) -> Ranges:
    return union([*ranges, *((other, other) for point, other in _case_pairs() if contains(ranges, point))])


@cache
def _case_pairs() -> list[tuple[int, int]]:
    swapped = ((point, chr(point).swapcase()) for point in range(0x1F000))
    return [(point, ord(other)) for point, other in swapped if len(other) == 1 and ord(other) != point]


@cache
def unicode_property(name: str) -> Ranges | None:
    """The code points of `\\p{name}`, or None when there is no such property."""
    import regex

    try:
        runs = regex.compile(rf"\p{{{name}}}+")
    except regex.error:
        return None
    return tuple((run.start(), run.end() - 1) for run in runs.finditer("".join(map(chr, range(LAST + 1)))))


DIGIT: Ranges = ((ord("0"), ord("9")),)
WORD = union([*DIGIT, (ord("A"), ord("Z")), (ord("a"), ord("z")), *of("_")])
LINE_BREAK = of("\n\r\u2028\u2029")
SPACE = union([*LINE_BREAK, (0x2000, 0x200A), *of("\t\v\f \xa0\u1680\u202f\u205f\u3000\ufeff")])
SURROGATES: Ranges = ((0xD800, 0xDFFF),)
