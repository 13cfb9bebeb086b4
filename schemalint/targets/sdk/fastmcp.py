"""FastMCP 4.2.11. A server cannot ask for strict mode, and writes out its references unless they loop."""

from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft


def convert(draft: SdkDraft) -> None:
    draft.mode, draft.strict = "tool", False
    if not edits.loops_in(draft):
        edits.inline_references(draft)
