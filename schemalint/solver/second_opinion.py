"""jsonschema-rs's own inclusion check, used only on schemas that it is known to judge soundly and quickly."""

import jsonschema_rs

from schemalint.schema.dialects import Draft, draft_of
from schemalint.schema.outline import Outline
from schemalint.schema.pointer import Json
from schemalint.schema.referee import is_panic

# The library cannot be interrupted, and its work can be exponential in the number of alternatives.
_MAX_SUBSCHEMAS = 200
_MAX_ALTERNATIVES = 4096
_BRANCHING = ("not", "if", "contains", "dependentRequired", "dependentSchemas", "patternProperties")
_UNTRUSTED = frozenset({"$dynamicRef", "$ref", "unevaluatedItems", "unevaluatedProperties"})


def proves_inclusion(inner: Json, outer: Json, *, generated: bool) -> bool:
    """A proof under standard semantics serves for generated too, unless a keyword means more there."""
    untrusted = _UNTRUSTED | {"format", "nullable"} if generated else _UNTRUSTED
    try:
        if not (_is_tame(inner, untrusted) and _is_tame(outer, untrusted)):
            return False
        wide, narrow = (
            jsonschema_rs.canonicalize(side, validate_formats=False, offline=True) for side in (outer, inner)
        )
        return bool(wide.covers(narrow) == jsonschema_rs.canonical.Containment.YES)
    except BaseException as error:
        if isinstance(error, RecursionError | ValueError | jsonschema_rs.ReferencingError) or is_panic(error):
            return False
        raise


def _is_tame(document: Json, untrusted: frozenset[str]) -> bool:
    nodes = [node.keywords for node in Outline(document).nodes.values()]
    if len(nodes) > _MAX_SUBSCHEMAS or draft_of(document) is not Draft.V2020:
        return False
    alternatives = 1
    for keywords in nodes:
        for keyword, value in keywords.items():
            if keyword in _BRANCHING or keyword in ("anyOf", "oneOf"):
                width = len(value) if isinstance(value, list | dict) else 1
                alternatives *= width + 1 if keyword == "anyOf" else 2**width
    return alternatives <= _MAX_ALTERNATIVES and all(map(untrusted.isdisjoint, nodes))
