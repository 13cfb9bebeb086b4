"""The JSON Schema that every helper starts from: Zod 4's own, or that of `zod-to-json-schema` for Zod 3."""

from collections.abc import Mapping, Set

from schemalint.schema.keywords import SAFE_INTEGER
from schemalint.schema.pointer import Json
from schemalint.targets.sdk import edits, gemini_declarations
from schemalint.targets.sdk.draft import SdkDraft, SdkEffect, Subschema

_IMPLIED = (("minimum", -SAFE_INTEGER), ("maximum", SAFE_INTEGER), ("propertyNames", {"type": "string"}))
# Before 4.6, Zod's pattern for an address has lookaheads.
_EARLY_EMAIL = r"^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$"
_AFFIXES = ("starts_with", "ends_with", "includes")


def is_zod3(draft: SdkDraft) -> bool:
    return draft.library == "zod3"


def is_written_out(draft: SdkDraft) -> bool:
    """Whether a call gives its SDK a JSON Schema, which passes by all that the SDK does to Zod."""
    return draft.is_literal and draft.mode is not None


def is_implied(keywords: Mapping[str, Json], keyword: str) -> bool:
    """Whether Zod 4 adds a keyword that the code never asked for, and that Zod 3 leaves out."""
    if keyword in ("pattern", "format") and "format" in keywords:
        return (keywords["format"] in _AFFIXES) == (keyword == "format")
    return (keyword, keywords.get(keyword)) in _IMPLIED


def is_implied_loss(draft: SdkDraft, loss: SdkEffect) -> bool:
    declared = draft.declared.at(loss.pointer)
    return declared is not None and is_implied(declared.keywords, loss.keyword)


def input_side(draft: SdkDraft) -> None:
    """Draft 7, with the keys that have a default left optional."""
    if is_written_out(draft):
        return
    _start(draft)
    for subschema in draft.root.walk():
        _list_items(subschema, closes=not is_zod3(draft))


def output_side(draft: SdkDraft) -> None:
    """What `z.toJSONSchema` writes unless told otherwise: closed objects, whose defaults are always present."""
    if is_written_out(draft):
        return
    _start(draft)
    for subschema in draft.root.walk():
        if is_zod3(draft):
            _list_items(subschema, closes=False)
        elif "properties" in subschema:
            subschema.setdefault("additionalProperties", False)
            required = subschema.get("required", ())
            if keys := [key for key, held in subschema.properties.items() if key in required or has_default(held)]:
                subschema["required"] = keys


def fit_to_gemini(draft: SdkDraft, *kept: Set[str]) -> None:
    """Gemini's OpenAPI dialect has no list of types."""
    for subschema in draft.root.walk():
        if isinstance(subschema.get("type"), list):
            names = subschema.pop("type")
            if "null" in names:
                subschema["nullable"] = True
            branches = [Subschema(subschema.origin, {"type": name}) for name in names if name != "null"]
            subschema.update(branches[0] if len(branches) == 1 else {"anyOf": branches})
    gemini_declarations.fit(draft, *kept)


def has_default(subschema: object) -> bool:
    return isinstance(subschema, dict) and "default" in subschema


def _start(draft: SdkDraft) -> None:
    draft.root.pop("$schema", None)
    if is_zod3(draft):
        for subschema in draft.root.walk():
            _as_zod3(subschema)
    for subschema in draft.root.walk() if draft.library == "zod4.5" else ():
        if subschema.get("format") == "email" and "pattern" in subschema:
            subschema["pattern"] = _EARLY_EMAIL


def _as_zod3(subschema: Subschema) -> None:
    for keyword in [keyword for keyword in subschema if is_implied(subschema, keyword)]:
        del subschema[keyword]
    edits.one_of_to_any_of(subschema)
    if "properties" in subschema:
        is_loose = subschema.setdefault("additionalProperties", False) == {}
        subschema["additionalProperties"] = is_loose or subschema["additionalProperties"]


def _list_items(subschema: Subschema, *, closes: bool) -> None:
    if "prefixItems" in subschema:
        rest = subschema.get("items", False)
        subschema["items"] = subschema.pop("prefixItems")
        if rest is not False or closes:
            subschema["additionalItems"] = rest
