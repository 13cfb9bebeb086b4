"""`release` for people: the files that it wrote."""

from collections.abc import Iterator

from schemalint.diff.releases.release import ReleaseRecord, ReleaseResult
from schemalint.report.terminal import Terminal
from schemalint.wording import count

_CAUSES = {"withdrawn": "no longer needed", "restored": "it had a merge conflict"}


def lines(result: ReleaseResult, terminal: Terminal) -> Iterator[str]:
    if result.errors:
        yield terminal.wrap("Nothing was recorded.")
        return
    for record in result.records:
        text = f"{record.contract} {record.version} ({_cause(record)}): {result.tree.display(record.path)}"
        yield terminal.wrap(text, f"{record.action} ", "good" if record.action == "recorded" else "dim")
    if all(record.action == "kept" for record in result.records):
        yield terminal.wrap(f"Nothing new to record against {result.base}.")
        if result.unrecorded and not result.records:
            yield terminal.wrap(f"To give {count(result.unrecorded, 'schema')} a first version, pass --initial.")
    elif result.dry_run:
        yield terminal.wrap("This was a dry run: nothing was written.")
    else:
        yield terminal.wrap("Add these files to the commit that makes the change.")


def _cause(record: ReleaseRecord) -> str:
    return _CAUSES.get(record.action) or record.bump or "first version"
