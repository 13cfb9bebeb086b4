"""Contract changes in Markdown."""

from collections.abc import Iterator

from schemalint.diff.model import Change, DiffResult, SchemaDiff
from schemalint.report.diff_summary import diff_tally, outcome_of
from schemalint.report.markdown.escaping import code, folded_table, text


def lines(result: DiffResult) -> Iterator[str]:
    yield from ("### Contract changes", "", f"**{text(diff_tally(result))}**")
    changes = [(schema, change) for schema in result.schemas for change in schema.changes]
    changes.sort(key=lambda pair: (not result.fails(*pair), not pair[1].is_break))
    if changes:
        header = ("Schema", "Bump", "Change", "Affects", "Code left behind")
        yield from ("", *folded_table(header, [_row(schema, change, result) for schema, change in changes]))
    remarks = [f"{violation.message}; {violation.help}" for violation in result.violations]
    remarks += [
        f"`{schema.schema.short_name}` refuses {replay.refused:,} of {replay.total:,} stored outputs"
        for schema in result.schemas
        if (replay := schema.replay)
    ]
    if remarks:
        yield from ("", *(f"- {text(remark)}" for remark in remarks))
    if result.accept_command and any(result.fails(*pair) for pair in changes):
        yield from ("", f"If the break is intended, accept it with {code(result.accept_command)}.")


def _row(schema: SchemaDiff, change: Change, result: DiffResult) -> tuple[str, ...]:
    readers = (f"{result.tree.display(r.location.path)}:{r.location.line}" for r in change.left_behind[:5])
    return (
        code(schema.schema.short_name),
        f"{change.bump}, {outcome_of(change, schema, result)}",
        text(change.message),
        ", ".join(change.audiences),
        ", ".join(map(code, readers)),
    )
