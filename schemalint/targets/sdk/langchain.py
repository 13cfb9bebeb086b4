"""LangChain's integrations: openai 1.8.11, anthropic 1.9.3, google-genai 4.6.0, aws 1.10.4."""

from schemalint.targets.sdk import anthropic, edits, gemini_declarations, google_genai, openai
from schemalint.targets.sdk.draft import SdkDraft

_JSON_SCHEMA_BY_DEFAULT = ("openai", "gemini", "ollama", google_genai.OPENAPI)


def convert(draft: SdkDraft) -> None:
    provider = draft.profile.provider
    if draft.mode != "tool" and draft.strict is None:
        draft.mode = "tool" if is_tool_by_default(draft) else "output"
    if draft.mode == "tool" and draft.strict is None:
        draft.strict = False
    if provider == google_genai.OPENAPI:
        gemini_declarations.fit(draft)
    elif draft.mode == "tool":
        if draft.strict:
            _strict_tool(draft)
    elif provider == "anthropic":
        anthropic.convert(draft)
    elif provider not in ("gemini", "ollama"):
        (edits.close_open_objects if provider == "bedrock" else openai.convert)(draft)


def is_tool_by_default(draft: SdkDraft) -> bool:
    return draft.profile.kind != "engine" and draft.profile.provider not in _JSON_SCHEMA_BY_DEFAULT


def _strict_tool(draft: SdkDraft) -> None:
    edits.cut_loops(draft, edits.inline_references(draft))
    for subschema in draft.root.walk("anyOf", "allOf", "properties", "items"):
        edits.require_all(subschema)
        if "properties" in subschema or "additionalProperties" in subschema:
            edits.close(draft, subschema)
