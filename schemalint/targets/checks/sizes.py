"""The sizes that a profile can cap under `[limits]`, counted as the vendors count: without following `$ref`."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from schemalint.schema import Node
from schemalint.schema.keywords import DEFINITIONS
from schemalint.schema.pointer import Json
from schemalint.targets.checks.survey import KeywordSurvey

_LONG_ENUM = 250

# What each node adds to the size. A finding goes to the node that adds most.
Shares = dict[Node, int]


class Size(Struct, frozen=True):
    """One whose name starts with `request-` is summed over the enforced schemas of a request."""

    measure: Callable[[KeywordSurvey], Shares]
    unit: str
    keyword: str
    help: str
    # A cheap figure that the size cannot exceed, which spares most schemas the count.
    at_most: Callable[[KeywordSurvey], float]


SIZES: dict[str, Size] = {}


def _size(
    unit: str, keyword: str, help: str, at_most: Callable[[KeywordSurvey], float] = lambda _: math.inf
) -> Callable[[Callable[[KeywordSurvey], Shares]], Size]:
    def register(measure: Callable[[KeywordSurvey], Shares]) -> Size:
        return SIZES.setdefault(measure.__name__.replace("_", "-"), Size(measure, unit, keyword, help, at_most))

    return register


def _node_count(survey: KeywordSurvey) -> int:
    return len(survey.values)


def _only_with(keyword: str) -> Callable[[KeywordSurvey], float]:
    return lambda survey: math.inf if keyword in survey.uses else 0


def _tree(node: Node) -> Node:
    """The root or the definition that holds a node."""
    while node.parent and node.keyword not in DEFINITIONS:
        node = node.parent
    return node


def _inline_objects(survey: KeywordSurvey) -> Iterator[Node]:
    return (node for node in survey.objects if _tree(node) is survey.root)


def _enums(survey: KeywordSurvey) -> Iterator[tuple[Node, list[Json]]]:
    return ((node, held) for node in survey.uses.get("enum", ()) if isinstance(held := node.keywords["enum"], list))


def _length(values: Iterable[Json]) -> int:
    return sum(len(value) for value in values if isinstance(value, str))


@_size("properties", "properties", "split the schema over several calls", _node_count)
def properties(survey: KeywordSurvey) -> Shares:
    """Properties in the root, or in any one definition."""
    trees: dict[Node, Shares] = {}
    for node in survey.objects:
        trees.setdefault(_tree(node), {})[node] = len(node.fields)
    return max(trees.values(), key=lambda shares: sum(shares.values()), default={})


@_size("levels of nested objects", "properties", "flatten it, or move a part into `$defs`", lambda s: len(s.objects))
def depth(survey: KeywordSurvey) -> Shares:
    """Levels of objects with `properties`, in the root or in any one definition. Arrays and unions add none."""
    levels: Shares = {}
    for node in survey.values:
        above = levels[node.parent] if node.parent and node.keyword not in DEFINITIONS else 0
        levels[node] = above + ("properties" in node.keywords)
    deepest = max(levels, key=levels.__getitem__)
    return {deepest: levels[deepest]}


@_size("characters of names and listed values", "properties", "shorten the names and values, or split the schema")
def characters(survey: KeywordSurvey) -> Shares:
    """Characters in property names, definition names, and the strings of `enum` and `const`."""
    shares: Shares = {}
    for keyword in ("properties", "$defs", "definitions", "enum", "const"):
        for node in survey.uses.get(keyword, ()):
            held = node.keywords[keyword]
            texts = held if keyword != "const" and isinstance(held, dict | list) else [held]
            shares[node] = shares.get(node, 0) + _length(texts)
    return shares


@_size(
    "enum values", "enum", "use a plain string and check it after parsing, or choose in two steps", _only_with("enum")
)
def enum_values(survey: KeywordSurvey) -> Shares:
    """Values in all enums together."""
    return {node: len(members) for node, members in _enums(survey)}


@_size(
    f"characters in an enum of over {_LONG_ENUM} values",
    "enum",
    "shorten the values, or choose in two steps",
    _only_with("enum"),
)
def long_enum_characters(survey: KeywordSurvey) -> Shares:
    """Characters in any one enum of more than 250 values."""
    lengths = {node: _length(members) for node, members in _enums(survey) if len(members) > _LONG_ENUM}
    return dict(Counter(lengths).most_common(1))


@_size(
    "as the sum of all `maxItems`",
    "maxItems",
    "remove large bounds, and check the length after parsing",
    _only_with("maxItems"),
)
def max_items_total(survey: KeywordSurvey) -> Shares:
    """The sum of every `maxItems`."""
    bounds = {node: node.keywords["maxItems"] for node in survey.uses.get("maxItems", ())}
    return {node: bound for node, bound in bounds.items() if isinstance(bound, int)}


@_size("strict tools in one request", "strict", "set `strict` only on the tools that need it", lambda _: 1)
def request_tools(survey: KeywordSurvey) -> Shares:
    """Strict tools in a request."""
    return {survey.root: 1}


@_size("optional properties in one request", "required", "require more of them, or split the request", _node_count)
def request_optional(survey: KeywordSurvey) -> Shares:
    """Optional properties in a request, outside definitions."""
    return {node: sum(not field.required for field in node.fields) for node in _inline_objects(survey)}


@_size("nullable or union properties in one request", "anyOf", "make some optional and not nullable", _node_count)
def request_unions(survey: KeywordSurvey) -> Shares:
    """Properties with `anyOf` or a list of types in a request, outside definitions."""
    return {node: sum(_is_union(field.node) for field in node.fields) for node in _inline_objects(survey)}


@_size("fields in one request", "properties", "send fewer tools, or smaller ones", _node_count)
def request_fields(survey: KeywordSurvey) -> Shares:
    """Properties in a request."""
    return {node: len(node.fields) for node in survey.objects}


def _is_union(node: Node) -> bool:
    return "anyOf" in node.keywords or isinstance(node.keywords.get("type"), list)
