"""`log` as a changelog."""

from collections.abc import Iterator

from schemalint.diff.releases.history import LogResult
from schemalint.report.log_summary import described, standing
from schemalint.report.markdown.escaping import code, text


def lines(result: LogResult) -> Iterator[str]:
    for index, history in enumerate(result.histories):
        if index:
            yield ""
        yield from (f"## {code(history.name)}", "", f"Declared in {code(result.tree.display(history.source))}.")
        for entry in history.entries:
            yield from ("", f"### {entry.snapshot.version} ({standing(entry)})")
            if entry.snapshot.note:
                yield from ("", text(entry.snapshot.note))
            if entry.changes:
                yield from ("", *(f"- {text(described(change))}" for change in entry.changes))
