"""Make a repair in a JSON Schema that is written as an object literal."""

from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.operations import Append, Move, Operation, Replace, operations
from schemalint.languages.editing.patch import Declined, Patch, TextEdit
from schemalint.languages.typescript.edits import layout_of, spelt
from schemalint.languages.typescript.syntax import Syntax
from schemalint.languages.typescript.values import Array
from schemalint.notations.json_literal.typescript import LiteralReading
from schemalint.schema.pointer import lookup
from schemalint.schema.repair import Repair
from schemalint.tree.base import SCRIPT_SUFFIXES


def patch(reading: LiteralReading, repair: Repair) -> Patch:
    steps = operations(reading.document, repair)
    if not steps:
        raise Declined("it would change nothing")
    return Patch(tuple(edit for step in steps for edit in edits(reading, step)), hazard(reading, steps))


def hazard(reading: LiteralReading, steps: list[Operation]) -> str | None:
    root = reading.written[""].site
    changed = (reading.written[step.container].site for step in steps if not isinstance(step, Move))
    is_shared = any(root and site and not root.contains(site) for site in changed)
    return "it edits a constant that other code may use too" if is_shared else None


def display(reading: LiteralReading, pointer: str) -> Syntax:
    """The literal that is written for an object or a list."""
    written = reading.written.get(pointer)
    site = written.site if written else None
    kind = "array" if isinstance(written, Array) else "object"
    if site is None or site.kind != kind or not site.script.path.lower().endswith(SCRIPT_SUFFIXES):
        raise Declined("that part of the schema is not written out as a plain object or array")
    return site


def _position(reading: LiteralReading, pointer: str, key: str) -> int:
    """Which child of its literal an entry is."""
    written = reading.written[pointer]
    site = (written.items[int(key)] if isinstance(written, Array) else written.entries[key]).site
    for position, child in enumerate(display(reading, pointer).children):
        if child.kind != "spread_element" and child.contains(site):
            return position
    raise Declined(f"`{key}` is declared somewhere else")


def edits(reading: LiteralReading, operation: Operation) -> list[TextEdit]:
    pointer = operation.container
    literal = display(reading, pointer)
    layout = layout_of(literal)
    editor = FlowEditor(layout)
    if isinstance(operation, Move):
        moved, anchor = (_position(reading, pointer, key) for key in (operation.key, operation.before))
        if moved < anchor or any(each.kind == "spread_element" for each in literal.children[:moved]):
            raise Declined("a spread has a say in the order")
        return editor.move(layout.entries[moved], layout.entries[anchor])
    if operation.key and any(at == pointer and gap.affects == "shape" for at, gap in reading.gaps):
        raise Declined("part of the schema is computed")
    style = literal.text if "'" in literal.text or '"' in literal.text else literal.script.text
    is_quoted = bool(literal.children) and literal.children[0].text.startswith(("'", '"'))
    label = f"{spelt(operation.key, style) if is_quoted else operation.key}: " if operation.key else ""
    if isinstance(operation, Append):
        return editor.append(label + spelt(operation.value, style))
    positions = sorted(_position(reading, pointer, key) for key in operation.old)
    value = _replacement(reading, operation, [literal.children[each] for each in positions], style)
    first, *others = (layout.entries[each] for each in positions)
    return [layout.edit(first.start, first.end, label + value), *(e for each in others for e in editor.remove(each))]


def _replacement(reading: LiteralReading, operation: Replace, old: list[Syntax], style: str) -> str:
    """What was there is kept as it is written, so that names of constants stay names."""
    if operation.key == "anyOf":
        return f"[{{ {', '.join(each.text for each in old)} }}, {spelt(operation.value[-1], style)}]"
    if operation.key == "type" and operation.value[0] == lookup(reading.document, operation.container)["type"]:
        return f"[{(old[0].field('value') or old[0]).text}, {spelt('null', style)}]"
    return spelt(operation.value, style)
