"""langchain-google-genai 4.6.0: a tool is rebuilt from a few keywords, and what has no type becomes a string."""

from schemalint.targets.sdk import edits, google_genai
from schemalint.targets.sdk.draft import SdkDraft, Subschema

_KEPT = frozenset({"anyOf", "description", "enum", "items", "nullable", "properties", "required", "type"})
_USE_JSON_SCHEMA = 'for an answer, use `method="json_schema"`; for a tool, give it one plain type'


def convert(draft: SdkDraft) -> None:
    loops = edits.inline_references(draft)
    for subschema in loops:
        _make_string(draft, subschema, "$ref", "this recursive reference")
    fields = {id(field) for owner in draft.root.walk() for field in owner.children("properties")}
    for subschema in draft.root.walk():
        if id(subschema) in fields:
            _as_field(draft, subschema)
        if "oneOf" in subschema:
            _make_string(draft, subschema, "oneOf", "this tagged union")
        if subschema.get("additionalProperties") is False:
            del subschema["additionalProperties"]
        edits.drop(draft, subschema, [keyword for keyword in subschema if keyword not in _KEPT])
        google_genai.refuse_other_than_strings(draft, subschema)
        if "anyOf" not in subschema and subschema is not draft.root:
            subschema.setdefault("type", "string")


def _as_field(draft: SdkDraft, field: Subschema) -> None:
    if google_genai.flatten_null(field) and (branches := list(field.children("anyOf"))):
        draft.lose(field, "anyOf", "keeps only one type of this optional union", _USE_JSON_SCHEMA)
        del field["anyOf"]
        field.absorb(branches[-1])
    if field.has_type("object") and not field.properties and not field.get("additionalProperties"):
        _make_string(draft, field, "type", "this object")


def _make_string(draft: SdkDraft, subschema: Subschema, keyword: str, what: str) -> None:
    draft.lose(subschema, keyword, f"sends {what} as a string, which then fails validation", _USE_JSON_SCHEMA)
    del subschema[keyword]
    subschema["type"] = "string"
