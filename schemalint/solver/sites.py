"""A subschema in its place: the draft that it is read by, and what its references resolve to."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

from jsonschema_specifications import REGISTRY as METASCHEMAS  # type: ignore[import-untyped]
from msgspec import Struct
from referencing import Specification
from referencing.exceptions import Unresolvable
from referencing.jsonschema import lookup_recursive_ref, specification_with

from schemalint.schema.dialects import Draft, Keywords, declared_draft, draft_of, modern_keywords
from schemalint.schema.outline import Outline
from schemalint.schema.pointer import Json

# `referencing` assumes a valid schema, and fails in these ways on any other.
_LOOKUP_ERRORS = (Unresolvable, AttributeError, LookupError, TypeError, ValueError)
_REFERENCES = {Draft.V2020: ("$ref", "$dynamicRef"), Draft.V2019: ("$ref", "$recursiveRef")}


class Site(Struct, frozen=True, eq=False, dict=True):
    schema: Json
    draft: Draft
    resolver: Any
    has_dynamic_anchors: bool

    @classmethod
    def root(cls, document: Json) -> "Site":
        draft = draft_of(document)
        resource = _specification(draft).create_resource(document)
        try:
            uri = resource.id() or ""
        except _LOOKUP_ERRORS:
            uri = ""
        registry = METASCHEMAS.with_resource(uri, resource)
        nodes = [node.keywords for node in Outline(document).nodes.values()]
        dynamic = any("$dynamicAnchor" in node or "$recursiveAnchor" in node for node in nodes)
        if any(not str(node.get("$ref", "#/")).startswith("#/") for node in nodes):
            registry = _crawled(registry)
        return cls(document, draft, registry.resolver(uri), dynamic)

    @cached_property
    def keywords(self) -> Keywords:
        return modern_keywords(self.schema, self.draft) if isinstance(self.schema, dict) else {}

    @property
    def key(self) -> Hashable:
        """Equal for sites that mean the same. A dynamic reference depends on the resources that were entered."""
        if not self.has_dynamic_anchors:
            return id(self.schema)
        entered = [uri for uri, _ in self.resolver.dynamic_scope()]
        return id(self.schema), tuple(dict.fromkeys(reversed(entered)))

    def child(self, schema: Json) -> "Site":
        resolver = self.resolver
        if isinstance(schema, dict) and isinstance(schema.get("id" if self.draft is Draft.V4 else "$id"), str):
            resolver = resolver.in_subresource(_specification(self.draft).create_resource(schema))
        return self._moved(schema, resolver)

    def references(self) -> list[tuple[str, "Site | None"]]:
        """Each reference made here, with its target if the document holds it."""
        made = [keyword for keyword in _REFERENCES.get(self.draft, ("$ref",)) if keyword in self.keywords]
        return [(str(self.keywords[keyword]), self.follow(keyword, self.keywords[keyword])) for keyword in made]

    def follow(self, keyword: str, reference: str) -> "Site | None":
        try:
            found = (
                lookup_recursive_ref(self.resolver) if keyword == "$recursiveRef" else self.resolver.lookup(reference)
            )
        except _LOOKUP_ERRORS:
            return None
        return self._moved(found.contents, found.resolver)

    def _moved(self, schema: Json, resolver: Any) -> "Site":
        return Site(schema, declared_draft(schema) or self.draft, resolver, self.has_dynamic_anchors)


def _specification(draft: Draft) -> Specification[Any]:
    return specification_with(draft.uri)


def _crawled(registry: Any) -> Any:
    """Finds every `$id` and anchor once, which each lookup would otherwise do again."""
    try:
        return registry.crawl()
    except _LOOKUP_ERRORS:
        return registry
