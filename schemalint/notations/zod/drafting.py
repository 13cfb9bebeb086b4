"""Write each kind of Zod schema as Zod 4's `z.toJSONSchema` does for input, keyword order included."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count

from schemalint.errors import SchemalintError
from schemalint.languages.typescript.syntax import Syntax
from schemalint.languages.typescript.values import constant
from schemalint.notations.zod.checks import number_keywords, sizes, string_keywords
from schemalint.notations.zod.types import WRAPPERS, Zod
from schemalint.schema.keywords import type_family
from schemalint.schema.pointer import Json, escape
from schemalint.schema.values import json_type

MAX_NODES = 50_000
MAX_DEPTH = 90
_FOLDABLE = frozenset({"type", "properties", "required", "additionalProperties"})


@dataclass
class Draft:
    """A subschema whose own subschemas are drafts too, so that each remembers where it came from."""

    keywords: dict[str, Json]
    # The Zod schemas that this one node stands for, outermost first.
    origins: list[Zod] = field(default_factory=list, compare=False)
    key: Syntax | None = field(default=None, compare=False)


class Drafter:
    def __init__(self, root: Zod) -> None:
        self._root = root
        self._is_cyclic: dict[Zod, bool] = {}
        self._converts: set[Zod] = set()
        self._nodes = 0
        self._survey(root, [])
        numbers = count()
        self._definitions = {
            schema: str(schema.meta.get("id") or f"__schema{next(numbers)}")
            for schema, is_cyclic in self._is_cyclic.items()
            if schema.meta.get("id") or (is_cyclic and schema is not root)
        }

    def _spend(self, depth: int) -> None:
        self._nodes += 1
        if self._nodes > MAX_NODES or depth > MAX_DEPTH:
            site = self._root.site.location
            message = f"the schema expands to over {MAX_NODES:,} nodes or {MAX_DEPTH} levels"
            raise SchemalintError(message, site.path, site.line)

    def _survey(self, schema: Zod, path: list[Zod]) -> None:
        """Find the schemas that hold themselves, and those that hold a transform."""
        if schema in self._is_cyclic:
            self._is_cyclic[schema] |= schema in path
            return
        self._spend(len(path))
        self._is_cyclic[schema] = False
        for part in (*schema.parts, *filter(None, [schema.parent])):
            self._survey(part, [*path, schema])
        if schema.keywords.get("converts") or not self._converts.isdisjoint(schema.parts):
            self._converts.add(schema)

    def document(self) -> Draft:
        root = self._draft(self._root, 0) if self._root in self._definitions else self._body(self._root, 0)
        definitions = {name: self._body(schema, 0) for schema, name in self._definitions.items()}
        root.keywords = {"$schema": "https://json-schema.org/draft/2020-12/schema", **root.keywords}
        root.keywords |= {"$defs": definitions} if definitions else {}
        return root

    def _reference(self, schema: Zod) -> str | None:
        if schema in self._definitions:
            return f"#/$defs/{escape(self._definitions[schema])}"
        return "#" if schema is self._root else None

    def _draft(self, schema: Zod, depth: int) -> Draft:
        reference = self._reference(schema)
        return Draft({"$ref": reference}) if reference else self._body(schema, depth)

    def _body(self, schema: Zod, depth: int) -> Draft:
        self._spend(depth)
        meta = {key: value for key, value in schema.meta.items() if key != "id"}
        base = schema.parent
        while base and not self._reference(base):
            base = base.parent
        if base:
            return self._variant(schema, base, meta)
        draft = self._own(schema, depth + 1)
        own = self._defaults(schema) | meta if schema.kind in WRAPPERS else draft.keywords | meta
        if schema in self._converts:
            own = {key: value for key, value in own.items() if key not in ("default", "examples")}
        if "prefault" in schema.keywords:
            own["default"] = schema.keywords["prefault"]
        if schema.kind in WRAPPERS:
            own = own | draft.keywords | own
        return Draft(own, [schema, *draft.origins])

    def _variant(self, schema: Zod, base: Zod, meta: dict[str, Json]) -> Draft:
        """A definition with a check or a description added."""
        before, after = (
            _scalar(each) | sizes(each, "Items") if each.kind == "array" else _scalar(each) for each in (base, schema)
        )
        added = {key: value for key, value in (after | meta).items() if (before | dict(base.meta)).get(key) != value}
        return Draft(added | {"$ref": self._reference(base)})

    @staticmethod
    def _defaults(schema: Zod) -> dict[str, Json]:
        if schema.kind in schema.keywords:
            return {"default": schema.keywords[schema.kind]}
        return {"readOnly": True} if schema.kind == "readonly" else {}

    def _own(self, schema: Zod, depth: int) -> Draft:
        held = [self._draft(each, depth) for each in schema.held]
        rest = self._draft(schema.rest, depth) if schema.rest else None
        match schema.kind:
            case kind if kind in WRAPPERS:
                return held[0]
            case "nullable":
                return Draft({"anyOf": [held[0], Draft({"type": "null"})]})
            case "anyOf" | "oneOf":
                return Draft({schema.kind: held})
            case "allOf":
                return _intersection(held)
            case "array":
                return Draft({**sizes(schema, "Items"), "type": "array", "items": held[0]})
            case "tuple":
                return Draft(_tuple(schema, held, rest))
            case "record":
                return Draft(_record(schema, *held))
            case "object":
                return Draft(self._object(schema, rest, depth))
        return Draft(_scalar(schema))

    def _object(self, schema: Zod, rest: Draft | None, depth: int) -> dict[str, Json]:
        properties = {name: self._draft(each, depth) for name, each in schema.fields.items()}
        for name, entry in schema.shape.entries.items() if schema.shape else ():
            properties[name].key = entry.site
        written: dict[str, Json] = {"type": "object", "properties": properties}
        if required := [name for name, each in schema.fields.items() if not each.is_optional()]:
            written["required"] = required
        if schema.rest:
            written["additionalProperties"] = False if schema.rest.kind == "never" else rest
        return written


def _scalar(schema: Zod) -> dict[str, Json]:
    if schema.members:
        values = list(dict.fromkeys((json_type(v), v) for v in (constant(m.value) for m in schema.members.items)))
        types = {type_family(kind) for kind, _ in values}
        typed = {"type": types.pop()} if len(types) == 1 else {}
        if schema.kind == "literal" and len(values) == 1:
            return {**typed, "const": values[0][1]}
        return {**typed, "enum": [value for _, value in values]} if values else {"not": {}}
    match schema.kind:
        case "string":
            return string_keywords(schema)
        case "number":
            return number_keywords(schema)
        case "boolean" | "null":
            return {"type": schema.kind}
    return {"not": {}} if schema.kind in ("never", "undefined") else {}


def _tuple(schema: Zod, items: list[Draft], rest: Draft | None) -> dict[str, Json]:
    written: dict[str, Json] = {"type": "array", "prefixItems": items, "items": rest or False}
    if needed := max((place for place, item in enumerate(schema.inner, 1) if not item.is_optional()), default=0):
        written["minItems"] = needed
    return written | ({} if rest else {"maxItems": len(items)}) | sizes(schema, "Items")


def _record(schema: Zod, key: Draft, value: Draft) -> dict[str, Json]:
    if (kind := key.keywords.get("type")) in ("number", "integer"):
        listed = {"enum": list(map(str, key.keywords["enum"]))} if "enum" in key.keywords else None
        pattern = r"^-?\d+$" if kind == "integer" else r"^-?\d+(?:\.\d+)?$"
        key.keywords = {"type": "string", **(listed or {"pattern": pattern})}
    written: dict[str, Json] = {"type": "object", "propertyNames": key, "additionalProperties": value}
    members = schema.inner[0].members
    if members and not schema.keywords["partial"] and not schema.inner[1].is_optional():
        written["required"] = [str(constant(member.value)) for member in members.items]
    return written


def _intersection(sides: list[Draft]) -> Draft:
    """Plain objects fold into one, and do so with each branch of a union."""
    members = [
        each for side in sides for each in (side.keywords["allOf"] if list(side.keywords) == ["allOf"] else [side])
    ]
    for union in members:
        if list(union.keywords) in (["anyOf"], ["oneOf"]):
            ((keyword, branches),) = union.keywords.items()
            folded = [_folded([*(each for each in members if each is not union), branch]) for branch in branches]
            return Draft({keyword: folded} if all(folded) else {"allOf": members})
    return _folded(members) or Draft({"allOf": members})


def _folded(objects: list[Draft]) -> Draft | None:
    tables = [each.keywords for each in objects]
    if any(table.get("type") != "object" or not _FOLDABLE.issuperset(table) for table in tables):
        return None
    if any(isinstance(rest := table.get("additionalProperties"), Draft) and rest.keywords for table in tables):
        return None
    properties: dict[str, Draft] = {}
    for name, later in (pair for table in tables for pair in table.get("properties", {}).items()):
        if (first := properties.setdefault(name, later)) != later:
            properties[name] = _folded([first, later]) or Draft({"allOf": [first, later]})
            properties[name].key = first.key
    written: dict[str, Json] = {"type": "object", "properties": properties}
    if required := list(dict.fromkeys(name for table in tables for name in table.get("required", ()))):
        written["required"] = required
    if all(table.get("additionalProperties") is False for table in tables):
        written["additionalProperties"] = False
    return Draft(written, [origin for each in objects for origin in each.origins])
