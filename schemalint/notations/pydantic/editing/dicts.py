"""Make a repair in a JSON Schema that is written as a dict."""

import ast

from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.operations import Append, Move, Operation, operations
from schemalint.languages.editing.patch import Declined, Patch, TextEdit
from schemalint.languages.python.constants.code import Code
from schemalint.notations.genai.objects import is_schema_object
from schemalint.notations.json_literal.python import Written
from schemalint.notations.pydantic.editing.layout import items, source, spell
from schemalint.notations.python.reading import Reading
from schemalint.schema.pointer import lineage, lookup
from schemalint.schema.repair import Repair


def patch_literal(reading: Reading, repair: Repair) -> Patch:
    steps = operations(reading.document, repair)
    if not steps:
        raise Declined("it would change nothing")
    edits = tuple(edit for step in steps for edit in _edits(reading, step))
    around = (written for step in steps for at in lineage(step.container) for written in reading.subjects.get(at, ()))
    shared = next((written.value.text for written in around if written.display.node is not written.value.node), None)
    return Patch(edits, shared and f"it edits `{shared}`, which other code may use too")


def _display(reading: Reading, pointer: str) -> Code:
    """The dict or list that is written for a node, entry for entry."""
    written: list[Written] = reading.subjects.get(pointer, [])
    node = written[0].display.node if written else None
    if written and is_schema_object(written[0].display):
        return written[0].display
    parts = node.keys if isinstance(node, ast.Dict) else getattr(node, "elts", None)
    if parts is None or any(part is None or isinstance(part, ast.Starred) for part in parts):
        raise Declined("that part of the schema is not written out as a plain dict or list")
    return written[0].display


def _edits(reading: Reading, operation: Operation) -> list[TextEdit]:
    display = _display(reading, operation.container)
    layout, style = items(display), source(display.module, display.node)
    editor = FlowEditor(layout)
    is_call = isinstance(display.node, ast.Call)
    if is_call and isinstance(operation, Append) and operation.key not in display.entries():
        return editor.append(f"{operation.key}={spell(operation.value, style)}")
    if is_call:
        raise Declined("a `Schema` object spells this another way")
    keys = list(map(str, display.entries() if isinstance(display.node, ast.Dict) else range(len(layout.entries))))
    if len(keys) != len(layout.entries):
        raise Declined("a key is written twice")
    entries = dict(zip(keys, layout.entries, strict=True))
    if isinstance(operation, Move):
        return editor.move(entries[operation.key], entries[operation.before])
    if operation.key in entries and operation.key not in lookup(reading.document, operation.container):
        raise Declined(f"`{operation.key}` is computed")
    label = "" if operation.key is None else f"{spell(operation.key, style)}: "
    if isinstance(operation, Append):
        return editor.append(label + spell(operation.value, style))
    if any(gap.affects == "shape" and gap.pointer == operation.container for gap in reading.unknowns):
        raise Declined("part of the field's schema is computed")
    if operation.key == "description" and not isinstance(display.named()["description"].node, ast.Constant):
        raise Declined("its description is written somewhere else")
    first, *others = (entries[key] for key in operation.old)
    value = spell(operation.value, style)
    if operation.key == "anyOf":
        # The keywords go into the union as they are written, so that names of constants stay names.
        inner = ", ".join(layout.text[entry.start : entry.end] for entry in (first, *others))
        value = f"[{{{inner}}}, {spell(operation.value[-1], style)}]"
    return [
        layout.edit(first.start, first.end, label + value),
        *(edit for entry in others for edit in editor.remove(entry)),
    ]
