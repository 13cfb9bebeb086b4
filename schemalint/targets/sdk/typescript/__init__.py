"""What the TypeScript helpers do to a Zod schema."""

from schemalint.targets.sdk.draft import Converter

# By `via` name. A Zod schema whose SDK is not here is sent as it stands.
CONVERTERS: dict[str, Converter] = {}
