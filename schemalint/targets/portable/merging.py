"""Fold two subschemas that must both hold into one."""

from schemalint.schema.pointer import Json
from schemalint.targets.checks.constraints import CONSTRAINTS
from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft, Subschema, TooLarge

_MOST_LINKS = 100


def clone(value: Json) -> Json:
    if isinstance(value, dict):
        copy = {key: clone(inner) for key, inner in value.items()}
        return Subschema(value.origin, copy) if isinstance(value, Subschema) else copy
    return [clone(inner) for inner in value] if isinstance(value, list) else value


def merge(draft: SdkDraft, into: Subschema, other: Subschema, depth: int = 0) -> list[str]:
    """Returns the keywords of `other` that clashed and were left out."""
    for subschema in (into, other):
        for _ in range(_MOST_LINKS):
            if not (definition := draft.referent(subschema)):
                break
            edits.inline(draft, subschema, definition, depth)
        else:
            raise TooLarge
    clashes = []
    for keyword in [keyword for keyword in other if keyword in into and into[keyword] != other[keyword]]:
        if keyword == "properties":
            clashes += _merge_properties(draft, into, other, depth)
        elif (both := _both(keyword, into[keyword], other[keyword])) is not None:
            into[keyword] = both
        elif keyword in CONSTRAINTS:
            clashes.append(keyword)
    into.absorb(other)
    return clashes


def _merge_properties(draft: SdkDraft, into: Subschema, other: Subschema, depth: int) -> list[str]:
    clashes = []
    merged = into["properties"] = dict(into.properties)
    for name, theirs in other.properties.items():
        mine = merged.setdefault(name, theirs)
        if mine != theirs:
            both_tables = isinstance(mine, Subschema) and isinstance(theirs, Subschema)
            clashes += merge(draft, mine, theirs, depth + 1) if both_tables else ["properties"]
    return clashes


def _both(keyword: str, mine: Json, theirs: Json) -> Json:
    """The one value of a keyword that says both, if there is one."""
    if keyword in ("required", "allOf") and isinstance(mine, list) and isinstance(theirs, list):
        return [*mine, *(entry for entry in theirs if entry not in mine)]
    if keyword in ("enum", "type"):
        mine, theirs = (held if isinstance(held, list) else [held] for held in (mine, theirs))
        shared = [entry for entry in mine if entry in theirs]
        return shared[0] if keyword == "type" and len(shared) == 1 else shared or None
    if isinstance(mine, int | float) and isinstance(theirs, int | float):
        if keyword.startswith(("min", "exclusiveMin")):
            return max(mine, theirs)
        if keyword.startswith(("max", "exclusiveMax")):
            return min(mine, theirs)
    return None
