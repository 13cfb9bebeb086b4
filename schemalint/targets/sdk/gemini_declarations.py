"""How frameworks fit a schema to Gemini's OpenAPI dialect: where Google's SDK raises, they leave keywords out."""

from collections.abc import Set

from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft
from schemalint.targets.sdk.google_genai import SCHEMA_FIELDS, flatten_null

_ACCEPTED = SCHEMA_FIELDS - {"additionalProperties"}


def fit(draft: SdkDraft, kept: Set[str] = _ACCEPTED) -> None:
    edits.cut_loops(draft, edits.inline_references(draft))
    for subschema in draft.root.walk():
        edits.one_of_to_any_of(subschema)
        flatten_null(subschema)
        edits.const_to_enum(subschema)
        if subschema.get("additionalProperties") is False:
            del subschema["additionalProperties"]
        edits.drop(draft, subschema, [keyword for keyword in subschema if keyword not in kept])
