"""The conditions that narrow a fact, as the keys of its `when` and `unless` tables. To add one, add a function."""

from collections.abc import Callable, Mapping
from typing import Any

from schemalint.schema import Node
from schemalint.schema.pointer import Json
from schemalint.schema.values import are_equal, json_type
from schemalint.targets.checks.loops import references_past
from schemalint.targets.checks.survey import declared_types
from schemalint.targets.checks.traits import TRAITS
from schemalint.targets.facts import Fact

# The annotation of the third parameter is what a profile may give as the condition's argument.
Condition = Callable[[Node, str, Any], bool]
CONDITIONS: dict[str, Condition] = {}
_LOWER = (("minimum", 0), ("exclusiveMinimum", 1))
_UPPER = (("maximum", 0), ("exclusiveMaximum", -1))


def applies(fact: Fact, node: Node, keyword: str) -> bool:
    return _all_hold(fact.when, node, keyword) and not (fact.unless and _all_hold(fact.unless, node, keyword))


def _all_hold(conditions: Mapping[str, Any], node: Node, keyword: str) -> bool:
    for name, argument in conditions.items():  # noqa: SIM110 (this is the hottest loop, and a generator is slower)
        if not CONDITIONS[name](node, keyword, argument):
            return False
    return True


def condition(test: Condition) -> Condition:
    CONDITIONS[test.__name__.rstrip("_").replace("_", "-")] = test
    return test


def _members(node: Node, keyword: str) -> list[Json]:
    held = node.keywords.get(keyword)
    return held if keyword == "enum" and isinstance(held, list) else [held]


def _kind(held: Json) -> str:
    return "integer" if isinstance(held, float) and held.is_integer() else json_type(held)


@condition
def is_(node: Node, keyword: str, names: list[str]) -> bool:
    """The keyword has one of these traits."""
    return keyword in node.keywords and any(TRAITS[name](node, keyword) for name in names)


@condition
def root(node: Node, _keyword: str, wanted: bool) -> bool:
    """The node is the root."""
    return (node.parent is None) is wanted


@condition
def inside(node: Node, _keyword: str, keywords: list[str]) -> bool:
    """The node is somewhere under one of these keywords."""
    while node.parent and node.keyword not in keywords:
        node = node.parent
    return node.keyword in keywords


@condition
def type_(node: Node, _keyword: str, types: list[str]) -> bool:
    """The node's `type` names one of these."""
    return any(name in types for name in declared_types(node))


@condition
def type_list(node: Node, _keyword: str, wanted: bool) -> bool:
    """The node's `type` is a list."""
    return isinstance(node.keywords.get("type"), list) is wanted


@condition
def value(node: Node, keyword: str, values: list[Any]) -> bool:
    """The keyword's value is one of these."""
    held = node.keywords.get(keyword)
    return any(are_equal(held, listed) for listed in values)


@condition
def value_type(node: Node, keyword: str, types: list[str]) -> bool:
    """The keyword's value has one of these types, where `number` is one with a fraction."""
    return _kind(node.keywords.get(keyword)) in types


@condition
def above(node: Node, keyword: str, bound: float) -> bool:
    """The keyword's value is a number above this."""
    return isinstance(held := node.keywords.get(keyword), int | float) and held > bound


@condition
def count_above(node: Node, keyword: str, bound: int) -> bool:
    """The keyword holds more branches, values or keys than this."""
    return isinstance(held := node.keywords.get(keyword), list | dict) and len(held) > bound


@condition
def empty(node: Node, keyword: str, wanted: bool) -> bool:
    """The keyword holds an empty list or table."""
    return (node.keywords.get(keyword) in ([], {})) is wanted


@condition
def member_type(node: Node, keyword: str, types: list[str]) -> bool:
    """A value of the `enum` or `const` has one of these types."""
    return any(_kind(member) in types for member in _members(node, keyword))


@condition
def member_contains(node: Node, keyword: str, texts: list[str]) -> bool:
    """A string of the `enum` or `const` contains one of these."""
    return any(text in member for member in _members(node, keyword) if isinstance(member, str) for text in texts)


@condition
def beside(node: Node, keyword: str, keywords: list[str]) -> bool:
    """The node also has one of these keywords."""
    return any(sibling != keyword and sibling in node.keywords for sibling in keywords)


@condition
def beside_other_than(node: Node, keyword: str, keywords: list[str]) -> bool:
    """The node also has a keyword that is not one of these."""
    return any(sibling != keyword and sibling not in keywords for sibling in node.keywords)


@condition
def branch_has(node: Node, keyword: str, keywords: list[str]) -> bool:
    """A subschema directly under the keyword has one of these keywords."""
    return any(wanted in branch.keywords for branch in node.under(keyword) for wanted in keywords)


@condition
def regex(node: Node, keyword: str, features: list[str]) -> bool:
    """The node's `pattern`, or for `patternProperties` one of its keys, has one of these features."""
    from schemalint.targets.checks import regex

    keyed = node.keywords.get(keyword) if keyword == "patternProperties" else None
    patterns = list(keyed) if isinstance(keyed, dict) else [node.keywords.get("pattern")]
    return any(isinstance(pattern, str) and not regex.features(pattern).isdisjoint(features) for pattern in patterns)


@condition
def repeats_above(node: Node, _keyword: str, bound: int) -> bool:
    """The node's `pattern` has a `{n,m}` count above this."""
    from schemalint.targets.checks.regex import largest_repeat

    return isinstance(pattern := node.keywords.get("pattern"), str) and largest_repeat(pattern) > bound


@condition
def format_(node: Node, _keyword: str, formats: list[str]) -> bool:
    """The node's `format` is one of these."""
    return node.keywords.get("format") in formats


@condition
def draft(node: Node, _keyword: str, names: list[str]) -> bool:
    """The root's `$schema` contains one of these, such as `draft-04`."""
    return any(name in str(node.outline.root.keywords.get("$schema")) for name in names)


@condition
def starts_with(node: Node, keyword: str, texts: list[str]) -> bool:
    """The keyword's value is a string that starts with one of these."""
    return isinstance(held := node.keywords.get(keyword), str) and held.startswith(tuple(texts))


@condition
def magnitude_above(node: Node, keyword: str, bound: float) -> bool:
    """The keyword's value is a number further from zero than this."""
    return isinstance(held := node.keywords.get(keyword), int | float) and abs(held) > bound


@condition
def span_above(node: Node, _keyword: str, count: int) -> bool:
    """The node has a numeric bound, and more integers than this are within its bounds."""
    lowest = [held + step for name, step in _LOWER if isinstance(held := node.keywords.get(name), int | float)]
    highest = [held + step for name, step in _UPPER if isinstance(held := node.keywords.get(name), int | float)]
    return min(highest) >= max(lowest) + count if lowest and highest else bool(lowest or highest)


@condition
def references_above(node: Node, _keyword: str, count: int) -> bool:
    """The `$ref` is the first past this many nested ones, on some path that goes round no loop."""
    return node in references_past(node.outline, count)


@condition
def required(node: Node, _keyword: str, wanted: bool) -> bool:
    """The node is the schema of a required property."""
    return ((field := node.outline.field_at(node.pointer)) is not None and field.required) is wanted
