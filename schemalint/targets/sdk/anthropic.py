"""anthropic 2.25.0: `transform_schema` keeps what it knows, and moves the rest into the description."""

import re

from schemalint.schema.pointer import Json
from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft, Subschema

FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid")
_PATTERN_HELP = "the API does enforce patterns: to keep it, pass the schema as a dict in `output_config.format`"
_BEFORE_STRUCTURED_OUTPUTS = re.compile(r"claude-(3|(sonnet|opus)-4(-0|[-@]20|$))")


def has_structured_outputs(model: str | None) -> bool:
    return not _BEFORE_STRUCTURED_OUTPUTS.search(model or "")


def convert(draft: SdkDraft) -> None:
    for subschema in draft.root.walk():
        if "$ref" in subschema:
            edits.drop(draft, subschema, [key for key in subschema if key not in ("$defs", "$ref", "description")])
        else:
            _describe_the_rest(draft, subschema, _kept(draft, subschema))


def _is_scalar(value: Json) -> bool:
    return not isinstance(value, dict | list)


def _kept(draft: SdkDraft, subschema: Subschema) -> set[str]:
    """Settle the node's shape, and return the keywords that stay."""
    members = subschema.get("enum")
    literals = {"enum"} if isinstance(members, list) and members and all(map(_is_scalar, members)) else set()
    literals |= {"const"} if "const" in subschema and _is_scalar(subschema["const"]) else set()
    edits.one_of_to_any_of(subschema)
    composition = [keyword for keyword in ("anyOf", "oneOf", "allOf") if keyword in subschema]
    edits.drop(draft, subschema, composition[1:])
    kept = {"$defs", "description", "title", "type", *literals, *composition}
    if not literals:
        kept |= _kept_for_type(draft, subschema)
    if literals or composition:
        subschema.pop("type", None)
    elif "type" not in subschema:
        draft.refuse(subschema, "type", "raises on a value with no type", "give it a type in place of `Any`")
    return kept


def _kept_for_type(draft: SdkDraft, subschema: Subschema) -> set[str]:
    kept = set()
    if subschema.has_type("object"):
        edits.close(draft, subschema)
        subschema.setdefault("properties", {})
        kept |= {"properties", "additionalProperties", "required"}
    if subschema.has_type("string") and subschema.get("format") in FORMATS:
        kept.add("format")
    if subschema.has_type("array"):
        kept |= {"items", "minItems"} if subschema.get("minItems") in (0, 1) else {"items"}
    return kept


def _describe_the_rest(draft: SdkDraft, subschema: Subschema, kept: set[str]) -> None:
    # The SDK takes these two out and puts them back, so they come last.
    rest = sorted((key for key in subschema if key not in kept), key=lambda key: key in ("format", "minItems"))
    for keyword in rest:
        if keyword == "pattern":
            draft.lose(
                subschema, keyword, "moves `pattern` into the description, so nothing enforces it", _PATTERN_HELP
            )
        elif keyword == "definitions":
            what = "moves `definitions` into the description, which leaves references dangling"
            draft.lose(subschema, keyword, what, "rename it to `$defs`")
        else:
            edits.record_loss(draft, subschema, keyword, described=True)
    if rest:
        notes = "{" + ", ".join(f"{keyword}: {subschema.pop(keyword)}" for keyword in rest) + "}"
        subschema["description"] = f"{subschema['description']}\n\n{notes}" if "description" in subschema else notes
