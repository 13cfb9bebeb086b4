"""`log --format json`."""

from typing import Any

from schemalint.diff.releases.history import HistoryEntry, LogResult
from schemalint.report.json.diff import change_summary


def document(result: LogResult) -> dict[str, Any]:
    return {
        "contracts": [
            {
                "name": history.name,
                "schema": result.tree.display(history.source),
                "versions": [_version(entry, result) for entry in history.entries],
            }
            for history in result.histories
        ]
    }


def _version(entry: HistoryEntry, result: LogResult) -> dict[str, Any]:
    snapshot = entry.snapshot
    return {
        "version": str(snapshot.version),
        "bump": entry.bump,
        "note": snapshot.note or None,
        "removed": snapshot.schema is None,
        "schema": result.tree.display(snapshot.source),
        "path": result.tree.display(snapshot.path),
        "changes": [change_summary(change) for change in entry.changes],
    }
