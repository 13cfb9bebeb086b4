"""Walk a schema by the keys and attribute names that code uses."""

from collections.abc import Callable, Iterable
from functools import cached_property

from schemalint.cache import digest
from schemalint.consumers.model import EACH, Keys
from schemalint.schema import Field, Node, Schema

_MAP_VALUES = ("additionalProperties", "patternProperties")
_ELEMENTS = ("items", "prefixItems", "additionalItems", *_MAP_VALUES)


class KeyMap:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._nodes: dict[Keys, frozenset[Node]] = {(): _same_value([schema.outline.root])}
        self._fields: dict[Keys, list[Field]] = {(): []}
        self._below: dict[Keys, list[Field]] = {}

    def nodes(self, keys: Keys) -> frozenset[Node]:
        """Everything that describes the value at the end of some keys; nothing if the schema has no such value."""
        if keys not in self._nodes:
            holders, named = self.nodes(keys[:-1]), [field.node for field in self.fields(keys)]
            keywords = _ELEMENTS if keys[-1] == EACH else () if named else _MAP_VALUES
            held = [child for holder in holders for child in holder.under(*keywords) if child.value is not False]
            self._nodes[keys] = _same_value(named + held)
        return self._nodes[keys]

    def fields(self, keys: Keys) -> list[Field]:
        """The fields that the last key takes: several where it leads into a union."""
        if keys not in self._fields:
            declared, named = self.fields_within(keys[:-1]), self.schema.attributes.get
            self._fields[keys] = [field for field in declared if keys[-1] in (field.name, named(field.pointer))]
        return self._fields[keys]

    def fields_holding(self, keys: Keys) -> list[Field]:
        """What is done with an element of a list is done with the field that holds the list."""
        return self.fields_holding(keys[:-1]) if keys[-1:] == (EACH,) else self.fields(keys)

    def fields_along(self, keys: Keys) -> list[Field]:
        return [field for length in range(len(keys)) for field in self.fields(keys[: length + 1])]

    def fields_within(self, keys: Keys) -> list[Field]:
        return [field for node in self.nodes(keys) for field in node.fields]

    def fields_below(self, keys: Keys) -> list[Field]:
        if keys not in self._below:
            reached = _closure(self.nodes(keys), lambda node: (inner for inner, _ in node.steps("")))
            self._below[keys] = [field for node in reached for field in node.fields]
        return self._below[keys]

    def is_scalar(self, keys: Keys) -> bool:
        return not self.fields_within(keys) and not self.nodes((*keys, EACH))

    def is_collection(self, keys: Keys) -> bool:
        return bool(self.nodes((*keys, EACH))) and not self.fields_within(keys)

    @property
    def version(self) -> str:
        """Changes with all that a trace takes from the schema."""
        schema = self.schema
        return digest(schema.id, schema.version, repr((schema.attributes, schema.parts)))

    def is_map(self, keys: Keys) -> bool:
        return any(child.value is not False for node in self.nodes(keys) for child in node.under(*_MAP_VALUES))

    def members(self, keys: Keys) -> list[object]:
        ordered = sorted(self.nodes(keys), key=lambda node: node.pointer)
        return [member for node in ordered for member in node.members or () if member is not None]

    @cached_property
    def shortest(self) -> dict[Node, Keys]:
        """The fewest keys to each node that a value is written to."""
        found: dict[Node, Keys] = {}
        pending: list[Keys] = [()]
        for keys in pending:
            if fresh := self.nodes(keys) - found.keys():
                found.update(dict.fromkeys(fresh, keys))
                names = sorted({field.name for node in fresh for field in node.fields})
                has_parts = any(node.children for node in fresh)
                pending += [(*keys, step) for step in (*names, EACH) if has_parts]
        return found


def _same_value(nodes: Iterable[Node]) -> frozenset[Node]:
    """The nodes, and all that they hand the same value on to by reference or composition."""
    return _closure(nodes, lambda node: (inner for inner, path in node.steps("@") if path == "@"))


def _closure(nodes: Iterable[Node], following: Callable[[Node], Iterable[Node]]) -> frozenset[Node]:
    pending = list(nodes)
    reached = set(pending)
    while pending:
        if (node := pending.pop()).children or "$ref" in node.keywords:
            reached |= (fresh := set(following(node)) - reached)
            pending += fresh
    return frozenset(reached)
