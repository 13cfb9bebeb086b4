"""The repairs that TypeBox spells with builders. The rest are those of an object literal."""

from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.operations import Append, Operation, operations
from schemalint.languages.editing.patch import Declined, Patch, TextEdit
from schemalint.languages.typescript.edits import edit, layout_of, spelt
from schemalint.languages.typescript.syntax import Call, Syntax
from schemalint.notations.json_literal import typescript_editing as literals
from schemalint.notations.json_literal.typescript import LiteralReading
from schemalint.schema.repair import MakeNullable, MoveField, Repair


def patch(reading: LiteralReading, repair: Repair) -> Patch:
    if isinstance(repair, MakeNullable):
        return Patch((_nullable(reading, repair.pointer),))
    steps = operations(reading.document, repair)
    if isinstance(repair, MoveField) and any(isinstance(step, Append) for step in steps):
        return _move_and_require(reading, repair, steps)
    if not steps:
        raise Declined("it would change nothing")
    return Patch(tuple(each for step in steps for each in _edits(reading, step)), literals.hazard(reading, steps))


def _field(reading: LiteralReading, pointer: str) -> Syntax:
    pair = reading.places[pointer].under("pair", "key") if pointer in reading.places else None
    if pair is None:
        raise Declined("the field is not written out in an object literal")
    return pair.children[-1]


def _inside_optional(value: Syntax) -> Syntax:
    call = Call.at(value.inner)
    return call.arguments[0] if call and call.name == "Optional" and call.arguments else value


def _prefix(builder: Syntax | None) -> str:
    """How the file reaches the builders: `Type.`, or whatever it has renamed that to."""
    call = Call.at(builder.inner) if builder else None
    if call is None or call.receiver is None:
        raise Declined("the builders are imported one by one")
    return f"{call.receiver.text}."


def _nullable(reading: LiteralReading, pointer: str) -> TextEdit:
    value = _field(reading, pointer)
    owner = Call.taking(value.parent.parent) if value.parent and value.parent.parent else None
    inner, prefix = _inside_optional(value), _prefix(owner.syntax if owner else value)
    if inner is value and getattr(reading.written.get(pointer), "is_optional", False):
        raise Declined("the field is made optional somewhere else")
    return edit(inner, inner.start, inner.end, f"{prefix}Union([{inner.text}, {prefix}Null()])")


def _move_and_require(reading: LiteralReading, repair: MoveField, steps: list[Operation]) -> Patch:
    value = _field(reading, repair.pointer)
    inner = _inside_optional(value)
    if inner is value or value.parent is None:
        raise Declined("the field is made optional somewhere else")
    moves = [each for step in steps if not isinstance(step, Append) for each in literals.edits(reading, step)]
    if not moves:
        return Patch((edit(value, value.start, value.end, inner.text),))
    entry = value.parent.text
    required = entry.removesuffix(value.text) + inner.text
    return Patch(tuple(TextEdit(each.path, each.start, each.end, each.text.replace(entry, required)) for each in moves))


def _edits(reading: LiteralReading, step: Operation) -> list[TextEdit]:
    if not (isinstance(step, Append) and isinstance(step.value, dict)):
        return literals.edits(reading, step)
    branches = literals.display(reading, step.container)
    member = f"{_prefix(branches.children[-1])}Literal({spelt(step.value['const'], branches.text)})"
    return FlowEditor(layout_of(branches)).append(member)
