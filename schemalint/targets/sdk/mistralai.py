"""mistralai 3.12.0: `chat.parse` closes objects and turns strict mode on."""

from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft


def convert(draft: SdkDraft) -> None:
    draft.strict = True
    edits.close_open_objects(draft)
