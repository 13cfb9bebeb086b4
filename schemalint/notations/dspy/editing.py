"""Move a field of a signature that is written as a string."""

from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.layout import Entry
from schemalint.languages.editing.patch import Declined, Patch
from schemalint.notations.dspy.reading import output_spans
from schemalint.notations.pydantic.editing.fields import own_field
from schemalint.notations.pydantic.editing.layout import layout_of
from schemalint.notations.python.reading import Reading
from schemalint.schema.repair import MoveField, Repair


def patch_text(reading: Reading, repair: Repair) -> Patch:
    if not isinstance(repair, MoveField):
        raise Declined("the field's type is written inside a string")
    moved, before = own_field(reading, repair.pointer), own_field(reading, repair.before)
    module, text = moved.code.module, moved.code.node.value
    if (shift := module.text.find(text, *module.span(moved.code.node))) < 0:
        raise Declined("the signature is written with escapes, or in several strings")
    entries = {
        text[start:end].partition(":")[0].strip(): Entry(start + shift, end + shift)
        for start, end in output_spans(text)
    }
    if not entries.keys() >= {moved.name, before.name} or entries[moved.name].start < entries[before.name].start:
        raise Declined("it would change nothing")
    editor = FlowEditor(layout_of(module, shift, [*entries.values()]))
    return Patch(tuple(editor.move(entries[moved.name], entries[before.name])))
