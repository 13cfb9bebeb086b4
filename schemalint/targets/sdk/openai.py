"""openai 3.76.1: what `parse` and `pydantic_function_tool` do to a class, through `to_strict_json_schema`."""

from collections.abc import Callable

from schemalint.schema import Node
from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft, Subschema

# The SDK does not look under any other keyword.
_VISITED = ("$defs", "definitions", "properties", "items", "anyOf", "allOf")
# A list or table under any other keyword makes the SDK leave every `oneOf` alone.
_UNDERSTOOD = frozenset(
    {"$defs", "properties", "items", "anyOf", "oneOf"}
    | {"const", "default", "discriminator", "enum", "examples", "required", "type"}
)


def convert(draft: SdkDraft) -> None:
    if draft.strict is None:
        draft.strict = True
    make_strict(draft, _VISITED, lambda subschema: _refuse_loop(draft, subschema))
    _rewrite_tagged_unions(draft)


def make_strict(draft: SdkDraft, visited: tuple[str, ...], on_loop: Callable[[Subschema], None]) -> None:
    """Close objects, require every key, and write out each `$ref` that has siblings. `on_loop` gets those it cannot."""

    def visit(subschema: Subschema, open_definitions: tuple[Node, ...], depth: int) -> None:
        edits.merge_lone_all_of(subschema)
        edits.drop_null_default(subschema)
        while len(subschema) > 1 and (definition := draft.referent(subschema)):
            if definition in open_definitions:
                on_loop(subschema)
                return
            open_definitions += (definition,)
            edits.inline(draft, subschema, definition, depth + len(open_definitions))
        if subschema.get("type") == "object":
            subschema.setdefault("additionalProperties", False)
        edits.require_all(subschema)
        for child in subschema.children(*visited):
            visit(child, open_definitions, depth + 1)

    definitions = list(draft.root.children("$defs", "definitions"))
    visited = tuple(keyword for keyword in visited if keyword not in ("$defs", "definitions"))
    for top in (*definitions, draft.root):
        visit(top, (), 0)


def _refuse_loop(draft: SdkDraft, subschema: Subschema) -> None:
    what = "recurses for ever on a field that has a description or default and refers to its own class"
    draft.refuse(subschema, "$ref", what, "make the field optional, or move its description to the class")


def _rewrite_tagged_unions(draft: SdkDraft) -> None:
    subschemas = list(draft.root.walk())
    if all(map(_is_understood, subschemas)):
        for subschema in subschemas[1:]:
            if "oneOf" in subschema and _has_distinct_tags(draft, subschema):
                edits.one_of_to_any_of(subschema)


def _is_understood(subschema: Subschema) -> bool:
    nested = {keyword for keyword, held in subschema.items() if isinstance(held, dict | list)}
    return nested <= _UNDERSTOOD and "$id" not in subschema


def _has_distinct_tags(draft: SdkDraft, union: Subschema) -> bool:
    discriminator = union.get("discriminator")
    if not isinstance(discriminator, dict):
        return False
    branches = list(union.children("oneOf"))
    tags = {_tag(draft.referent(branch), discriminator.get("propertyName")): branch.get("$ref") for branch in branches}
    return len(tags) == len(branches) > 1 and tags == discriminator.get("mapping")


def _tag(variant: Node | None, name: object) -> str | None:
    fields = variant.fields if variant else []
    tag = next((field.node.keywords.get("const") for field in fields if field.name == name), None)
    return tag if isinstance(tag, str) else None
