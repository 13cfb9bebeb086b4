"""Guess which removed name became which added one."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

# Up to here every removed name is tried against every added one; past it, only against the one in its place.
_MAX_PAIRS = 400
_LIKELY = 0.6


def letters(name: str) -> str:
    """A name without its case and separators."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def likeness(old: str, new: str) -> float:
    """From 0 to 1. Case and separators do not count, and one name may extend the other."""
    old, new = letters(old)[:80], letters(new)[:80]
    extends = min(len(old), len(new)) >= 3 and (old in new or new in old)
    return max(SequenceMatcher(None, old, new).ratio(), _LIKELY if extends else 0)


def _places(names: Sequence[str], kept: set[str]) -> dict[str, tuple[str | None, int]]:
    """Each name that is not kept, placed by the kept name before it and its distance from that."""
    places, anchor, distance = {}, None, 0
    for name in names:
        if name in kept:
            anchor, distance = name, 0
        else:
            distance += 1
            places[name] = (anchor, distance)
    return places


def match_renames(
    old: Sequence[str], new: Sequence[str], evidence: Callable[[str, str, bool], float]
) -> dict[str, str]:
    """Old name to new name. `evidence` adds to the likeness of two names, given whether they are in the same place."""
    kept = set(old).intersection(new)
    removed, added = _places(old, kept), _places(new, kept)
    if len(removed) * len(added) <= _MAX_PAIRS:
        candidates = [(before, after) for before in removed for after in added]
    else:
        by_place = {place: name for name, place in added.items()}
        candidates = [(name, by_place[place]) for name, place in removed.items() if place in by_place]
    scores = {
        (before, after): likeness(before, after) + evidence(before, after, removed[before] == added[after])
        for before, after in candidates
    }
    renames: dict[str, str] = {}
    for before, after in sorted(scores, key=lambda pair: -scores[pair]):
        if scores[before, after] >= _LIKELY and before not in renames and after in added:
            del added[after]
            renames[before] = after
    return renames
