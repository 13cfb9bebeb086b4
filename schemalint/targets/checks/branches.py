"""Quick tests of how the branches of `oneOf` and `allOf` relate. Each says yes only on plain evidence."""

from itertools import combinations

from schemalint.schema import Node
from schemalint.schema.keywords import type_family

# Comparing pairs is quadratic, so only so many branches are looked at.
_MOST_BRANCHES = 60
RANGES = (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"))
_NARROWING = ("pattern", "format", "exclusiveMinimum", "exclusiveMaximum", "not", "items", "prefixItems")


def _pairs(node: Node, keyword: str) -> list[tuple[Node, Node]]:
    return list(combinations(node.under(keyword)[:_MOST_BRANCHES], 2))


def have_conflict(node: Node, keyword: str) -> bool:
    return any(_exclude(one, other) for one, other in _pairs(node, keyword))


def are_exclusive(node: Node, keyword: str) -> bool:
    few = len(node.under(keyword)) <= _MOST_BRANCHES
    return few and all(_exclude(one, other) for one, other in _pairs(node, keyword))


def have_overlap(node: Node, keyword: str) -> bool:
    return any(not _exclude(one, other) and not _look_distinct(one, other) for one, other in _pairs(node, keyword))


def are_tagged_in_place(node: Node, keyword: str) -> bool:
    few = len(node.under(keyword)) <= _MOST_BRANCHES
    return few and all(_differ_in_place(one, other) for one, other in _pairs(node, keyword))


def _differ_in_place(one: Node, other: Node) -> bool:
    """Whether types, listed strings or a required key tell them apart, with no `$ref` followed."""
    if "$ref" in one.keywords or "$ref" in other.keywords:
        return False
    mine, theirs = _kinds(one), _kinds(other)
    if mine and theirs and all(_differ_as(kind, one, other) for kind in mine & theirs):
        return True
    for union, rest in ((one, other), (other, one)):
        if options := union.under("anyOf", "oneOf"):
            return all(_differ_in_place(option, rest) for option in options[:_MOST_BRANCHES])
    return False


def _kinds(node: Node) -> set[str]:
    is_stated = not {"type", "enum", "const"}.isdisjoint(node.keywords)
    return {type_family(name) for name in node.types if is_stated}


def _differ_as(kind: str, one: Node, other: Node) -> bool:
    if kind != "object":
        return kind in ("string", "boolean") and None not in (one.members, other.members) and _values_differ(one, other)
    mine, theirs = _fields(one), _fields(other)
    return any(
        _differ_in_place(mine[name], theirs[name])
        if name in mine and name in theirs
        else (other if name in mine else one).keywords.get("additionalProperties") is False
        for name in _required(one) | _required(other)
    )


def _fields(node: Node) -> dict[str, Node]:
    return {field.name: field.node for branch in node.branches for field in branch.fields}


def _required(node: Node) -> set[str]:
    return {field.name for branch in node.branches for field in branch.fields if field.required}


def _exclude(one: Node, other: Node) -> bool:
    """Whether no value fits both, going by their own types and values or those of a required field."""
    mine, theirs = _fields(one), _fields(other)
    tags = mine.keys() & theirs.keys() & (_required(one) | _required(other))
    return _values_differ(one, other) or any(_values_differ(mine[name], theirs[name]) for name in tags)


def _values_differ(one: Node, other: Node) -> bool:
    mine, theirs = ({type_family(name) for name in node.types} for node in (one, other))
    if mine and theirs and mine.isdisjoint(theirs):
        return True
    if (listed := one.members) is not None and (others := other.members) is not None:
        return set(map(_comparable, listed)).isdisjoint(map(_comparable, others))
    return any(
        isinstance(low := above.get(least), int | float)
        and isinstance(high := below.get(most), int | float)
        and low > high
        for least, most in RANGES
        for above, below in ((one, other), (other, one))
    )


def _comparable(value: object) -> object:
    return type(value) if isinstance(value, dict | list) else value


def _look_distinct(one: Node, other: Node) -> bool:
    """Whether the author evidently tells them apart: a model writes only the keys of the branch that it chose."""
    if _fields(one) and _fields(other):
        return bool(_required(one) - _fields(other).keys() or _required(other) - _fields(one).keys())
    return all(any(node.get(keyword) is not None for keyword in _NARROWING) for node in (one, other))
