"""`log` for people."""

from collections.abc import Iterator

from schemalint.diff.releases.history import LogResult
from schemalint.report.log_summary import described, standing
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
