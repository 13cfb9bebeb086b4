"""A repair broken into plain operations on JSON values, which can be done in memory or on a file's text."""

from collections.abc import Iterator

from msgspec import Struct

from schemalint.languages.editing.patch import Declined
from schemalint.schema import Outline
from schemalint.schema.keywords import ANNOTATIONS, DEFINITIONS, IDENTIFIERS
from schemalint.schema.pointer import Json, join, lookup, split
from schemalint.schema.repair import AddMember, Describe, MakeNullable, MoveField, Repair

_STAYS_OUTSIDE_UNION = ANNOTATIONS | DEFINITIONS | IDENTIFIERS


class Move(Struct, frozen=True):
    """Put one entry of an object or list directly before an earlier one."""

    container: str
    key: str
    before: str


class Append(Struct, frozen=True):
    """Add a last entry to a list or, under `key`, to an object."""

    container: str
    value: Json
    key: str | None = None


class Replace(Struct, frozen=True):
    """Put one entry in the place of the first of an object's `old` entries, and remove the others."""

    container: str
    old: tuple[str, ...]
    key: str
    value: Json


Operation = Move | Append | Replace


def operations(document: Json, repair: Repair) -> list[Operation]:
    """Raises `Declined` when the document has no such place."""
    try:
        node = lookup(document, repair.pointer)
    except LookupError:
        raise Declined("the field is not written in the document") from None
    if isinstance(repair, MoveField):
        return list(_move(document, repair))
    if not isinstance(node, dict):
        raise Declined("the field's schema is not an object")
    if isinstance(repair, Describe):
        return [_describe(document, node, repair)]
    return [_add_member(node, repair) if isinstance(repair, AddMember) else _make_nullable(node, repair)]


def _move(document: Json, repair: MoveField) -> Iterator[Operation]:
    name, before = split(repair.pointer)[-1], split(repair.before)[-1]
    properties = repair.pointer.rpartition("/")[0]
    holder = properties.rpartition("/")[0]
    owner = lookup(document, holder)
    declared = list(owner["properties"])
    if declared.index(name) > declared.index(before):
        yield Move(properties, name, before)
    pinned = owner.get("propertyOrdering")
    if isinstance(pinned, list) and name in pinned and before in pinned and pinned.index(name) > pinned.index(before):
        yield Move(join(holder, "propertyOrdering"), str(pinned.index(name)), str(pinned.index(before)))
    if repair.make_required and "required" not in owner:
        yield Append(holder, [name], "required")
    elif repair.make_required and isinstance(owner["required"], list) and name not in owner["required"]:
        yield Append(join(holder, "required"), name)


def _describe(document: Json, node: dict[str, Json], repair: Describe) -> Operation:
    if isinstance(old := node.get("description"), str):
        return Replace(repair.pointer, ("description",), "description", old + repair.after(old))
    # A description here hides the one behind a `$ref`.
    behind = Outline(document).at(repair.pointer) if "$ref" in node else None
    old = behind.description if behind else ""
    return Append(repair.pointer, old + repair.after(old), "description")


def _add_member(node: dict[str, Json], repair: AddMember) -> Operation:
    if isinstance(node.get("enum"), list):
        return Append(join(repair.pointer, "enum"), repair.value)
    for union in ("anyOf", "oneOf"):
        if isinstance(branches := node.get(union), list) and branches and isinstance(branches[-1], dict):
            typed = {"type": branches[-1]["type"]} if "type" in branches[-1] else {}
            return Append(join(repair.pointer, union), {**typed, "const": repair.value})
    raise Declined("the labels are not written as an `enum`")


def _make_nullable(node: dict[str, Json], repair: MakeNullable) -> Operation:
    pointer, declared = repair.pointer, node.get("type")
    if repair.spelling == "nullable":
        return (
            Replace(pointer, ("nullable",), "nullable", True)
            if "nullable" in node
            else Append(pointer, True, "nullable")
        )
    if repair.spelling == "type-list" and node.keys().isdisjoint(("$ref", "allOf", "anyOf", "oneOf", "enum", "const")):
        if isinstance(declared, list):
            return Append(join(pointer, "type"), "null")
        if isinstance(declared, str):
            return Replace(pointer, ("type",), "type", [declared, "null"])
    inner = {key: value for key, value in node.items() if key not in _STAYS_OUTSIDE_UNION and not key.startswith("x-")}
    if not inner:
        raise Declined("the field has no type, so it can be null already")
    if len(inner) == 1 and (union := next(iter(inner))) in ("anyOf", "oneOf") and isinstance(inner[union], list):
        return Append(join(pointer, union), {"type": "null"})
    return Replace(pointer, tuple(inner), "anyOf", [inner, {"type": "null"}])
