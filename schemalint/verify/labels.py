"""What a case says of the right output, checked against the schema and put in the newest version's words."""

from collections.abc import Sequence
from dataclasses import dataclass

from schemalint.contracts.cases import Case
from schemalint.errors import SchemalintError, unknown_name
from schemalint.schema.pointer import Json
from schemalint.verify.slots import Slot

# Shaped like an output, with only the labelled parts, and with `Absent` where there is no answer.
Label = Json


@dataclass(frozen=True)
class Absent:
    """`spelt` is the escape that the case gave as the expected value, if it gave one."""

    spelt: Json = None


@dataclass(frozen=True)
class Present:
    """The input has an answer, and which is not known."""


def read_label(case: Case, roots: Sequence[Slot]) -> Label:
    """`roots` are the versions, newest first. A case may use the names of any of them."""
    try:
        label = _translate(case.expected, roots)
        for path in case.absent:
            _set_absent(label, path, roots)
    except SchemalintError as error:
        raise SchemalintError(error.failure.message, case.path, case.line) from None
    return label


def plain(label: Label) -> Json:
    """A label as the value that it expects."""
    if isinstance(label, dict):
        return {name: plain(held) for name, held in label.items()}
    if isinstance(label, list):
        return list(map(plain, label))
    return label.spelt if isinstance(label, Absent) else label


def _translate(value: Json, slots: Sequence[Slot]) -> Label:
    if isinstance(value, dict) and any(slot.children for slot in slots):
        return _translate_fields(value, slots)
    if isinstance(value, list):
        items = [slot.item for slot in slots if slot.item]
        return [_translate_item(item, items) for item in value] if items else value
    spelt = _newest_spelling(value, slots)
    return Absent(spelt) if value is None or any(slot.is_escape(value) for slot in slots) else spelt


def _translate_item(value: Json, slots: Sequence[Slot]) -> Label:
    """In a list, `other` is an item like any other."""
    label = _translate(value, slots)
    return label.spelt if isinstance(label, Absent) else label


def _newest_spelling(value: Json, slots: Sequence[Slot]) -> Json:
    owners = (slot for slot in slots if isinstance(value, str) and value in (slot.members or ()))
    return next((slot.spelling.get(value, value) for slot in owners), value)


def _translate_fields(value: dict[str, Json], slots: Sequence[Slot]) -> Label:
    label: dict[str, Label] = {}
    for written, held in value.items():
        children, rest = _step(written, slots)
        if rest.startswith("[]"):
            raise SchemalintError(f"`{written}` cannot be expected; give `{children[0].path}` as a list")
        _merge(label, children[0], _translate({rest[1:]: held} if rest else held, children))
    return label


def _merge(label: dict[str, Label], slot: Slot, held: Label) -> None:
    known = label.setdefault(slot.name, held)
    if isinstance(known, dict) and isinstance(held, dict) and known is not held:
        for name, inner in held.items():
            _merge(known, slot.child_named(name) or slot, inner)
    elif known != held:
        raise SchemalintError(f"`{slot.path}` is given two different values")


def _step(path: str, slots: Sequence[Slot]) -> tuple[list[Slot], str]:
    """The field with which a path begins, in each version that has it, and the rest of the path."""
    candidates = [child for slot in slots for child in slot.children.values()]
    exact = (child for child in candidates if child.key == path)
    outer = (child for child in candidates if _leads_into(child, path))
    if (first := next(exact, None) or next(outer, None)) is None:
        prefix = f"{slots[0].path}." if slots[0].path else ""
        raise SchemalintError(unknown_name("field", prefix + path, {f.own_path for s in slots for f in s.fields()}))
    return [child for child in candidates if child.name == first.name], path[len(first.key) :]


def _leads_into(slot: Slot, path: str) -> bool:
    into_item = slot.item is not None and bool(slot.item.children) and path.startswith(f"{slot.key}[].")
    return into_item or (bool(slot.children) and path.startswith(f"{slot.key}."))


def _set_absent(label: Label, path: str, slots: Sequence[Slot]) -> None:
    children, rest = _step(path, slots)
    slot = children[0]
    known = label.get(slot.name)
    if isinstance(known, Absent):
        return
    if not rest and known in (None, []):
        label[slot.name] = Absent()
    elif rest.startswith(".") and isinstance(known, dict | None):
        _set_absent(label.setdefault(slot.name, {}), rest[1:], children)
    elif rest.startswith("[].") and isinstance(known, list):
        for item in (item for item in known if isinstance(item, dict)):
            _set_absent(item, rest[3:], [child.item for child in children if child.item])
    elif known is None:
        raise SchemalintError(f"`{path}` is absent from the items of `{slot.path}`, but `expected` lists no items")
    else:
        raise SchemalintError(f"`{slot.path}` is both expected and absent")
