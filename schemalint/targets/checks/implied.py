"""Whether a keyword only repeats what its siblings say, so that an engine loses nothing by dropping it."""

from math import inf

from schemalint.schema import Node
from schemalint.schema.pointer import Json
from schemalint.targets.checks.constraints import is_for_other_types
from schemalint.targets.checks.survey import declared_types

_IDLE_WHEN_EMPTY = ("dependencies", "dependentRequired", "patternProperties", "properties", "required")
_FORMAT_LENGTHS: dict[str, tuple[float, float]] = {
    "date": (10, 10),
    "date-time": (20, inf),
    "email": (3, inf),
    "hostname": (1, inf),
    "ipv4": (7, 15),
    "time": (9, inf),
    "uri": (2, inf),
    "uuid": (36, 36),
}


def is_implied(node: Node, keyword: str) -> bool:
    value, types = node.keywords[keyword], declared_types(node)
    if is_for_other_types(keyword, types) or (keyword in _IDLE_WHEN_EMPTY and value in ([], {})):
        return True
    if keyword == "multipleOf" and value == 1 and types == ["integer"]:
        return True
    if keyword != "$ref" and (referent := node.referent):
        return _all_imply([referent], keyword, value)
    if keyword != "const" and "const" in node.keywords:
        return _all_pass([node.keywords["const"]], keyword, value)
    if keyword != "enum" and isinstance(members := node.keywords.get("enum"), list):
        return _all_pass(members, keyword, value)
    if branches := [branch for branch in node.under("anyOf", "oneOf", "allOf") if branch.keyword != keyword]:
        return _all_imply(branches, keyword, value)
    return keyword in ("minLength", "maxLength") and _length_follows(node, keyword)


def _all_imply(alternatives: list[Node], keyword: str, value: Json) -> bool:
    return all(_implies(branch, keyword, value) for node in alternatives for branch in node.branches)


def _implies(node: Node, keyword: str, value: Json) -> bool:
    if node.keywords.get(keyword) == value or is_for_other_types(keyword, node.types):
        return True
    if node.members is not None:
        return _all_pass(node.members, keyword, value)
    if keyword == "type":
        allowed = value if isinstance(value, list) else [value]
        return bool(node.types) and all(
            name in allowed or (name == "integer" and "number" in allowed) for name in node.types
        )
    held = node.keywords.get(keyword)
    if keyword == "required" and isinstance(held, list) and isinstance(value, list):
        return all(name in held for name in value)
    return False


def _all_pass(members: list[Json], keyword: str, value: Json) -> bool:
    if keyword == "type" and value == "string":  # The common case needs no validator.
        return all(isinstance(member, str) for member in members)
    from schemalint.schema.validation import BulkValidator

    validator = BulkValidator({keyword: value}, formats=True)
    return all(validator.accepts(member) for member in members)


def _length_follows(node: Node, keyword: str) -> bool:
    bound, pattern = node.keywords[keyword], node.keywords.get("pattern")
    if (lengths := _FORMAT_LENGTHS.get(str(node.keywords.get("format")))) is None and isinstance(pattern, str):
        from schemalint.targets.checks.regex import match_lengths

        lengths = match_lengths(pattern)
    if lengths is None or not isinstance(bound, int | float):
        return False
    return lengths[0] >= bound if keyword == "minLength" else lengths[1] <= bound
