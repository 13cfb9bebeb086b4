"""`diff` for people: each change at its source line, the proof, and what to do next."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change, DiffResult, Replay, SchemaDiff, Violation, Witness
from schemalint.diff.wording import listing, shown
from schemalint.report.terminal import Style, Terminal, count
from schemalint.report.text.excerpt import excerpt, place

_HARMS = {"readers": "readers", "stored": "stored outputs"}
_MOST_LEFT_BEHIND = 5
_MOST_REASONS = 10


@dataclass(frozen=True)
class Entry:
    """One edit, with the code that it leaves behind in every schema that it reaches."""

    change: Change
    schemas: tuple[SchemaDiff, ...]
    fails: bool


def entries(result: DiffResult) -> list[Entry]:
    """An edit to a class that many schemas share comes once. Each schema's breaks come before its other changes."""
    groups: dict[Hashable, list[tuple[SchemaDiff, Change]]] = defaultdict(list)
    for schema in result.schemas:
        for change in sorted(schema.changes, key=lambda change: not change.is_break):
            edit = change.kind, change.side, change.location, repr((change.old, change.new)), change.audiences
            groups[edit, schema.old_version, bool(schema.released_as)].append((schema, change))
    return [_entry(group, result) for group in groups.values()]


def _entry(group: list[tuple[SchemaDiff, Change]], result: DiffResult) -> Entry:
    left_behind = tuple(sorted({one for _, change in group for one in change.left_behind}))
    untraced = any(change.untraced for _, change in group)
    return Entry(
        replace(group[0][1], left_behind=left_behind, untraced=untraced),
        tuple({schema.id: schema for schema, _ in group}.values()),
        any(result.fails(schema, change) for schema, change in group),
    )


def lines(result: DiffResult, terminal: Terminal) -> Iterator[str]:
    found = entries(result)
    if result.quiet and not (found or result.violations):
        return
    by_schema: dict[int, list[Entry]] = defaultdict(list)
    for entry in found:
        by_schema[id(entry.schemas[0])].append(entry)
    for schema in result.schemas:
        if (own := by_schema[id(schema)]) or schema.replay:
            yield terminal.wrap(_standing(schema), f"{_title(schema, result)}: ", "bold")
            yield from _witness_lines(schema.witnesses, terminal)
            yield ""
            for entry in own:
                yield from _entry_lines(entry, result, terminal)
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


def _entry_lines(entry: Entry, result: DiffResult, terminal: Terminal) -> Iterator[str]:
    change = entry.change
    is_released = entry.schemas[0].released_as is not None
    is_worrying = change.left_behind or (not is_released and (change.is_break or change.kind is Kind.ESCAPE_LOST))
    style: Style = "error" if entry.fails else "warning" if is_worrying else "note"
    yield terminal.wrap(change.message, f"{style}[{change.kind}]: ", style)
    tree = result.tree_of(change.side)
    if style == "note" and not terminal.verbose:
        yield terminal.paint("  --> ", "frame") + terminal.paint(place(tree, change.location))
    else:
        yield from excerpt(tree, change.location, terminal, style, notes=list(_notes(entry)))
    most = len(change.left_behind) if terminal.verbose else _MOST_LEFT_BEHIND
    for one in change.left_behind[:most]:
        yield terminal.wrap(f"this {one.message}", "left behind: ", style)
        yield from excerpt(result.tree, one.location, terminal, style)
    if rest := change.left_behind[most:]:
        yield terminal.wrap(f"{count(len(rest), 'more line')}; --verbose shows them", "left behind: ", style)
    yield ""


def _notes(entry: Entry) -> Iterator[tuple[str, str]]:
    change = entry.change
    if change.side == "old":
        yield "note", "this line is from the old version"
    if harmed := " and ".join(_HARMS[audience] for audience in change.audiences if audience in _HARMS):
        yield "may break" if change.kind is Kind.UNDECIDED else "breaks", harmed
    if change.kind not in (Kind.ENUM_VALUE_ADDED, Kind.ENUM_VALUE_REMOVED, Kind.ENUM_VALUE_RENAMED):
        for witness in (witness for witness in change.witnesses if witness.value is not None):
            yield "witness", f"{shown(witness.value)} is valid only in the {witness.side} version"
    if len(entry.schemas) > 1:
        yield "note", f"this changes {listing([f'`{schema.schema.short_name}`' for schema in entry.schemas])}"
    if change.untraced and not change.left_behind and entry.schemas[0].schema.language in ("python", "zod"):
        yield "note", "not all the code that reads this could be traced"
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


def _closing(result: DiffResult, found: list[Entry], terminal: Terminal) -> Iterator[str]:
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
        calls = count(len(result.unresolved), "model call")
        yield terminal.wrap(
            f"{calls} with a schema that could not be traced; see `schemalint list`", "not compared: ", "note"
        )
    yield terminal.wrap(_summary(result, found))
    if result.accept_command and any(entry.fails for entry in found):
        yield terminal.wrap("If the change is intended, accept it with:")
        yield f"  {terminal.paint(result.accept_command, 'bold')}"


def _summary(result: DiffResult, found: list[Entry]) -> str:
    changed = {schema.id for schema in result.schemas if schema.status != "unchanged"}
    if result.found_nothing:
        return f"No schema found in what changed against {result.base}. To add one, name its file or pass --all."
    if not changed:
        return f"No schema changed against {result.base}."
    undecided = sum(entry.change.kind is Kind.UNDECIDED for entry in found)
    breaks = sum(entry.change.is_break for entry in found) - undecided
    released = sum(entry.change.is_break and bool(entry.schemas[0].released_as) for entry in found)
    left_behind = len({one.location for entry in found for one in entry.change.left_behind})
    tallies = [
        count(breaks, "break") if breaks else "" if undecided else "no breaks",
        f"{undecided:,} undecided" if undecided else "",
        f"{released:,} covered by a release" if released else "",
        f"{count(left_behind, 'line')} of code left behind" if left_behind else "",
    ]
    outcome = ", ".join(filter(None, tallies))
    return f"{count(len(changed), 'schema')} changed against {result.base}: {outcome}. Bump: {result.bump}."
