"""Recursion with no way out: a value that always has to contain another of its own kind."""

from collections.abc import Iterator

from schemalint.schema import Field, Node, Outline


def endless_fields(outline: Outline) -> Iterator[Field]:
    """For each loop that can never end, one required field on it."""
    needs = {node: groups for node in outline.routes if (groups := _needs(node))}
    endless = _without_finite_value(needs)
    visited: set[Node] = set()
    for node in (start for start in needs if start in endless):
        trail = []
        while node not in visited:
            visited.add(node)
            trail.append(node)
            node = next(group[0] for group in needs[node] if endless.issuperset(group))
        loop = trail[trail.index(node) :] if node in trail else []
        yield from [field for step in loop if (field := outline.field_at(step.pointer))][-1:]


def _needs(node: Node) -> list[list[Node]]:
    """Groups of subschemas: a value exists only if some member of each group has one."""
    keywords = node.keywords
    if keywords.get("nullable") is True:
        return []
    if "$ref" in keywords:
        return [[referent]] if (referent := node.referent) else []
    if not node.children:
        return []
    groups = [branches for union in ("anyOf", "oneOf") if (branches := node.under(union))]
    groups += [[part] for part in node.under("allOf")]
    if keywords.get("type") in ("object", "OBJECT"):
        groups += [[field.node] for field in node.fields if field.required]
    elif keywords.get("type") == "array" and keywords.get("minItems") and "prefixItems" not in keywords:
        groups += [[items] for items in node.under("items") if items.key is None]
    return groups


def _without_finite_value(needs: dict[Node, list[list[Node]]]) -> set[Node]:
    users: dict[Node, list[Node]] = {}
    for node, groups in needs.items():
        for group in groups:
            for member in group:
                users.setdefault(member, []).append(node)
    endless, pending = set(needs), list(needs)
    while pending:
        node = pending.pop()
        if node in endless and not any(endless.issuperset(group) for group in needs[node]):
            endless.remove(node)
            pending += users.get(node, ())
    return endless
