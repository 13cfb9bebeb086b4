"""Contract changes as annotations."""

from collections.abc import Iterator

from schemalint.diff.model import Change, DiffResult, SchemaDiff
from schemalint.report.annotations.model import Annotation, in_repository
from schemalint.report.diff_summary import MEND_READERS, Edit, edits, evidence
from schemalint.schema import Location


def annotations(result: DiffResult) -> Iterator[Annotation]:
    for edit in edits(result):
        yield from _of_edit(edit, result)
    for schema in result.schemas:
        if (replay := schema.replay) and replay.refused:
            fails = result.replay_fails(schema)
            yield Annotation(
                "stored-outputs-refused",
                "Stored outputs that the new version of a schema refuses.",
                "error" if fails else "note",
                f"the new version refuses {replay.refused:,} of {replay.total:,} stored outputs",
                "migrate them, or keep accepting them",
                in_repository(result.tree, schema.schema.locate("")),
                schema.id,
                "",
                fails,
            )
    for violation in result.violations:
        yield Annotation(
            violation.kind,
            "A fault in a schema's recorded versions.",
            "error",
            violation.message,
            violation.help,
            in_repository(result.tree, violation.location),
            violation.contract,
            violation.location.path,
            fails=result.settings.fail_on != "never",
        )


def _of_edit(edit: Edit, result: DiffResult) -> Iterator[Annotation]:
    change, schema = edit.change, edit.schemas[0]
    # Once a change is released, only its readers are at fault.
    fails = edit.fails and not schema.released_as
    advice = change.help + (f"; to accept it, run `{result.accept_command}`" if fails and result.accept_command else "")
    remarks = "".join(f"; {label}: {remark}" for label, remark in evidence(change, result.tree))
    yield Annotation(
        change.kind,
        f"A change to a schema: {change.kind.replace('-', ' ')}.",
        "error" if fails else "note",
        f"{schema.schema.short_name}: {change.message} (affects {', '.join(change.audiences) or 'nobody'}){remarks}",
        advice,
        in_repository(result.tree, _on_the_new_side(change, schema)),
        schema.id,
        change.field,
        fails,
    )
    for harm in change.harms if fails else ():
        if harm.kind == "loaded" and harm.location:
            place = in_repository(result.tree, harm.location)
            subject = f"{change.kind} {change.field} {harm.location.path}"
            title = "Code that loads outputs which the new schema refuses."
            yield Annotation(
                "old-outputs-loaded", title, "error", harm.message, advice, place, schema.id, subject, True
            )
    for reader in change.left_behind:
        yield Annotation(
            "left-behind",
            "Code that still assumes the old schema.",
            "error" if edit.fails else "warning",
            reader.message,
            MEND_READERS if schema.released_as else change.help,
            in_repository(result.tree, reader.location),
            schema.id,
            f"{change.kind} {change.field} {reader.location.path}",
            edit.fails,
        )


def _on_the_new_side(change: Change, schema: SchemaDiff) -> Location:
    """A removed line is not in the commit being annotated, so point at what held it."""
    return (
        schema.new.locate(change.pointer.rpartition("/properties/")[0])
        if change.side == "old" and schema.new
        else change.location
    )
