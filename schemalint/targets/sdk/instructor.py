"""instructor 1.18.0. Its default mode is a tool that is not strict; its JSON Schema mode is strict."""

from schemalint.targets.advice import advice_for
from schemalint.targets.sdk import anthropic, edits, google_genai, openai
from schemalint.targets.sdk.draft import SdkDraft

_VISITED = ("properties", "items", "anyOf", "oneOf", "allOf", "prefixItems")
# Earlier releases never ask OpenAI for strict mode.
_SENDS_STRICT = (1, 18)
_BARRED_ON_BEDROCK = ("minimum", "maximum", "multipleOf", "minLength", "maxLength")
_KEPT_IN_GEMINI_TOOLS = frozenset(
    {"anyOf", "description", "enum", "example", "format", "items", "nullable", "properties", "required", "type"}
)


def convert(draft: SdkDraft) -> None:
    provider = draft.profile.provider
    draft.mode = draft.mode or "tool"
    # Only for OpenAI's API is `strict` more than a setting of Pydantic's validation.
    if draft.strict is None or provider in ("anthropic", "bedrock"):
        draft.strict = draft.mode == "output"
    if draft.route.is_before(*_SENDS_STRICT) and provider not in ("anthropic", "bedrock"):
        draft.strict = False
    if not edits.is_root_model(draft):
        edits.wrap_root(draft, "content")
    if provider == google_genai.OPENAPI:
        (_as_gemini_tool if draft.mode == "tool" else _as_gemini_output)(draft)
    elif draft.route.method == "RESPONSES_TOOLS":
        draft.mode, draft.strict = "output", True
        openai.convert(draft)
    elif draft.strict and provider != "gemini":
        {"anthropic": _for_anthropic, "bedrock": _for_bedrock}.get(provider, _for_openai)(draft)


def _as_gemini_output(draft: SdkDraft) -> None:
    edits.refuse_loops(draft, edits.loops_in(draft))
    google_genai.convert(draft)


def _as_gemini_tool(draft: SdkDraft) -> None:
    """Keywords that it does not know are left out, but the branches of a union go to Google's SDK as they are."""
    edits.refuse_loops(draft, edits.inline_references(draft))
    for subschema in draft.root.walk("properties", "items"):
        if len(subschema.get("anyOf", ())) == 2:
            google_genai.flatten_null(subschema)
        for inner in (inner for branch in subschema.children("anyOf") for inner in branch.walk()):
            if len(inner.get("anyOf", ())) == 2:
                google_genai.flatten_null(inner)
            google_genai.validate(draft, inner)
        if subschema.pop("oneOf", None):
            cure = "use one class with optional fields, or another SDK"
            draft.lose(subschema, "oneOf", "sends this tagged union as `{}`, which allows anything", cure)
        if subschema.get("additionalProperties") is False:
            del subschema["additionalProperties"]
        edits.drop(draft, subschema, [keyword for keyword in subschema if keyword not in _KEPT_IN_GEMINI_TOOLS])
        google_genai.refuse_other_than_strings(draft, subschema)


def _for_anthropic(draft: SdkDraft) -> None:
    """instructor pins anthropic 2.3.0, which knows no `const`."""
    for subschema in draft.root.walk():
        edits.describe(draft, subschema, ["const"])
        if "enum" in subschema and "type" not in subschema:
            draft.refuse(subschema, "enum", "raises on values of mixed types", "use `Literal[...] | None`")
    anthropic.convert(draft)


def _for_openai(draft: SdkDraft) -> None:
    openai.make_strict(draft, _VISITED, lambda _: None)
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
