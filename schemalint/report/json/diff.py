"""`diff --format json`."""

from collections.abc import Iterable
from typing import Any

from msgspec import to_builtins

from schemalint.contracts.versions import Version
from schemalint.diff.model import Change, DiffResult, Harm, SchemaDiff, Violation, Witness
from schemalint.report.json.places import position, unresolved_calls


def document(result: DiffResult) -> dict[str, Any]:
    return {
        "base": result.base or None,
        "base_commit": result.base_commit,
        "semantics": result.settings.semantics,
        "bump": result.bump,
        "schemas": [_schema(schema, result) for schema in result.schemas],
        "unresolved": unresolved_calls(result.unresolved, result.tree),
        "violations": [_violation(violation, result) for violation in result.violations],
    }


def _schema(schema: SchemaDiff, result: DiffResult) -> dict[str, Any]:
    replay = schema.replay
    return {
        "id": result.display_id(schema),
        "old_id": result.tree_of("old").display(schema.old.id) if schema.old else None,
        "status": schema.status,
        "old_in_new": schema.old_in_new,
        "new_in_old": schema.new_in_old,
        **_witnesses(schema.witnesses),
        "bump": schema.bump,
        "contract": schema.contract,
        "old_version": _version(schema.old_version),
        "new_version": _version(schema.new_version),
        "released_as": _version(schema.released_as),
        "changes": [_change(change, schema, result) for change in schema.changes],
        "outputs": {**to_builtins(replay), "path": result.tree.display(replay.path)} if replay else None,
    }


def change_summary(change: Change) -> dict[str, Any]:
    return {
        "kind": change.kind.value,
        "field": change.field or None,
        "pointer": change.pointer,
        "message": change.message,
        "audiences": list(change.audiences),
        "old": change.old,
        "new": change.new,
    }


def _change(change: Change, schema: SchemaDiff, result: DiffResult) -> dict[str, Any]:
    return {
        **change_summary(change),
        "help": change.help,
        "fails": result.fails(schema, change),
        "side": change.side,
        **position(change.location, result.tree_of(change.side)),
        **_witnesses(change.witnesses),
        "left_behind": [{**position(one.location, result.tree), "message": one.message} for one in change.left_behind],
        "untraced": change.untraced,
        "feeds": [result.tree.display(call.id) for call in change.feeds],
        "harms": [_harm(harm, result) for harm in change.harms] if result.settings.fail_on == "harm" else None,
        "harmless": change.harmless or None,
        "searched": change.searched or None,
        "calls": [result.tree.display(call.id) for call in change.calls],
    }


def _harm(harm: Harm, result: DiffResult) -> dict[str, Any]:
    place = position(harm.location, result.tree) if harm.location else dict.fromkeys(("path", "line", "column"))
    return {"kind": harm.kind, "message": harm.message, **place}


def _violation(violation: Violation, result: DiffResult) -> dict[str, Any]:
    return {
        "kind": violation.kind,
        "contract": violation.contract,
        "message": violation.message,
        "help": violation.help,
        **position(violation.location, result.tree_of(violation.side)),
    }


def _witnesses(witnesses: Iterable[Witness]) -> dict[str, Any]:
    return {f"witness_{witness.side}_only": witness.value for witness in witnesses}


def _version(version: Version | None) -> str | None:
    return str(version) if version else None
