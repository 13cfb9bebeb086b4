"""Tell which draft a schema is written in, and restate older drafts and OpenAPI's `nullable` as 2020-12."""

import copy
from enum import IntEnum

from schemalint.schema.keywords import ANNOTATIONS, DEFINITIONS
from schemalint.schema.outline import Outline
from schemalint.schema.pointer import Json

Keywords = dict[str, Json]


class Draft(IntEnum):
    V4 = 4
    V6 = 6
    V7 = 7
    V2019 = 2019
    V2020 = 2020

    @property
    def uri(self) -> str:
        if self <= Draft.V7:
            return f"http://json-schema.org/draft-0{self.value}/schema#"
        return f"https://json-schema.org/draft/{'2019-09' if self is Draft.V2019 else '2020-12'}/schema"


def _address(uri: str) -> str:
    return uri.partition("://")[2].rstrip("#")


_DRAFTS = {_address(draft.uri): draft for draft in Draft}
_INTRODUCED = {
    Draft.V6: {"const", "contains", "propertyNames"},
    Draft.V7: {"if", "then", "else"},
    Draft.V2019: {"dependentRequired", "dependentSchemas", "maxContains", "minContains"}
    | {"unevaluatedItems", "unevaluatedProperties"},
    Draft.V2020: {"$dynamicRef", "prefixItems"},
}
_UNKNOWN_TO = {draft: {k for later, added in _INTRODUCED.items() if later > draft for k in added} for draft in Draft}
_KEPT_BESIDE_REF = ANNOTATIONS | DEFINITIONS | {"$ref", "$schema"}


def declared_draft(schema: Json) -> Draft | None:
    uri = schema.get("$schema") if isinstance(schema, dict) else None
    return _DRAFTS.get(_address(uri)) if isinstance(uri, str) else None


def draft_of(document: Json) -> Draft:
    """The draft in `$schema`. Without one it is 2020-12, unless a form appears that only older drafts allow."""
    if declared := declared_draft(document):
        return declared
    draft, nodes = Draft.V2020, Outline(document).nodes.values()
    if any(_has_dependencies(node.keywords) for node in nodes) and not any(_is_modern(n.keywords) for n in nodes):
        draft = Draft.V7
    for node in nodes:
        if any(isinstance(node.keywords.get(bound), bool) for bound in ("exclusiveMinimum", "exclusiveMaximum")):
            return Draft.V4
        if isinstance(node.keywords.get("items"), list):
            draft = Draft.V7
    return draft


def _has_dependencies(schema: Keywords) -> bool:
    held = schema.get("dependencies")
    return isinstance(held, dict) and any(isinstance(needed, list | dict) for needed in held.values())


def _is_modern(schema: Keywords) -> bool:
    """Whether draft 7 would overlook some of it."""
    return not _UNKNOWN_TO[Draft.V7].isdisjoint(schema) or ("$ref" in schema and not schema.keys() <= _KEPT_BESIDE_REF)


def modern_keywords(schema: Keywords, draft: Draft) -> Keywords:
    """One schema's keywords as 2020-12 spells them. Subschemas are passed on as they are, and so is `$recursiveRef`."""
    if draft is Draft.V2020:
        return schema
    if draft <= Draft.V7 and "$ref" in schema:
        return {keyword: value for keyword, value in schema.items() if keyword in _KEPT_BESIDE_REF}
    modern = {keyword: value for keyword, value in schema.items() if keyword not in _UNKNOWN_TO[draft]}
    rest = modern.pop("additionalItems", None)
    if isinstance(modern.get("items"), list):
        modern["prefixItems"] = modern.pop("items")
        if rest is not None:
            modern["items"] = rest
    if draft <= Draft.V7 and isinstance(modern.get("dependencies"), dict):
        for name, needed in modern.pop("dependencies").items():
            successor = "dependentRequired" if isinstance(needed, list) else "dependentSchemas"
            modern.setdefault(successor, {})[name] = needed
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if draft is Draft.V4 and modern.pop(exclusive, False) and bound in modern:
            modern[exclusive] = modern.pop(bound)
    return modern


def with_nullable(document: Json) -> Json:
    """The document with each `nullable: true` spelled out as a null type. Every pointer keeps its meaning."""
    if not any(node.keywords.get("nullable") is True for node in Outline(document).nodes.values()):
        return document
    document = copy.deepcopy(document)
    for node in Outline(document).nodes.values():
        if node.keywords.get("nullable") is True:
            _admit_null(node.value)
    return document


def _admit_null(schema: Keywords) -> None:
    del schema["nullable"]
    if isinstance(schema.get("type"), str):
        schema["type"] = [schema["type"]]
    for keyword, null in (("type", "null"), ("enum", None), ("anyOf", {"type": "null"}), ("oneOf", {"type": "null"})):
        if isinstance(schema.get(keyword), list) and null not in schema[keyword]:
            schema[keyword] = [*schema[keyword], null]
    parts = schema.get("allOf")
    wraps_ref = isinstance(parts, list) and len(parts) == 1 and isinstance(parts[0], dict) and "$ref" in parts[0]
    if "anyOf" not in schema and (wraps_ref or "$ref" in schema):
        schema["anyOf"] = [schema.pop("allOf")[0] if wraps_ref else {"$ref": schema.pop("$ref")}, {"type": "null"}]
