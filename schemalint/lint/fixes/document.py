"""Make a repair on a schema document in memory."""

from schemalint.languages.editing.operations import Append, Move, Operation, operations
from schemalint.schema.pointer import Json, split
from schemalint.schema.repair import Repair, hint_of


def repaired(document: Json, repair: Repair) -> Json:
    """A repaired copy, which shares its unchanged parts with the original. Raises `Declined`."""
    for operation in operations(document, repair):
        document = _rebuilt(document, split(operation.container), operation)
    hint = hint_of(repair)
    return repaired(document, hint) if hint else document


def _rebuilt(value: Json, route: list[str], operation: Operation) -> Json:
    entries = list(value.items()) if isinstance(value, dict) else [(str(at), item) for at, item in enumerate(value)]
    if route:
        entries = [(key, _rebuilt(held, route[1:], operation) if key == route[0] else held) for key, held in entries]
    else:
        entries = _edited(entries, operation)
    return dict(entries) if isinstance(value, dict) else [item for _, item in entries]


def _edited(entries: list[tuple[str, Json]], operation: Operation) -> list[tuple[str, Json]]:
    keys = [key for key, _ in entries]
    if isinstance(operation, Append):
        return [*entries, (operation.key or "", operation.value)]
    if isinstance(operation, Move):
        entries.insert(keys.index(operation.before), entries.pop(keys.index(operation.key)))
        return entries
    entries[keys.index(operation.old[0])] = (operation.key, operation.value)
    return [entry for key, entry in zip(keys, entries, strict=True) if key not in operation.old[1:]]
