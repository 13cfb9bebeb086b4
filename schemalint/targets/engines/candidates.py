"""Values that would prove a ruling, found by the solver as the difference between a schema and a variant of it."""

from collections.abc import Iterator, Sequence

from schemalint.schema import Node
from schemalint.schema.pointer import Json, lookup
from schemalint.solver import includes
from schemalint.targets.sdk.draft import plain


def without(node: Node, keywords: Sequence[str]) -> Json:
    """The whole document, with keywords of one node left out. A `oneOf` is relaxed to an `anyOf`."""
    document = plain(node.outline.document)
    edited = lookup(document, node.pointer)
    for keyword in keywords:
        held = edited.pop(keyword, None)
        if keyword == "oneOf" and "anyOf" not in edited and "properties" not in edited:
            edited["anyOf"] = held
    return document


def breaking(node: Node, keyword: str, dropped_beside: Sequence[str]) -> Iterator[Json]:
    """Outputs that are invalid only at this node: for the keyword alone, and for all that the engine drops there."""
    for keywords in dict.fromkeys(((keyword,), tuple(dropped_beside))):
        yield from _difference(without(node, keywords), node.outline.document, node.outline.root)


def matching_in_part(node: Node) -> Iterator[Json]:
    """A valid output in which the node's pattern matches only a part of the string."""
    anchored = plain(node.outline.document)
    lookup(anchored, node.pointer)["pattern"] = f"^(?:{node.keywords['pattern']})$"
    return _difference(node.outline.document, anchored, node.outline.root)


def _difference(inner: Json, outer: Json, root: Node) -> Iterator[Json]:
    inclusion = includes(inner, outer)
    if inclusion.holds is False:
        yield _in_declared_order(inclusion.witness, [root])


def _in_declared_order(value: Json, nodes: list[Node]) -> Json:
    """An engine admits keys in no other order."""
    branches = [branch for node in nodes for branch in node.branches]
    if isinstance(value, list):
        items = [child for branch in branches for child in branch.under("items", "prefixItems")]
        return [_in_declared_order(item, items) for item in value]
    if not isinstance(value, dict):
        return value
    branches.sort(key=lambda branch: len(value.keys() - {field.name for field in branch.fields}))
    fields = [field for branch in branches for field in branch.fields]
    extra = [child for branch in branches for child in branch.under("additionalProperties", "patternProperties")]
    return {
        key: _in_declared_order(value[key], [field.node for field in fields if field.name == key] or extra)
        for key in dict.fromkeys((*(field.name for field in fields if field.name in value), *value))
    }
