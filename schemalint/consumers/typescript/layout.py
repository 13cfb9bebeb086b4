"""The facts about a schema that decide how its output can be followed."""

from dataclasses import dataclass, field

from schemalint.consumers.trace import EACH, Route
from schemalint.discovery.zod_schemas import TracedSchema
from schemalint.schema import Node, Schema

_INTO_EACH = ("items", "prefixItems", "additionalProperties")


@dataclass
class Layout:
    # Lists and maps: a computed index picks one of their values, and not some field.
    collections: set[Route] = field(default_factory=set)
    # Values with nothing inside them, which are followed only to see how they are tested.
    scalars: set[Route] = field(default_factory=set)
    # A callback of the schema's own sees these values whole.
    inspected: set[Route] = field(default_factory=set)
    # The program receives something else in place of these.
    transformed: set[Route] = field(default_factory=set)


def layout_of(reading: TracedSchema, schema: Schema) -> Layout:
    layout = Layout()
    pending: list[tuple[Node, Route]] = [(schema.outline.root, ())]
    seen = set()
    while pending:
        node, route = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        draft = reading.rendering.nodes.get(node.pointer)
        origins = draft.origins if draft else []
        if any(origin.is_refined or origin.kind in ("transform", "preprocess") for origin in origins):
            layout.inspected.add(route)
        if any(origin.kind == "transform" for origin in origins):
            layout.transformed.add(route)
        if any(origin.kind in ("array", "tuple", "record") for origin in origins):
            layout.collections.add(route)
        if node.keyword == "properties" and node.types and node.types.isdisjoint(("object", "array")):
            layout.scalars.add(route)
        for child, _ in node.steps(""):
            key = (str(child.key),) if child.keyword == "properties" else (EACH,) if child.keyword in _INTO_EACH else ()
            pending.append((child, route + key if child.parent is node else route))
    return layout
