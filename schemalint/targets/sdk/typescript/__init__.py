"""What the TypeScript helpers do to a Zod schema. `make zod-expected` records the real ones for the tests."""

from schemalint.targets.sdk.draft import Converter, SdkDraft
from schemalint.targets.sdk.typescript import ai_sdk, genkit, langchain, vendors, zod


def _quiet_on_implied(convert: Converter) -> Converter:
    def converted(draft: SdkDraft) -> None:
        convert(draft)
        draft.losses = [loss for loss in draft.losses if not zod.is_implied_loss(draft, loss)]

    return converted


_CONVERTERS: dict[str, Converter] = {
    "ai-sdk": ai_sdk.convert,
    "ai-sdk-array": ai_sdk.convert_array,
    "anthropic": vendors.anthropic_helper,
    "genkit": genkit.convert,
    "google-genai": vendors.google_genai,
    "langchain": langchain.convert,
    "mcp": zod.input_side,
    "mistralai": zod.output_side,
    "openai": vendors.openai_helper,
    "openai-agents": vendors.openai_agents,
    "zod": zod.output_side,
}
# By `via` name. A Zod schema whose SDK is not here is sent as it stands.
CONVERTERS = {via: _quiet_on_implied(convert) for via, convert in _CONVERTERS.items()}
