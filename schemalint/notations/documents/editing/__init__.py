"""Make a repair in the text of a JSON or YAML file, keeping its comments and layout."""

from schemalint.languages.documents.document import DocumentMap
from schemalint.languages.editing.block import BlockEditor
from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.operations import Append, Move, Operation, operations
from schemalint.languages.editing.patch import Declined, Patch, TextEdit
from schemalint.notations.documents.editing.container import Container
from schemalint.schema import Schema
from schemalint.schema.repair import Repair


def patch(schema: Schema, repair: Repair) -> Patch:
    """Raises `Declined`."""
    assert isinstance(schema.source_map, DocumentMap)
    steps = operations(schema.document, repair)
    if not steps:
        raise Declined("it would change nothing")
    return Patch(tuple(edit for step in steps for edit in _edits(step, schema.source_map)))


def _edits(operation: Operation, source_map: DocumentMap) -> list[TextEdit]:
    container = Container.at(*source_map.find(operation.container))
    editor = FlowEditor(container) if container.is_flow else BlockEditor(container)
    if isinstance(operation, Move):
        container.refuse_if_rebinding(container.entry(operation.before), container.entry(operation.key))
        return editor.move(container.entry(operation.key), container.entry(operation.before))
    if isinstance(operation, Append):
        if operation.key is not None:
            container.refuse_if_anchored()
        return editor.append(container.spell(operation.value, operation.key))
    container.refuse_if_anchored()
    first, *others = map(container.entry, operation.old)
    if any(container.holds_comment(entry) for entry in (first, *others)):
        raise Declined("a comment inside the field's schema would be lost")
    value = container.as_written(operation.value, operation.old)
    replaced = container.edit(first.start, first.end, container.spell(value, operation.key))
    return [replaced, *(edit for entry in others for edit in editor.remove(entry))]
