"""Rewrites of types, listed values and tuples."""

from schemalint.schema import Node
from schemalint.schema.values import json_type
from schemalint.targets.checks.constraints import APPLIES_TO, CONSTRAINTS
from schemalint.targets.judge import Ruling
from schemalint.targets.portable.basic import Cost, Stuck, allow_null, remove
from schemalint.targets.portable.merging import clone
from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft, Subschema


def respell_nullable(_draft: SdkDraft, node: Node, _ruling: Ruling) -> None:
    if node.value.pop("nullable") is True:
        allow_null(node.value)


def split_types(_draft: SdkDraft, node: Node, _ruling: Ruling) -> None:
    """Turn a list of types into a union, each branch with the keywords that concern it."""
    subschema = node.value
    if not isinstance(subschema.get("type"), list) or "anyOf" in subschema:
        raise Stuck
    shape = subschema.split_off([keyword for keyword in subschema if keyword in CONSTRAINTS])
    branches = [_for_type(shape, name) for name in shape["type"]]
    subschema["anyOf"] = [branch for branch in branches if branch.get("enum") != []]


def _for_type(shape: Subschema, name: str) -> Subschema:
    branch: Subschema = clone(shape)
    branch["type"] = name
    for keyword in [keyword for keyword in branch if name not in APPLIES_TO.get(keyword, (name,))]:
        del branch[keyword]
    if name == "null":
        branch.pop("enum", None)
    elif isinstance(branch.get("enum"), list):
        fitting = (name, "integer") if name == "number" else (name,)
        branch["enum"] = [member for member in branch["enum"] if json_type(member) in fitting]
    return branch


def mend_enum(draft: SdkDraft, node: Node, ruling: Ruling) -> Cost | None:
    if isinstance(node.keywords.get("type"), list):
        split_types(draft, node, ruling)
        return None
    if not node.keywords["enum"]:
        raise Stuck
    if "type" not in node.keywords and node.types:
        node.value["type"] = sorted(node.types) if len(node.types) > 1 else min(node.types)
        return None
    return remove(draft, node, ruling)


def const_to_enum(_draft: SdkDraft, node: Node, _ruling: Ruling) -> None:
    edits.const_to_enum(node.value)


def tuple_to_list(_draft: SdkDraft, node: Node, ruling: Ruling) -> Cost:
    subschema = node.value
    positions = [*subschema.children("prefixItems", "items", "additionalItems")]
    distinct = [one for index, one in enumerate(positions) if one not in positions[:index]]
    if not distinct or not isinstance(subschema[ruling.keyword], list):
        raise Stuck
    for keyword in ("prefixItems", "additionalItems"):
        subschema.pop(keyword, None)
    subschema["items"] = distinct[0] if len(distinct) == 1 else Subschema(subschema.origin, {"anyOf": distinct})
    return Cost("the tuple becomes a list, whose positions are not told apart", is_loss=len(distinct) > 1)
