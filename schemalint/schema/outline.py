"""A JSON Schema document, walked once: its nodes, and the objects and fields that a model writes."""

from functools import cached_property

from schemalint.schema.keywords import APPLICATORS, SCHEMA_LISTS, SCHEMA_MAPS, SINGLE_SCHEMAS
from schemalint.schema.node import Field, Node
from schemalint.schema.pointer import Json, escape, lookup
from schemalint.schema.refs import RefIndex


class Outline:
    """Tolerates a malformed schema: what is not a subschema is not walked."""

    def __init__(self, document: Json) -> None:
        self.document = document
        self.nodes: dict[str, Node] = {}
        self.root = self._add(document, "", None, None, None)
        self._outside: dict[str, Node] = {}

    def _add(self, value: Json, pointer: str, parent: Node | None, keyword: str | None, key: str | None) -> Node:
        node = self.nodes[pointer] = Node(self, value, pointer, parent, keyword, key)
        if isinstance(value, dict) and not APPLICATORS.isdisjoint(value):
            for inner, held in value.items():
                if isinstance(held, dict) and inner in SCHEMA_MAPS:
                    for name, child in held.items():
                        if isinstance(child, dict | bool):
                            node.children.append(
                                self._add(child, f"{pointer}/{inner}/{escape(name)}", node, inner, name)
                            )
                elif isinstance(held, list) and inner in SCHEMA_LISTS:
                    for index, child in enumerate(held):
                        if isinstance(child, dict | bool):
                            node.children.append(
                                self._add(child, f"{pointer}/{inner}/{index}", node, inner, str(index))
                            )
                elif inner in SINGLE_SCHEMAS and isinstance(held, dict | bool):
                    node.children.append(self._add(held, f"{pointer}/{inner}", node, inner, None))
        return node

    @cached_property
    def _refs(self) -> RefIndex:
        return RefIndex({pointer: node.value for pointer, node in self.nodes.items()})

    def follow(self, reference: str, origin: Node) -> Node | None:
        """The node that a `$ref` names, or None when it dangles or leaves the document."""
        pointer = self._refs.resolve(reference, origin.pointer)
        return None if pointer is None else self.at(pointer)

    def at(self, pointer: str) -> Node | None:
        """The node at a pointer, even under a key that is no keyword, such as `components/schemas`."""
        if node := self.nodes.get(pointer) or self._outside.get(pointer):
            return node
        try:
            value = lookup(self.document, pointer)
        except LookupError:
            return None
        if not isinstance(value, dict | bool):
            return None
        # Callers may be iterating over `nodes`, so late arrivals are kept apart.
        walked, self.nodes = self.nodes, self._outside
        try:
            return self._add(value, pointer, None, None, None)
        finally:
            self.nodes = walked

    @cached_property
    def routes(self) -> dict[Node, str]:
        """Each node that a value of the output is written to, with its first path there, such as `lines[].total`."""
        found: dict[Node, str] = {}
        pending = [(self.root, "")]
        while pending:
            node, path = pending.pop()
            if node not in found:
                found[node] = path
                if node.children or "$ref" in node.keywords:
                    pending.extend(reversed(list(node.steps(path))))
        return found

    @cached_property
    def objects(self) -> list[Node]:
        """The objects with declared fields that an output can hold, each once, outermost first."""
        return [node for node in self.routes if node.fields]

    @cached_property
    def fields(self) -> list[Field]:
        return [field for node in self.objects for field in node.fields]

    def field_at(self, pointer: str) -> Field | None:
        node = self.at(pointer)
        return next((f for f in node.parent.fields if f.node is node), None) if node and node.parent else None
