"""Where a prompt came from, for reports."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Origin:
    """`path` is as it is shown to people. For a call's own prompt, it and `line` are the call's."""

    source: Literal["call", "file", "argument", "generic"]
    name: str
    path: str | None = None
    line: int | None = None
    # What follows the name, such as that the schema was shown too.
    aside: str = ""

    def __str__(self) -> str:
        return self.name + self.aside

    def adding(self, words: str) -> "Origin":
        return Origin(self.source, self.name, self.path, self.line, self.aside + words)
