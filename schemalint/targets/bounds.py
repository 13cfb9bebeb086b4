"""Bounds on one node that meet the same fate are one outcome."""

import re

from schemalint.schema.keywords import BOUNDS
from schemalint.targets.model import Outcome


def with_bounds_joined(outcomes: list[Outcome]) -> list[Outcome]:
    if sum(one.keyword in BOUNDS for one in outcomes) < 2:
        return outcomes
    groups: dict[object, list[Outcome]] = {}
    for index, one in enumerate(outcomes):
        before, named, after = one.message.partition(f"`{one.keyword}`")
        is_bound = bool(named) and one.keyword in BOUNDS and one.kind != "unchecked"
        key = (one.kind, one.pointer, one.target, one.severity, before, after) if is_bound else index
        groups.setdefault(key, []).append(one)
    return [same[0] if len(same) == 1 else _joined(same) for same in groups.values()]


def _joined(same: list[Outcome]) -> Outcome:
    keywords = tuple(keyword for keyword in BOUNDS if any(one.keyword == keyword for one in same))
    if len(keywords) == 1:
        return same[0]
    before, _, after = same[0].message.partition(f"`{same[0].keyword}`")
    *first, last = (f"`{keyword}`" for keyword in keywords)
    message = f"{before}{', '.join(first)} and {last}" + re.sub(r" it$", " them", after)
    cure = "; ".join(dict.fromkeys(one.help for one in same))
    return same[0]._replace(keyword=keywords[0], keywords=keywords, message=message, help=cure)
