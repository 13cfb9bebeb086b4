"""Lay what a tracer saw over a schema's fields."""

from collections import defaultdict

from schemalint.consumers.keymap import KeyMap
from schemalint.consumers.model import Branch, FieldUsage, Read, State, Usage
from schemalint.consumers.trace import Trace
from schemalint.schema import Location


def usage_of(trace: Trace, keymap: KeyMap) -> Usage:
    reads: dict[str, dict[Location, Read]] = defaultdict(dict)
    branches: dict[str, dict[Branch, None]] = defaultdict(dict)
    for (keys, place), fails in sorted(trace.reads.items(), key=lambda item: (item[0][1], item[1])):
        for field in keymap.fields_holding(keys):
            reads[field.pointer][place] = Read(place, fails)
    for keys, place in sorted(trace.branches, key=lambda pair: pair[::-1]):
        for field in keymap.fields_holding(keys):
            branches[field.pointer][trace.branches[keys, place]] = None
    taken = {field for keys, _ in (*trace.reads, *trace.branches) for field in keymap.fields_along(keys)}
    doubted = {field for keys in trace.escapes for field in (*keymap.fields_along(keys), *keymap.fields_below(keys))}
    fields = {}
    for field in keymap.schema.outline.fields:
        # Code that takes no field at all is a sketch, or was not understood.
        state = State.READ if field in taken else State.UNKNOWN if field in doubted or not taken else State.UNREAD
        fields[field.pointer] = FieldUsage(state, tuple(reads[field.pointer].values()), tuple(branches[field.pointer]))
    return Usage(fields)
