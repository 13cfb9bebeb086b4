"""Contract changes in Markdown."""

from collections.abc import Iterator

from schemalint.diff.model import DiffResult
from schemalint.report.diff_summary import (
    MEND_READERS,
    Edit,
    diff_tally,
    edits,
    evidence,
    has_broken_readers,
    not_compared,
    outcome_of,
)
from schemalint.report.markdown.escaping import code, folded_table, text
from schemalint.wording import listing

_MOST_IN_A_CELL = 5


def lines(result: DiffResult) -> Iterator[str]:
    found = sorted(edits(result), key=lambda edit: (not edit.fails, not edit.change.is_break))
    yield from ("### Contract changes", "", f"**{text(diff_tally(result, found))}**")
    if found:
        header = ("Schema", "Bump", "Change", "Affects", "Code left behind")
        yield from ("", *folded_table(header, [_row(edit, result) for edit in found]))
    remarks = [f"{violation.message}; {violation.help}" for violation in result.violations]
    remarks += [
        f"`{schema.schema.short_name}` refuses {replay.refused:,} of {replay.total:,} stored outputs"
        for schema in result.schemas
        if (replay := schema.replay)
    ]
    if remarks := remarks + ([f"Not compared: {not_compared(result)}"] if result.unresolved else []):
        yield from ("", *(f"- {text(remark)}" for remark in remarks))
    if result.accept_command and has_broken_readers(found):
        yield from ("", text(f"No release accepts a broken reader: {MEND_READERS}."))
    if result.accept_command and result.needs_release:
        yield from ("", f"If the break is intended, accept it with {code(result.accept_command)}.")


def _row(edit: Edit, result: DiffResult) -> tuple[str, ...]:
    change = edit.change
    readers = [result.tree.place(one.location.path, one.location.line) for one in change.left_behind]
    remarks = (f"{label.capitalize()}: {remark}" for label, remark in evidence(change, result.tree))
    return (
        _listed([schema.schema.short_name for schema in edit.schemas]),
        f"{change.bump}, {outcome_of(edit.schemas[0], edit.fails)}",
        text(". ".join([change.message, *remarks])),
        ", ".join(change.audiences),
        _listed(readers) or ("not traced" if change.untraced else ""),
    )


def _listed(names: list[str]) -> str:
    return listing([code(name) for name in names], _MOST_IN_A_CELL)
