"""`diff` for people: each change at its source line, the proof, and what to do next."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from schemalint.diff.kinds import Kind
from schemalint.diff.model import DiffResult, Replay, SchemaDiff, Violation, Witness
from schemalint.report.diff_summary import (
    MEND_READERS,
    Edit,
    diff_tally,
    edits,
    evidence,
    has_broken_readers,
    not_compared,
)
from schemalint.report.terminal import Style, Terminal
from schemalint.report.text.excerpt import excerpt, place
from schemalint.wording import count, listing, shown

_HARMS = {"readers": "readers", "stored": "stored outputs"}
_MOST_LEFT_BEHIND = 5
_MOST_REASONS = 10


def lines(result: DiffResult, terminal: Terminal) -> Iterator[str]:
    found = edits(result)
    if result.quiet and not (found or result.violations):
        return
    by_schema: dict[int, list[Edit]] = defaultdict(list)
    for edit in found:
        by_schema[id(edit.schemas[0])].append(edit)
    for schema in result.schemas:
        if (own := by_schema[id(schema)]) or schema.replay:
            yield terminal.wrap(_standing(schema), f"{_title(schema, result)}: ", "bold")
            yield from _witness_lines(schema.witnesses, terminal)
            yield ""
            for edit in own:
                yield from _edit_lines(edit, result, terminal)
            yield from _replay_lines(schema.replay, result, terminal) if schema.replay else ()
    for violation in result.violations:
        yield from _violation_lines(violation, result, terminal)
    yield from _closing(result, found, terminal)


def _title(schema: SchemaDiff, result: DiffResult) -> str:
    if schema.old_version:
        return f"{schema.contract} {schema.old_version} to {schema.new_version or result.display_id(schema)}"
    return result.display_id(schema)


def _standing(schema: SchemaDiff) -> str:
    if schema.bump == "none":
        return "no change"
    return f"{schema.bump} change" + (f", released as {schema.released_as}" if schema.released_as else "")


def _witness_lines(witnesses: Sequence[Witness], terminal: Terminal) -> Iterator[str]:
    for witness in witnesses:
        label = "valid before, refused now: " if witness.side == "old" else "refused before, valid now: "
        yield terminal.wrap(shown(witness.value, 100_000 if terminal.verbose else 300), label, "dim", 2)


def _edit_lines(edit: Edit, result: DiffResult, terminal: Terminal) -> Iterator[str]:
    change = edit.change
    is_released = edit.schemas[0].released_as is not None
    is_worrying = change.left_behind or (not is_released and (change.is_break or change.kind is Kind.ESCAPE_LOST))
    style: Style = "error" if edit.fails else "warning" if is_worrying else "note"
    yield terminal.wrap(change.message, f"{style}[{change.kind}]: ", style)
    tree = result.tree_of(change.side)
    if style == "note" and not terminal.verbose:
        yield terminal.paint("  --> ", "frame") + terminal.paint(place(tree, change.location))
    else:
        yield from excerpt(tree, change.location, terminal, style, notes=list(_notes(edit, result)))
    most = len(change.left_behind) if terminal.verbose else _MOST_LEFT_BEHIND
    for one in change.left_behind[:most]:
        yield terminal.wrap(f"this {one.message}", "left behind: ", style)
        yield from excerpt(result.tree, one.location, terminal, style)
    if rest := change.left_behind[most:]:
        yield terminal.wrap(f"{count(len(rest), 'more line')}; --verbose shows them", "left behind: ", style)
    yield ""


def _notes(edit: Edit, result: DiffResult) -> Iterator[tuple[str, str]]:
    change = edit.change
    if change.side == "old":
        yield "note", "this line is from the old version"
    if harmed := " and ".join(_HARMS[audience] for audience in change.audiences if audience in _HARMS):
        yield "may break" if change.kind is Kind.UNDECIDED else "breaks", harmed
    if change.kind not in (Kind.ENUM_VALUE_ADDED, Kind.ENUM_VALUE_REMOVED, Kind.ENUM_VALUE_RENAMED):
        for witness in (witness for witness in change.witnesses if witness.value is not None):
            yield "witness", f"{shown(witness.value)} is valid only in the {witness.side} version"
    if len(edit.schemas) > 1:
        yield "note", f"this changes {listing([f'`{schema.schema.short_name}`' for schema in edit.schemas])}"
    if change.calls:
        yield "sent by", listing([place(result.tree, call.location) for call in change.calls], 3)
    yield from evidence(change, result.tree)
    if change.untraced and not change.left_behind and edit.schemas[0].schema.language in ("python", "zod"):
        yield "note", "not all the code that reads this could be traced"
    if not change.harmless:
        yield "help", change.help


def _replay_lines(replay: Replay, result: DiffResult, terminal: Terminal) -> Iterator[str]:
    path, newly = result.tree.display(replay.path), replay.refused - replay.already_refused
    style: Style = (
        "error" if any(result.replay_fails(one) for one in result.schemas if one.replay is replay) else "note"
    )
    message = f"the new version refuses {replay.refused:,} of {count(replay.total, 'output')} in {path}"
    if replay.already_refused:
        message += f"; the old one accepted {newly:,} of those"
    yield terminal.wrap(message, f"{style}[stored-outputs]: ", style)
    most = len(replay.reasons) if terminal.verbose else _MOST_REASONS
    for refusal in replay.reasons[:most]:
        field = f"`{refusal.field}`: " if refusal.field else ""
        yield terminal.wrap(
            f"{field}{refusal.reason} (first on line {refusal.line:,})", f"{refusal.count:>8,}  ", "bold"
        )
    if rest := replay.reasons[most:]:
        yield terminal.wrap(f"and {count(len(rest), 'more reason')}; --verbose shows them", indent=10)
    yield ""


def _violation_lines(violation: Violation, result: DiffResult, terminal: Terminal) -> Iterator[str]:
    yield terminal.wrap(violation.message, f"error[{violation.kind}]: ", "error")
    tree = result.tree_of(violation.side)
    yield from excerpt(tree, violation.location, terminal, "error", notes=[("help", violation.help)])
    yield ""


def _closing(result: DiffResult, found: list[Edit], terminal: Terminal) -> Iterator[str]:
    for schema in result.schemas:
        if schema.status == "added":
            yield terminal.wrap(result.display_id(schema), "added: ", "good")
        elif schema.old and schema.moved and result.accept_command:
            yield terminal.wrap(
                f"{result.tree.display(schema.old.id)} is now {result.display_id(schema)}", "moved: ", "note"
            )
    if result.errors and not found:
        return
    if result.unresolved:
        yield terminal.wrap(not_compared(result), "not compared: ", "note")
    yield terminal.wrap(diff_tally(result, found))
    if result.accept_command and has_broken_readers(found):
        yield terminal.wrap(f"No release accepts a broken reader: {MEND_READERS}.")
    if result.accept_command and result.needs_release:
        yield terminal.wrap("If the change is intended, accept it with:")
        yield f"  {terminal.paint(result.accept_command, 'bold')}"
