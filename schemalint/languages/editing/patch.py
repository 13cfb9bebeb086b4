"""What an editor gives back for a repair."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class TextEdit:
    """Replace `tree.read_text(path)[start:end]` with `text`."""

    path: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Patch:
    edits: tuple[TextEdit, ...]
    # What the edit could break besides the schema, such as positional construction of a dataclass.
    hazard: str | None = None


class Declined(Exception):
    """A repair cannot be made in this source. The message says why."""
