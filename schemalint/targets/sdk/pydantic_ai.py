"""pydantic-ai 2.84.0, which has a conversion for each family of models."""

from collections.abc import Iterator

from schemalint.schema import Outline
from schemalint.targets.checks.regex import features
from schemalint.targets.judge import judge_sizes
from schemalint.targets.sdk import anthropic, edits, gemini_declarations, google_genai
from schemalint.targets.sdk.draft import SdkDraft, Subschema

_NOT_IN_OPENAI_STRICT = (
    *("patternProperties", "unevaluatedProperties", "propertyNames", "minProperties", "maxProperties"),
    *("unevaluatedItems", "contains", "minContains", "maxContains", "uniqueItems"),
)
_OPENAI_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
_NOT_IN_BEDROCK_STRICT = (
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "maxItems",
    "contains",
)
_THINK_BY_DEFAULT = ("opus-5", "sonnet-5", "haiku-5", "fable-5", "mythos-5")
_NATIVE_BY_DEFAULT = (2, 52)
_LOOKAROUND = frozenset({"lookahead", "lookbehind"})


def convert(draft: SdkDraft) -> None:
    draft.mode = draft.mode or "tool"
    if edits.is_root_model(draft):
        draft.refuse(draft.root, "type", "raises on a `RootModel` that is a list", "use `list[T]` as the output type")
    edits.wrap_root(draft, "response")
    provider = draft.profile.provider
    if provider in ("gemini", google_genai.OPENAPI):
        _for_gemini(draft)
    elif provider in ("anthropic", "bedrock"):
        _for_claude(draft)
    elif provider in ("groq", "mistral", "cohere", "xai"):
        draft.strict = bool(draft.strict)
        if draft.strict:
            edits.close_open_objects(draft)
    else:
        _for_openai(draft)


def _for_claude(draft: SdkDraft) -> None:
    """Native output is always strict, and a tool only when asked."""
    if _prefers_native_output(draft) and not edits.loops_in(draft):
        draft.mode = "output"
    draft.strict = draft.mode == "output" or bool(draft.strict)
    if draft.strict:
        if draft.profile.provider == "anthropic" or draft.is_model("claude"):
            edits.refuse_loops(draft, edits.loops_in(draft))
        (anthropic.convert if draft.profile.provider == "anthropic" else _for_bedrock)(draft)


def _prefers_native_output(draft: SdkDraft) -> bool:
    """A forced tool would stop these models from thinking."""
    route = draft.route
    is_left_open = route.is_output and route.method is None and not route.is_before(*_NATIVE_BY_DEFAULT)
    return is_left_open and draft.profile.provider == "anthropic" and draft.is_model(*_THINK_BY_DEFAULT)


def _uses(subschema: Subschema, regex_features: frozenset[str]) -> bool:
    return isinstance(pattern := subschema.get("pattern"), str) and not features(pattern).isdisjoint(regex_features)


def _for_gemini(draft: SdkDraft) -> None:
    if draft.profile.provider == google_genai.OPENAPI:
        edits.refuse_loops(draft, edits.loops_in(draft))
        for subschema in draft.root.walk():
            for keyword in sorted(subschema.keys() & {"multipleOf", "uniqueItems"}):
                draft.refuse(subschema, keyword, f"raises on `{keyword}`", "upgrade to pydantic-ai 1.20 or later")
            if isinstance(subschema.get("enum"), list):
                subschema["enum"] = list(map(str, subschema["enum"]))
        gemini_declarations.fit(draft)
    for subschema in draft.root.walk():
        if subschema.get("const") is not None:
            edits.const_to_enum(subschema)
        edits.drop(
            draft, subschema, ("$schema", "discriminator", "examples", "title", "exclusiveMinimum", "exclusiveMaximum")
        )
        if subschema.get("type") == "string":
            edits.describe(draft, subschema, ["format"])


def _for_bedrock(draft: SdkDraft) -> None:
    for subschema in draft.root.walk():
        if subschema.get("type") == "object":
            edits.close(draft, subschema)
        moved = list(_NOT_IN_BEDROCK_STRICT)
        moved += ["minItems"] if subschema.get("minItems", 0) not in (0, 1) else []
        moved += ["pattern"] if _uses(subschema, _LOOKAROUND | {"backreference"}) else []
        edits.describe(draft, subschema, moved)


def _for_openai(draft: SdkDraft) -> None:
    if draft.strict is None:
        draft.strict = _fits_strict_mode(draft)
    if not draft.strict:
        return
    if definition := draft.referent(draft.root):
        edits.inline(draft, draft.root, definition, 0)
    for subschema in draft.root.walk():
        edits.drop(draft, subschema, ("title", "$schema", "discriminator", "default"))
        edits.one_of_to_any_of(subschema)
        if subschema.get("type") == "object":
            edits.close(draft, subschema)
            subschema.setdefault("properties", {})
            edits.require_all(subschema)
        edits.describe(draft, subschema, list(_barred_values(subschema)))
        if "$ref" in subschema and len(subschema) > 1:
            edits.wrap_reference(subschema)
        if _is_untyped_array(subschema):
            draft.refuse(subschema, "items", "raises on a tuple or untyped list in strict mode", "use `list[T]`")


def _barred_values(subschema: Subschema) -> Iterator[str]:
    yield from (keyword for keyword in _NOT_IN_OPENAI_STRICT if keyword in subschema)
    if "format" in subschema and subschema["format"] not in _OPENAI_FORMATS:
        yield "format"
    if _uses(subschema, _LOOKAROUND):
        yield "pattern"


def _is_untyped_array(subschema: Subschema) -> bool:
    is_single = subschema.get("maxItems") == 1 and "prefixItems" in subschema
    return subschema.get("type") == "array" and not subschema.get("items") and not is_single


def _misfits(subschema: Subschema) -> Iterator[str]:
    yield from (f"`{keyword}`" for keyword in ("default", "oneOf") if keyword in subschema)
    yield from (f"`{keyword}`" for keyword in _barred_values(subschema))
    if _is_untyped_array(subschema):
        yield "a tuple or untyped list"
    if subschema.invites_extra_keys:
        yield "a map"
    required = subschema.get("required")
    if subschema.get("type") == "object" and not (
        isinstance(required, list) and all(map(required.__contains__, subschema.properties))
    ):
        yield "an optional field"


def _fits_strict_mode(draft: SdkDraft) -> bool:
    """Left to itself, the library turns strict mode on only where nothing would have to change."""
    causes = [(subschema, cause) for subschema in draft.root.walk() for cause in _misfits(subschema)]
    too_large = judge_sizes(Outline(draft.root), draft.profile)
    causes += [(draft.root, ruling.what) for ruling in too_large if ruling.check in ("depth", "properties")]
    if causes and draft.profile.enforcement.get(draft.mode or "") == "strict":
        # A field is a better place to point at than the object that holds it.
        subschema, cause = min(causes, key=lambda found: found[1] == "an optional field")
        what = f"quietly turns strict mode off because of {cause}, so nothing is enforced"
        draft.lose(subschema, "strict", what, "pass `strict=True`, or rely on the library's retries", minor=True)
    return not causes
