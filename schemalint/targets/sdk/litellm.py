"""LiteLLM 1.115.1. Except for Anthropic and Gemini, a class goes through OpenAI's SDK first."""

from schemalint.targets.sdk import anthropic, edits, gemini_declarations, google_genai, openai
from schemalint.targets.sdk.draft import SdkDraft

# The releases from which Claude gets a native output, and from which its bounds are taken out.
_NATIVE_FOR_CLAUDE, _FILTERED_FOR_CLAUDE = (1, 80, 5), (1, 81, 12)
_NEVER_NATIVE = ("opus-4-1", "opus-5-6")
_REFUSE_A_FORCED_TOOL = ("sonnet-5-5", "opus-5-5", "fable-5-1", "mythos-5-1")
_DESCRIBED = (
    *("minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains", "prefixItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength"),
    *("minProperties", "maxProperties", "patternProperties", "propertyNames", "unevaluatedProperties"),
    *("dependentRequired", "dependentSchemas", "if", "then", "else", "not"),
)


def convert(draft: SdkDraft) -> None:
    provider = draft.profile.provider
    if provider == google_genai.OPENAPI:
        gemini_declarations.fit(draft)
    elif draft.mode != "tool":
        is_spared = provider == "gemini" or (provider == "anthropic" and not _is_unfiltered(draft))
        if not is_spared and not draft.is_literal:
            openai.convert(draft)
        if provider in ("anthropic", "bedrock"):
            _for_claude(draft)


def _is_unfiltered(draft: SdkDraft) -> bool:
    return draft.route.is_before(*_FILTERED_FOR_CLAUDE) and not draft.route.is_before(*_NATIVE_FOR_CLAUDE)


def _for_claude(draft: SdkDraft) -> None:
    if not _is_native(draft):
        draft.mode, draft.strict = "tool", False
        return
    if _is_unfiltered(draft):
        return
    for subschema in draft.root.walk():
        edits.one_of_to_any_of(subschema)
        edits.describe(draft, subschema, [key for key in _DESCRIBED if key != "minItems" or subschema.get(key) != 1])
        if subschema.has_type("object"):
            edits.close(draft, subschema)


def _is_native(draft: SdkDraft) -> bool:
    if draft.route.is_before(*_NATIVE_FOR_CLAUDE) or draft.is_model(*_NEVER_NATIVE):
        return False
    has_map = any(subschema.invites_extra_keys for subschema in draft.root.walk())
    if draft.profile.provider == "bedrock":
        formats = {str(subschema["format"]) for subschema in draft.root.walk() if "format" in subschema}
        if has_map or draft.is_model("nova") or formats - set(anthropic.FORMATS) or edits.loops_in(draft):
            return False
    return anthropic.has_structured_outputs(draft.route.model) and (
        not has_map or _is_unfiltered(draft) or draft.is_model(*_REFUSE_A_FORCED_TOOL)
    )
