"""Move a key of the example in a prompt."""

from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.layout import Entry, Layout
from schemalint.languages.editing.patch import Declined, Patch
from schemalint.notations.prompt_shape.reading import ExampleShape
from schemalint.schema.repair import MoveField, Repair


def patch_example(shape: ExampleShape, repair: Repair) -> Patch:
    if not isinstance(repair, MoveField) or repair.pointer not in shape.parts:
        raise Declined("the shape is given in a prompt, whose wording is yours to choose")
    shown, holder = shape.shown, shape.parts[repair.pointer.rsplit("/", 2)[0]]
    if (start := shown.source.find(shown.prompt[holder.start : holder.end], *shown.span)) < 0:
        raise Declined("the example is written with escapes, or in several strings")
    shift = start - holder.start
    entries = {member.key: Entry(member.start + shift, member.end + shift) for member in holder.members}
    moved, before = (entries[shape.parts[pointer].key] for pointer in (repair.pointer, repair.before))
    if moved.start < before.start:
        raise Declined("it would change nothing")
    return Patch(
        tuple(FlowEditor(Layout(shown.path, shown.source, "//", start, [*entries.values()])).move(moved, before))
    )
