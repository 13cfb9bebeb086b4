"""A JSON Schema document, walked once, as a graph of nodes whose views see through `$ref` and unions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from schemalint.schema.keywords import APPLICATORS, JSON_TYPES, SCHEMA_LISTS, SCHEMA_MAPS, SINGLE_SCHEMAS
from schemalint.schema.pointer import Json, escape, lookup
from schemalint.schema.refs import RefIndex
from schemalint.schema.values import json_type

_UNIONS = ("anyOf", "oneOf")
_INDIRECT = frozenset({"$ref", "allOf", *_UNIONS})
_SAME_VALUE = frozenset({"allOf", *_UNIONS, "then", "else", "dependentSchemas", "dependencies"})
_ELEMENTS = frozenset({"items", "prefixItems", "additionalItems"})
_MAP_VALUES = frozenset({"additionalProperties", "patternProperties"})
_BEYOND_TYPE = frozenset({"const", "enum", "nullable"})
_ONLY = {name: frozenset({name}) for name in JSON_TYPES if name != "null"}


class Outline:
    """Tolerates a malformed schema: what is not a subschema is not walked."""

    def __init__(self, document: Json) -> None:
        self.document = document
        self.nodes: dict[str, Node] = {}
        self.root = self._add(document, "", None, None, None)
        self._outside: dict[str, Node] = {}

    def _add(self, value: Json, pointer: str, parent: Node | None, keyword: str | None, key: str | None) -> Node:
        kind = _Indirect if isinstance(value, dict) and not _INDIRECT.isdisjoint(value) else Node
        node = self.nodes[pointer] = kind(self, value, pointer, parent, keyword, key)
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


class Node:
    """A subschema. It sits in its parent under `keyword` and, where that holds several, under `key`."""

    __slots__ = (
        "_fields",
        "children",
        "description",
        "key",
        "keyword",
        "keywords",
        "members",
        "nullable",
        "outline",
        "parent",
        "pointer",
        "types",
        "value",
    )

    # The JSON types that the value can have; empty when the schema does not say.
    types: frozenset[str]
    nullable: bool
    # Every value that is allowed, when `enum` and `const` list them all.
    members: list[Json] | None
    description: str

    def __init__(
        self, outline: Outline, value: Json, pointer: str, parent: Node | None, keyword: str | None, key: str | None
    ) -> None:
        self.outline = outline
        self.value = value
        self.keywords: dict[str, Json] = value if isinstance(value, dict) else {}
        self.pointer = pointer
        self.parent = parent
        self.keyword = keyword
        self.key = key
        self.children: list[Node] = []
        self._fields: list[Field] | None = None
        self._read_keywords()

    def _read_keywords(self) -> None:
        """Rules ask for these many times over, and an attribute is several times as quick as a property."""
        keywords = self.keywords
        self.description = text if isinstance(text := keywords.get("description"), str) else ""
        if isinstance(name := keywords.get("type"), str) and name in _ONLY and _BEYOND_TYPE.isdisjoint(keywords):
            self.types, self.members, self.nullable = _ONLY[name], None, False
        else:
            self.types, self.members = _own_types(keywords), _own_values(keywords)
            self.nullable = "null" in self.types or keywords.get("nullable") is True

    def __repr__(self) -> str:
        return f"Node({self.pointer!r})"

    def under(self, *keywords: str) -> list[Node]:
        return [child for child in self.children if child.keyword in keywords]

    @property
    def referent(self) -> Node | None:
        reference = self.keywords.get("$ref")
        return self.outline.follow(reference, self) if isinstance(reference, str) else None

    def steps(self, path: str) -> Iterator[tuple[Node, str]]:
        """The subschemas that describe this value or its parts, each with its path in the output."""
        for child in self.children:
            if child.keyword == "properties":
                yield child, f"{path}.{child.key}" if path else str(child.key)
            elif child.keyword in _SAME_VALUE:
                yield child, path
            elif child.keyword in _ELEMENTS:
                yield child, f"{path}[]"
            elif child.keyword in _MAP_VALUES:
                yield child, f"{path}.*" if path else "*"
        if referent := self.referent:
            yield referent, path

    @property
    def branches(self) -> list[Node]:
        """The alternatives for this value once `$ref`, `anyOf`, `oneOf` and a lone `allOf` are followed."""
        return [self]

    def get(self, keyword: str) -> Json:
        """A keyword's value on this node, or else on the first branch that has it."""
        return self.keywords.get(keyword)

    @property
    def items(self) -> Node | None:
        """The schema of the elements, when the value can be a list."""
        if "items" not in self.keywords:
            return None
        return next((child for child in self.under("items") if child.key is None), None)

    @property
    def fields(self) -> list[Field]:
        """The fields that this very node declares, in declared order."""
        if self._fields is None:
            required = self.keywords.get("required")
            names = {name for name in required if isinstance(name, str)} if isinstance(required, list) else ()
            self._fields = [
                Field(str(child.key), child, self, child.key in names, child.pointer)
                for child in self.children
                if child.keyword == "properties"
            ]
        return self._fields


class _Indirect(Node):
    """One that may hand its value on to others, which are followed only on demand."""

    def _read_keywords(self) -> None:
        self._branches: list[Node] | None = None

    @cached_property
    def _alternatives(self) -> list[Node]:
        """Nothing if it describes the value itself."""
        if "enum" in self.keywords or "const" in self.keywords or "properties" in self.keywords:
            return []
        if referent := self.referent:
            return [referent]
        wrapped = self.under("allOf")
        return self.under(*_UNIONS) or (wrapped if len(wrapped) == 1 else [])

    @property
    def branches(self) -> list[Node]:
        if self._branches is not None:
            return self._branches
        # Every link of a chain of `$ref`s has the same answer, so the chain is walked once.
        chain, last = {self}, self
        while last._branches is None and len(onward := last._alternatives) == 1 and onward[0] not in chain:
            if not isinstance(following := onward[0], _Indirect):
                break
            chain.add(last := following)
        found = last._find_branches() if last._branches is None else last._branches
        for link in chain:
            link._branches = found
        return found

    def _find_branches(self) -> list[Node]:
        found, seen = [], set()
        pending: list[Node] = [self]
        while pending:
            if (node := pending.pop()) not in seen:
                seen.add(node)
                if isinstance(node, _Indirect) and node._alternatives:
                    pending.extend(reversed(node._alternatives))
                else:
                    found.append(node)
        return found

    @cached_property
    def types(self) -> frozenset[str]:  # type: ignore[override]
        of_branches = [_own_types(branch.keywords) or _own_types(self.keywords) for branch in self.branches]
        return frozenset().union(*of_branches) if all(of_branches) else frozenset()

    @cached_property
    def nullable(self) -> bool:  # type: ignore[override]
        return "null" in self.types or self.keywords.get("nullable") is True

    @cached_property
    def members(self) -> list[Json] | None:  # type: ignore[override]
        listed = [_own_values(branch.keywords) for branch in self.branches]
        return None if not listed or None in listed else [value for values in listed for value in values or ()]

    @cached_property
    def description(self) -> str:  # type: ignore[override]
        return text if isinstance(text := self.get("description"), str) else ""

    def get(self, keyword: str) -> Json:
        if keyword in self.keywords:
            return self.keywords[keyword]
        return next((branch.keywords[keyword] for branch in self.branches if keyword in branch.keywords), None)

    @property
    def items(self) -> Node | None:
        return next((child for branch in self.branches for child in branch.under("items") if child.key is None), None)


def _own_values(keywords: dict[str, Json]) -> list[Json] | None:
    if "const" in keywords:
        return [keywords["const"]]
    if isinstance(members := keywords.get("enum"), list):
        return members
    return [None] if keywords.get("type") == "null" else None


def _own_types(keywords: dict[str, Json]) -> frozenset[str]:
    declared = keywords.get("type")
    # Gemini's OpenAPI dialect spells types in capitals.
    names = [declared] if isinstance(declared, str) else declared if isinstance(declared, list) else []
    types = {name.lower() for name in names if isinstance(name, str)}
    if (values := _own_values(keywords)) is not None:
        listed = set(map(json_type, values))
        types = listed if not types or "null" in types else listed - {"null"}
    elif not types and ("properties" in keywords or "items" in keywords):
        types = {"object" if "properties" in keywords else "array"}
    return frozenset(types | {"null"} if types and keywords.get("nullable") is True else types)


class Field(Struct, eq=False):
    """A property of `owner`. `name` is its key in the output."""

    name: str
    node: Node
    owner: Node
    required: bool
    pointer: str

    @property
    def path(self) -> str:
        return self.node.outline.routes.get(self.node, self.name)
