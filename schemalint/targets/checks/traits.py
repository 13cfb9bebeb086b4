"""What `when = { is = [...] }` can say of a keyword. To add a trait, add a function."""

import re
from collections.abc import Callable

from schemalint.schema import Node
from schemalint.targets.checks import branches
from schemalint.targets.checks.constraints import CONSTRAINTS
from schemalint.targets.checks.survey import declared_types, survey

Trait = Callable[[Node, str], bool]
TRAITS: dict[str, Trait] = {}


def trait(test: Trait) -> Trait:
    TRAITS[test.__name__.replace("_", "-")] = test
    return test


@trait
def external(node: Node, keyword: str) -> bool:
    """A `$ref` to another document."""
    return not str(node.keywords[keyword]).startswith("#") and node.referent is None


@trait
def dangling(node: Node, keyword: str) -> bool:
    """A `$ref` to a part of this document that does not exist."""
    return str(node.keywords[keyword]).startswith("#") and node.referent is None


@trait
def to_definition(node: Node, keyword: str) -> bool:
    """A `$ref` to the root or to one of its definitions."""
    spelt_so = re.fullmatch(r"#(/(\$defs|definitions)/[^/]+)?", str(node.keywords[keyword]))
    return spelt_so is not None and node.referent is not None


@trait
def recursive(node: Node, _keyword: str) -> bool:
    """A `$ref` that closes a loop."""
    return node in survey(node.outline).recursive


@trait
def required_loop(node: Node, _keyword: str) -> bool:
    """A `$ref` that closes a loop with no optional property, null or empty array in it."""
    return node in survey(node.outline).required_loops


@trait
def nullable_loop(node: Node, _keyword: str) -> bool:
    """A `$ref` that closes a loop with no optional property in it."""
    return node in survey(node.outline).nullable_loops


@trait
def beside_constraint(node: Node, keyword: str) -> bool:
    """A keyword with a sibling that is more than an annotation."""
    return any(sibling != keyword and sibling in CONSTRAINTS for sibling in node.keywords)


@trait
def conflicting(node: Node, keyword: str) -> bool:
    """A list of branches of which two cannot hold at once."""
    return branches.have_conflict(node, keyword)


@trait
def overlapping(node: Node, keyword: str) -> bool:
    """A list of branches of which two plainly share a value."""
    return branches.have_overlap(node, keyword)


@trait
def closed_tuple(node: Node, _keyword: str) -> bool:
    """A keyword beside `"items": false`."""
    return node.keywords.get("items") is False


@trait
def on_non_object(node: Node, _keyword: str) -> bool:
    """A keyword on a node whose `type` is not `object`."""
    return "object" not in declared_types(node)


@trait
def names_undeclared(node: Node, keyword: str) -> bool:
    """A `required` that names a key missing from `properties`."""
    names = node.keywords[keyword]
    declared = {field.name for field in node.fields}
    return isinstance(names, list) and any(isinstance(name, str) and name not in declared for name in names)


@trait
def differs_only_in_case(node: Node, keyword: str) -> bool:
    """An `enum` with two strings that are equal but for letter case."""
    members = node.keywords[keyword]
    texts = {member for member in members if isinstance(member, str)} if isinstance(members, list) else set()
    return len({text.casefold() for text in texts}) < len(texts)
