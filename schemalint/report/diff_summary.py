"""The verdict of a diff in words, shared by Markdown and HTML."""

from collections import Counter

from schemalint.diff.model import Change, DiffResult, SchemaDiff


def outcome_of(change: Change, schema: SchemaDiff, result: DiffResult) -> str:
    if schema.released_as:
        return f"released as {schema.released_as}"
    return "fails" if result.fails(schema, change) else "passes"


def diff_tally(result: DiffResult) -> str:
    statuses = Counter(schema.status for schema in result.schemas)
    if not (listed := [f"{statuses[name]:,} {name}" for name in ("changed", "added", "removed") if statuses[name]]):
        return f"No schema changed against {result.base}." if not result.errors else "The comparison is incomplete."
    return f"Against {result.base}: {', '.join(listed)}. Bump required: {result.bump}."
