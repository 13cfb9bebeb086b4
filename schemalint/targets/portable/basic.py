"""What every rewrite shares, and the last resort of removing a keyword."""

from typing import NamedTuple

from schemalint.schema import Node
from schemalint.schema.keywords import ANNOTATIONS, APPLICATORS, DEFINITIONS, IDENTIFIERS
from schemalint.targets.checks.constraints import constrains
from schemalint.targets.judge import Ruling
from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft, Subschema
from schemalint.wording import as_json, shown

# Dropping one of these drops those that depend on it.
_GOES_WITH = {"if": ("then", "else"), "contains": ("minContains", "maxContains")}


class Stuck(Exception):
    """No edit answers the refusal without changing what the schema is for."""


class Cost(NamedTuple):
    """A lost constraint lets more values through. Any other edit narrows or respells the output."""

    text: str
    is_loss: bool = False


def remove(_draft: SdkDraft, node: Node, ruling: Ruling) -> Cost | None:
    keyword, subschema = ruling.keyword, node.value
    is_loss = constrains(node, keyword)
    held = subschema.pop(keyword)
    for follower in _GOES_WITH.get(keyword, ()):
        subschema.pop(follower, None)
    if not is_loss:
        return None if keyword in IDENTIFIERS else Cost(f"`{keyword}` is removed")
    if keyword in APPLICATORS:
        return Cost(f"`{keyword}` is removed", is_loss=True)
    edits.append_note(subschema, f"{keyword}: {as_json(held)}")
    return Cost(f"`{keyword}` ({shown(held)}) is moved into the description", is_loss=True)


def allow_null(subschema: Subschema) -> None:
    null = Subschema(subschema.origin, {"type": "null"})
    moved = [keyword for keyword in subschema if keyword not in ANNOTATIONS and keyword not in DEFINITIONS]
    if moved == ["anyOf"]:
        subschema["anyOf"] = [*subschema["anyOf"], null]
    elif moved:
        subschema["anyOf"] = [subschema.split_off(moved), null]
