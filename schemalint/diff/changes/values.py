"""A value of the output in a normal form, so that two spellings of one shape look alike."""

from collections.abc import Iterable
from functools import cached_property

from schemalint.schema import Node
from schemalint.schema.keywords import APPLICATORS, ASSERTIONS, DEFINITIONS, JSON_TYPES, type_family
from schemalint.schema.pointer import Json
from schemalint.schema.values import json_type, value_key

Conjunction = tuple[Node, ...]

CONSTRAINING = (ASSERTIONS | APPLICATORS | {"nullable"}) - DEFINITIONS
_OWN_KEYWORDS = CONSTRAINING - {"$ref", "allOf", "anyOf", "oneOf"}
_MAX_STEPS = 20_000
_MAX_DEPTH = 100


class TooComplex(Exception):
    """Unions multiply out to more alternatives than are worth naming."""


class Variant:
    """One alternative for a value: nodes whose own keywords all apply."""

    def __init__(self, nodes: Conjunction) -> None:
        self.nodes = nodes

    def get(self, keyword: str) -> list[Json]:
        return [node.keywords[keyword] for node in self.nodes if keyword in node.keywords]

    def under(self, *keywords: str) -> Conjunction:
        return tuple(child for node in self.nodes for child in node.under(*keywords))

    @cached_property
    def _declared_types(self) -> frozenset[str]:
        allowed = JSON_TYPES
        for declared in self.get("type"):
            names = {str(name).lower() for name in (declared if isinstance(declared, list) else [declared])}
            allowed &= names | {"integer"} if "number" in names else names
        return allowed | {"null"} if True in self.get("nullable") else allowed

    @cached_property
    def members(self) -> dict[str, Json] | None:
        """The values that `enum` and `const` allow, by `value_key`; None when they are not listed."""
        lists = [[value] for value in self.get("const")] + [one for one in self.get("enum") if isinstance(one, list)]
        if not lists:
            return None
        first, *others = ({value_key(value): value for value in values} for values in lists)
        families = set(map(type_family, self._declared_types))
        return {
            key: value
            for key, value in first.items()
            if type_family(json_type(value)) in families and all(key in other for other in others)
        }

    @cached_property
    def types(self) -> frozenset[str]:
        if self.members is None:
            return self._declared_types
        return frozenset(map(json_type, self.members.values())) | ({"null"} if True in self.get("nullable") else set())

    @cached_property
    def required(self) -> dict[str, None]:
        lists = (names for names in self.get("required") if isinstance(names, list))
        return {name: None for names in lists for name in names if isinstance(name, str)}

    @cached_property
    def fields(self) -> dict[str, Conjunction]:
        """In declared order. A field that `allOf` declares twice has two nodes."""
        return self.keyed("properties")

    def keyed(self, keyword: str) -> dict[str, Conjunction]:
        found: dict[str, Conjunction] = {}
        for child in self.under(keyword):
            if child.key is not None:
                found[child.key] = (*found.get(child.key, ()), child)
        return found

    @cached_property
    def extras(self) -> Conjunction:
        """What applies to undeclared keys."""
        return self.under("additionalProperties") or self.under("unevaluatedProperties")

    @property
    def is_closed(self) -> bool:
        return any(node.value is False for node in self.extras)

    @property
    def is_map(self) -> bool:
        """Whether a model is invited to write keys that are not declared."""
        return not self.is_closed and (bool(self.extras) or not self.get("properties"))


class Value:
    """With no nodes it is any value, as under a missing `items`; `pointer` is then that of its holder."""

    def __init__(self, nodes: Conjunction, holder: str = "") -> None:
        self.nodes = nodes
        self.pointer = nodes[0].pointer if nodes else holder
        # Every node that speaks of this very value, wrappers too, outermost first.
        self.reached: dict[Node, None] = {}
        self._steps = 0
        self.variants = [Variant(nodes) for nodes in dict.fromkeys(self._all_of(nodes, ()))]

    def _all_of(self, nodes: Iterable[Node], trail: Conjunction) -> list[Conjunction]:
        combined: list[Conjunction] = [()]
        for node in nodes:
            combined = self._product(combined, self._expand(node, trail))
        return combined

    def _expand(self, node: Node, trail: Conjunction) -> list[Conjunction]:
        if len(trail) > _MAX_DEPTH:
            raise TooComplex
        self.reached[node] = None
        if node.value is False or node in trail:
            return []
        combined: list[Conjunction] = [() if _OWN_KEYWORDS.isdisjoint(node.keywords) else (node,)]
        trail = (*trail, node)
        if parts := [*filter(None, [node.referent]), *node.under("allOf")]:
            combined = self._product(self._all_of(parts, trail), combined)
        for union in ("anyOf", "oneOf"):
            if branches := node.under(union):
                combined = self._product(combined, [one for each in branches for one in self._expand(each, trail)])
        return combined

    def _product(self, left: list[Conjunction], right: list[Conjunction]) -> list[Conjunction]:
        self._steps += len(left) * len(right) + 1
        if self._steps > _MAX_STEPS:
            raise TooComplex
        return [tuple(dict.fromkeys(first + second)) for first in left for second in right]

    @cached_property
    def types(self) -> frozenset[str]:
        return frozenset().union(*(variant.types for variant in self.variants))

    @cached_property
    def families(self) -> frozenset[str]:
        """The types other than null, with integers counted as numbers."""
        return frozenset(map(type_family, self.types)) - {"null"}

    @property
    def is_anything(self) -> bool:
        return any(not variant.nodes for variant in self.variants)

    def of(self, wanted: str) -> list[Variant]:
        return [variant for variant in self.variants if wanted in map(type_family, variant.types)]

    def members(self, families: Iterable[str]) -> dict[str, Json] | None:
        """The listed values of these types; None if any of them is open."""
        wanted = set(families)
        listed = [
            variant.members for variant in self.variants if not wanted.isdisjoint(map(type_family, variant.types))
        ]
        if None in listed:
            return None
        pairs = (pair for members in listed if members for pair in members.items())
        return {key: value for key, value in pairs if type_family(json_type(value)) in wanted}

    @cached_property
    def definition(self) -> Node | None:
        """The one named definition that this value refers to, if there is just one."""
        referents = [referent for node in self.reached if (referent := node.referent)]
        return referents[0] if len(referents) == 1 else None
