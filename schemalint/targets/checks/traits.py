"""What `when = { is = [...] }` can say of a keyword. To add a trait, add a function."""

import re
from collections.abc import Callable

from schemalint.schema import Node
from schemalint.schema.keywords import JSON_TYPES
from schemalint.targets.checks import branches
from schemalint.targets.checks.constraints import CONSTRAINTS, is_for_other_types
from schemalint.targets.checks.implied import is_implied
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
def dangling_from_root(node: Node, keyword: str) -> bool:
    """A dangling `$ref` that also names nothing when each embedded `$id` is overlooked."""
    pointer = str(node.keywords[keyword]).removeprefix("#")
    return dangling(node, keyword) and not (pointer[:1] in ("", "/") and node.outline.at(pointer))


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
def exclusive(node: Node, keyword: str) -> bool:
    """A list of branches of which no two can hold at once."""
    return branches.are_exclusive(node, keyword)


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


@trait
def implied(node: Node, keyword: str) -> bool:
    """A keyword that rules out nothing more than the `type`, `enum`, branches, `$ref` or `pattern` beside it."""
    return is_implied(node, keyword)


@trait
def untyped(node: Node, _keyword: str) -> bool:
    """A keyword on a node that has no `type`, and is not the schema of a key."""
    return "type" not in node.keywords and node.keyword != "propertyNames"


@trait
def misnamed(node: Node, keyword: str) -> bool:
    """A `type` that names no JSON type, or one in capitals."""
    names = held if isinstance(held := node.keywords[keyword], list) else [held]
    return not all(isinstance(name, str) and name in JSON_TYPES for name in names)


@trait
def above_maximum(node: Node, keyword: str) -> bool:
    """A `minimum`, `minLength` or `minItems` above the maximum beside it."""
    least, most = node.keywords[keyword], node.keywords.get(dict(branches.RANGES).get(keyword, ""))
    return isinstance(least, int | float) and isinstance(most, int | float) and least > most


@trait
def above_declared(node: Node, keyword: str) -> bool:
    """A `minItems` or `minProperties` above the number of `prefixItems` or `properties`."""
    declared = node.under("prefixItems" if keyword == "minItems" else "properties")
    return isinstance(least := node.keywords[keyword], int) and least > len(declared)


@trait
def tagged_in_place(node: Node, keyword: str) -> bool:
    """A list of branches that differ in type, in listed strings or in a required key, none of them behind a `$ref`."""
    return branches.are_tagged_in_place(node, keyword)


@trait
def beside_optional(node: Node, _keyword: str) -> bool:
    """A keyword on an object that has an optional property."""
    return not all(field.required for field in node.fields)


@trait
def on_closed_object(node: Node, _keyword: str) -> bool:
    """A keyword beside `"additionalProperties": false`."""
    return node.keywords.get("additionalProperties") is False


@trait
def beside_extra_keys(node: Node, _keyword: str) -> bool:
    """A keyword beside an `additionalProperties` that is not `false`."""
    return node.keywords.get("additionalProperties", False) is not False


@trait
def on_short_tuple(node: Node, _keyword: str) -> bool:
    """A keyword on an array whose `minItems` does not ask for all its `prefixItems`."""
    least = node.keywords.get("minItems")
    return (least if isinstance(least, int) else 0) < len(node.under("prefixItems"))


@trait
def bears_on_declared(node: Node, keyword: str) -> bool:
    """A `patternProperties` that matches a declared key, or a `propertyNames` that forbids one."""
    from schemalint.schema.patterns import matches
    from schemalint.schema.validation import BulkValidator

    names = [field.name for field in node.fields]
    if keyword == "propertyNames":
        validator = BulkValidator(node.keywords[keyword])
        return any(validator.accepts(name) is False for name in names)
    return any(matches(str(child.key), name) for child in node.under(keyword) for name in names)


@trait
def inapplicable(node: Node, keyword: str) -> bool:
    """A keyword for values of another type than the node's."""
    return is_for_other_types(keyword, declared_types(node))


@trait
def by_pointer(node: Node, keyword: str) -> bool:
    """A `$ref` that is spelt `#` or starts with `#/`."""
    return f"{node.keywords[keyword]}/".startswith("#/")


@trait
def beyond_plain_keys(node: Node, keyword: str) -> bool:
    """A `$ref` that names an anchor, has an escape, or passes through a list."""
    return re.search(r"#[^/]|#.*[~%]|/(allOf|anyOf|oneOf|prefixItems)/\d", str(node.keywords[keyword])) is not None


@trait
def on_typed_map(node: Node, _keyword: str) -> bool:
    """A keyword beside an `additionalProperties` that is a schema, and not `true` or `false`."""
    return isinstance(node.keywords.get("additionalProperties"), dict)
