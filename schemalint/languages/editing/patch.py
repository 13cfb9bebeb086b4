"""What an editor gives back for a repair."""

from msgspec import Struct


class TextEdit(Struct, frozen=True, order=True):
    """Replace `tree.read_text(path)[start:end]` with `text`."""

    path: str
    start: int
    end: int
    text: str


class Patch(Struct, frozen=True):
    edits: tuple[TextEdit, ...]
    # What the edit could break besides the schema, such as positional construction of a dataclass.
    hazard: str | None = None


class Declined(Exception):
    """A repair cannot be made in this source. The message says why."""
