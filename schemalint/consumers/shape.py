"""Walk a schema by the keys and attribute names that code uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from schemalint.consumers.trace import EACH, Route
from schemalint.schema import Field, Node, Schema

_MAP_VALUES = ("additionalProperties", "patternProperties")
_ELEMENTS = ("items", "prefixItems", "additionalItems", *_MAP_VALUES)


class Shape:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._below: dict[Route, list[Field]] = {}

    @cached_property
    def _nodes(self) -> dict[Route, frozenset[Node]]:
        return {(): _same_value([self.schema.outline.root])}

    def nodes(self, route: Route) -> frozenset[Node]:
        """Everything that describes the value at the end of a route; nothing if the schema has no such value."""
        if route not in self._nodes:
            holders, named = self.nodes(route[:-1]), [field.node for field in self.fields(route)]
            keywords = _ELEMENTS if route[-1] == EACH else () if named else _MAP_VALUES
            held = [child for holder in holders for child in holder.under(*keywords) if child.value is not False]
            self._nodes[route] = _same_value(named + held)
        return self._nodes[route]

    def fields(self, route: Route) -> list[Field]:
        """The fields that the last step of a route takes: several where it leads into a union."""
        declared = self.fields_within(route[:-1]) if route else []
        return [field for field in declared if route[-1] in (field.name, self.schema.attributes.get(field.pointer))]

    def fields_within(self, route: Route) -> list[Field]:
        return [field for node in self.nodes(route) for field in node.fields]

    def fields_below(self, route: Route) -> list[Field]:
        if route not in self._below:
            reached = _closure(self.nodes(route), lambda node: (inner for inner, _ in node.steps("")))
            self._below[route] = [field for node in reached for field in node.fields]
        return self._below[route]

    def is_scalar(self, route: Route) -> bool:
        return not self.fields_within(route) and not self.nodes((*route, EACH))

    def is_map(self, route: Route) -> bool:
        return any(child.value is not False for node in self.nodes(route) for child in node.under(*_MAP_VALUES))

    def members(self, route: Route) -> list[object]:
        ordered = sorted(self.nodes(route), key=lambda node: node.pointer)
        return [member for node in ordered for member in node.members or () if member is not None]

    @cached_property
    def routes(self) -> dict[Node, Route]:
        """The shortest route to each node that a value is written to."""
        found: dict[Node, Route] = {}
        pending: list[Route] = [()]
        for route in pending:
            if fresh := self.nodes(route) - found.keys():
                found.update(dict.fromkeys(fresh, route))
                names = sorted({field.name for node in fresh for field in node.fields})
                pending += [(*route, step) for step in (*names, EACH)]
        return found

    @cached_property
    def holders(self) -> dict[Node, list[Field]]:
        """For each object, the fields whose value it is, directly or as an element."""
        found = defaultdict(list)
        for field in self.schema.outline.fields:
            for node in _closure([field.node], _inner_values):
                found[node].append(field)
        return found


def _inner_values(node: Node) -> Iterable[Node]:
    """Every step but those into a field."""
    return (inner for inner, _ in node.steps("") if inner.parent is not node or inner.keyword != "properties")


def _same_value(nodes: Iterable[Node]) -> frozenset[Node]:
    """The nodes, and all that they hand the same value on to by reference or composition."""
    return _closure(nodes, lambda node: (inner for inner, path in node.steps("@") if path == "@"))


def _closure(nodes: Iterable[Node], following: Callable[[Node], Iterable[Node]]) -> frozenset[Node]:
    pending = list(nodes)
    reached = set(pending)
    while pending:
        fresh = set(following(pending.pop())) - reached
        reached |= fresh
        pending += fresh
    return frozenset(reached)
