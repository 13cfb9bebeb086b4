"""genkit 1.42.0, with Google's plugins. Other providers get Zod 3's JSON Schema as it is."""

from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft, Subschema
from schemalint.targets.sdk.google_genai import OPENAPI
from schemalint.targets.sdk.typescript import zod

_IN_A_TOOL = frozenset({"description", "enum", "items", "nullable", "properties", "required", "type"})
_SCALARS = ("boolean", "integer", "number", "string")


def convert(draft: SdkDraft) -> None:
    zod.input_side(draft)
    for subschema in draft.root.walk():
        # An object that strips unknown keys is written as one that allows them.
        if subschema.properties and subschema.get("additionalProperties") is False:
            subschema["additionalProperties"] = True
    if draft.profile.provider != OPENAPI:
        return
    # Zod 3 has no definitions: a loop is a `$ref` to the place where it starts.
    edits.inline_references(draft)
    owners = list(draft.root.walk())
    optional = {
        id(field) for one in owners for name, field in one.properties.items() if name not in one.get("required", ())
    }
    for subschema in owners:
        _keep_first_type(draft, subschema, is_optional=id(subschema) in optional)
        if subschema.pop("additionalProperties", False) is not False and not subschema.properties:
            draft.lose(
                subschema, "additionalProperties", "turns this map into an object with no properties", edits.USE_ENTRIES
            )
    if draft.mode == "tool":
        _as_declaration(draft, draft.root)


def _as_declaration(draft: SdkDraft, subschema: Subschema) -> None:
    edits.drop(draft, subschema, [keyword for keyword in subschema if keyword not in _IN_A_TOOL])
    if isinstance(subschema.get("items"), list):
        edits.drop(draft, subschema, ["items"])
    if subschema.has_type("object"):
        subschema.setdefault("properties", {})
    for name, field in list(subschema.properties.items()):
        if isinstance(field, Subschema) and "type" not in field:
            draft.lose(
                field, "anyOf", "leaves out an argument with no single type", "give it one type, and use `.optional()`"
            )
            del subschema["properties"][name]
    for child in [*subschema.children("properties"), *subschema.children("items")]:
        _as_declaration(draft, child)


def _keep_first_type(draft: SdkDraft, subschema: Subschema, *, is_optional: bool) -> None:
    """Zod 3 writes a union of bare scalars as a list of types, of which the plugins keep one."""
    branches = list(subschema.children("anyOf"))
    if branches and all(
        one.keys() <= {"type", "description"} and one.get("type") in (*_SCALARS, "null") for one in branches
    ):
        names, origin = [one["type"] for one in branches], "anyOf"
    elif isinstance(subschema.get("type"), list):
        names, origin = subschema["type"], "type"
    else:
        return
    first, *others = [name for name in names if name != "null"] or ["null"]
    if "null" in names and draft.mode == "tool":
        subschema["nullable"] = True
    elif "null" in names and not is_optional:
        cure = "use `.optional()`, or @genkit-ai/google-genai 1.23 or later"
        draft.lose(subschema, origin, "drops null from this type, so the model must give a value", cure)
    if others:
        draft.lose(subschema, origin, f"keeps only `{first}` of this union", "give each type a field of its own")
    subschema.pop("anyOf", None)
    subschema["type"] = first
