"""What a real server said when it was sent a schema."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ServerAnswer:
    """`unmasked` is accepted, with an output that no mask allows. `said` is the complaint, or that output."""

    verdict: Literal["accepted", "unmasked", "refused", "unknown"]
    said: str = ""
