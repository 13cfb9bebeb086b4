"""`log` for people."""

from collections.abc import Iterator

from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change
from schemalint.diff.releases.history import Entry, LogResult
from schemalint.report.terminal import Terminal


def lines(result: LogResult, terminal: Terminal) -> Iterator[str]:
    for index, history in enumerate(result.histories):
        if index:
            yield ""
        yield terminal.wrap(f"({result.tree.display(history.source)})", f"{history.name} ", "bold")
        for entry in history.entries:
            note = f": {entry.snapshot.note}" if entry.snapshot.note else ""
            yield terminal.wrap(f"({standing(entry)}){note}", f"{entry.snapshot.version} ", "note", 2)
            for change in entry.changes:
                yield terminal.wrap(described(change), "- ", None, 4)


def standing(entry: Entry) -> str:
    return "removed" if entry.snapshot.schema is None else entry.bump or "first version"


def described(change: Change) -> str:
    verb = "may break" if change.kind is Kind.UNDECIDED else "breaks"
    return f"{change.message} ({verb}: {', '.join(change.audiences)})" if change.is_break else change.message
