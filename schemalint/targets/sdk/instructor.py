"""instructor 1.18.0. Its default mode is a tool that is not strict; its JSON Schema mode is strict."""

from schemalint.targets.advice import advice_for
from schemalint.targets.sdk import anthropic, edits, gemini_declarations, google_genai
from schemalint.targets.sdk.draft import SdkDraft
from schemalint.targets.sdk.openai import make_strict

_VISITED = ("properties", "items", "anyOf", "oneOf", "allOf", "prefixItems")
_BARRED_ON_BEDROCK = ("minimum", "maximum", "multipleOf", "minLength", "maxLength")
_KEPT_IN_GEMINI_TOOLS = frozenset(
    {"anyOf", "description", "enum", "example", "format", "items", "nullable", "properties", "required", "type"}
)


def convert(draft: SdkDraft) -> None:
    provider = draft.profile.provider
    draft.mode = draft.mode or ("output" if provider == google_genai.OPENAPI else "tool")
    if draft.strict is None:
        draft.strict = draft.mode == "output"
    edits.wrap_root(draft, "content")
    if provider == google_genai.OPENAPI and draft.mode == "tool":
        gemini_declarations.fit(draft, _KEPT_IN_GEMINI_TOOLS)
    elif provider in (google_genai.OPENAPI, "gemini"):
        google_genai.convert(draft)
    elif draft.strict:
        {"anthropic": anthropic.convert, "bedrock": _for_bedrock}.get(provider, _for_openai)(draft)


def _for_openai(draft: SdkDraft) -> None:
    make_strict(draft, _VISITED, lambda _: None)
    for subschema in draft.root.walk("$defs", "definitions", *_VISITED):
        extra = subschema.get("additionalProperties")
        if isinstance(extra, dict) or (extra and not subschema.properties) or "patternProperties" in subschema:
            cure = f"{edits.USE_ENTRIES}; or pass `strict=False`"
            draft.refuse(subschema, "additionalProperties", "raises on a map in strict mode", cure)
        elif extra:
            edits.close(draft, subschema)


def _for_bedrock(draft: SdkDraft) -> None:
    edits.close_open_objects(draft)
    for subschema in draft.root.walk():
        barred = [keyword for keyword in _BARRED_ON_BEDROCK if keyword in subschema]
        barred += ["minItems"] if subschema.get("minItems", 0) not in (0, 1) else []
        barred += ["additionalProperties"] if subschema.invites_extra_keys else []
        for keyword in barred:
            draft.refuse(subschema, keyword, f"raises on `{keyword}`", advice_for(keyword))
