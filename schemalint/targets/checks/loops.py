"""Find the references that make a schema recursive."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from schemalint.schema import Node, Outline
from schemalint.schema.keywords import DEFINITIONS

NextNodes = Callable[[Node], Iterator[Node]]


def every_step(node: Node) -> Iterator[Node]:
    yield from (child for child in node.children if child.keyword not in DEFINITIONS)
    if referent := node.referent:
        yield referent


def required_steps(node: Node) -> Iterator[Node]:
    """The steps that pass no optional property."""
    yield from (field.node for field in node.fields if field.required)
    yield from node.under("items", "prefixItems", "anyOf", "oneOf", "allOf")
    if referent := node.referent:
        yield referent


def unavoidable_steps(node: Node) -> Iterator[Node]:
    """The required steps that neither null nor an empty array can cut short."""
    if not node.nullable:
        yield from (step for step in required_steps(node) if step.keyword != "items" or node.keywords.get("minItems"))


def closing_references(outline: Outline, steps: NextNodes) -> set[Node]:
    """For each loop that `steps` can go round, the `$ref` that closes it."""
    closing: set[Node] = set()
    seen: set[Node] = set()
    for start in outline.nodes.values():
        if start in seen:
            continue
        seen.add(start)
        path = {start: steps(start)}
        while path:
            step = next(path[next(reversed(path))], None)
            if step is None:
                path.popitem()
            elif step in path:
                closing.add(next(node for node in reversed(path) if "$ref" in node.keywords))
            elif step not in seen:
                seen.add(step)
                path[step] = steps(step)
    return closing


@lru_cache(maxsize=8)
def references_past(outline: Outline, count: int) -> set[Node]:
    """The references that are reached through `count` others, without going round a loop."""
    closing = closing_references(outline, every_step)
    seen: set[tuple[Node, int]] = set()
    pending = [(outline.root, 0)]
    while pending:
        if (state := pending.pop()) not in seen:
            seen.add(state)
            node, depth = state
            pending += ((child, depth) for child in node.children if child.keyword not in DEFINITIONS)
            if depth < count and node not in closing and (referent := node.referent):
                pending.append((referent, depth + 1))
    return {node for node, depth in seen if depth == count and "$ref" in node.keywords}
