"""google-adk 2.17.1: an answer goes through Google's SDK as `response_schema`, and a tool as JSON Schema."""

from schemalint.targets.sdk import gemini_declarations, google_genai
from schemalint.targets.sdk.draft import SdkDraft


def convert(draft: SdkDraft) -> None:
    if draft.mode != "tool":
        google_genai.convert(draft)
        return
    draft.strict = False
    if draft.profile.provider == google_genai.OPENAPI:
        gemini_declarations.fit(draft)
