"""openai-agents 0.30.0: what `output_type` and `function_tool` do, through `ensure_strict_json_schema`."""

from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft
from schemalint.targets.sdk.openai import make_strict

_VISITED = ("properties", "items", "anyOf", "oneOf", "allOf")


def convert(draft: SdkDraft) -> None:
    if draft.strict is not False or not edits.is_root_model(draft):
        edits.wrap_root(draft, "response")
    if draft.strict is False:
        return
    draft.strict = True
    make_strict(draft, _VISITED, edits.wrap_reference)
    for subschema in draft.root.walk("$defs", "definitions", *_VISITED):
        edits.one_of_to_any_of(subschema)
        if subschema.invites_extra_keys:
            cure = f"{edits.USE_ENTRIES}; or turn strict mode off"
            draft.refuse(subschema, "additionalProperties", "raises on an object that allows any key", cure)
