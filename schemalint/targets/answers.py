"""What a real server said when it was sent a schema."""

from typing import Literal

from msgspec import Struct


class ServerAnswer(Struct, frozen=True):
    """`unmasked` is accepted, with an output that no mask allows. `said` is the complaint, or that output."""

    verdict: Literal["accepted", "unmasked", "refused", "unknown"]
    said: str = ""
