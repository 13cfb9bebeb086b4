"""Move a key of the example in a prompt."""

from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.layout import Entry, Layout
from schemalint.languages.editing.patch import Declined, Patch
from schemalint.languages.python.nodes import template_of
from schemalint.notations.python.reading import Reading
from schemalint.schema.repair import MoveField, Repair


def patch_example(reading: Reading, repair: Repair) -> Patch:
    if not isinstance(repair, MoveField) or repair.pointer not in reading.subjects:
        raise Declined("the shape is given in a prompt, whose wording is yours to choose")
    code, holder = reading.subjects[repair.pointer.rsplit("/", 2)[0]][0]
    module, written = code.module, template_of(code.node)[holder.start : holder.end]
    if (start := module.text.find(written, *module.span(code.node))) < 0:
        raise Declined("the example is written with escapes, or in several strings")
    shift = start - holder.start
    entries = {member.key: Entry(member.start + shift, member.end + shift) for member in holder.members}
    moved, before = (entries[reading.subjects[pointer][0][1].key] for pointer in (repair.pointer, repair.before))
    if moved.start < before.start:
        raise Declined("it would change nothing")
    return Patch(
        tuple(FlowEditor(Layout(module.path, module.text, "//", start, [*entries.values()])).move(moved, before))
    )
