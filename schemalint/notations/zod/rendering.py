"""A Zod schema as a JSON Schema document, with the origin of each of its nodes."""

from functools import cached_property

from msgspec import Struct

from schemalint.languages.typescript.unread import UnreadPart
from schemalint.notations.zod.drafting import Draft, Drafter
from schemalint.notations.zod.types import Zod
from schemalint.schema import Outline
from schemalint.schema.pointer import Json, join


class Rendering(Struct, dict=True):
    document: Json
    nodes: dict[str, Draft]

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.document)

    @property
    def gaps(self) -> list[tuple[str, UnreadPart]]:
        origins = ((pointer, origin) for pointer, draft in self.nodes.items() for origin in draft.origins)
        return list(dict.fromkeys((pointer, gap) for pointer, origin in origins for gap in origin.all_gaps))


def render(schema: Zod) -> Rendering:
    """Raises `SchemalintError` for a schema that expands past the limits."""
    nodes: dict[str, Draft] = {}
    return Rendering(_plain(Drafter(schema).document(), "", nodes), nodes)


def _plain(value: Json, pointer: str, nodes: dict[str, Draft]) -> Json:
    """A draft as JSON. Each of its subschemas is entered in `nodes`."""
    if isinstance(value, Draft):
        _compact(value)
        nodes[pointer] = value
        value = value.keywords
    if isinstance(value, dict):
        return {key: _plain(inner, join(pointer, key), nodes) for key, inner in value.items()}
    if isinstance(value, list):
        return [_plain(inner, join(pointer, index), nodes) for index, inner in enumerate(value)]
    return value


def _compact(draft: Draft) -> None:
    """A union of bare types is written as a list of types."""
    branches = draft.keywords.get("anyOf")
    if not isinstance(branches, list) or not branches or "type" in draft.keywords:
        return
    types: list[str] = []
    for branch in branches:
        if not isinstance(branch, Draft):
            return
        _compact(branch)
        if list(branch.keywords) != ["type"]:
            return
        named = branch.keywords["type"]
        types += named if isinstance(named, list) else [named]
    types = list(dict.fromkeys(types))
    draft.keywords = {key: value for key, value in draft.keywords.items() if key != "anyOf"}
    draft.keywords["type"] = types if len(types) > 1 else types[0]
    draft.origins = [*draft.origins, *(origin for branch in branches for origin in branch.origins)]
