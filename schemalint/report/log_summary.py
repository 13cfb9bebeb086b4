"""A recorded version and its changes in words, shared by text and Markdown."""

from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change
from schemalint.diff.releases.history import HistoryEntry


def standing(entry: HistoryEntry) -> str:
    return "removed" if entry.snapshot.schema is None else entry.bump or "first version"


def described(change: Change) -> str:
    verb = "may break" if change.kind is Kind.UNDECIDED else "breaks"
    return f"{change.message} ({verb}: {', '.join(change.audiences)})" if change.is_break else change.message
