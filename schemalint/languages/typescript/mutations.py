"""Code that changes what a variable, or an object in it, holds."""

import re
from typing import NamedTuple

from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.syntax import Call, Syntax, kept_with_script

_ARRAY_MUTATORS = frozenset({"push", "unshift", "splice", "pop", "shift", "sort", "reverse"})
_REGISTRY_MUTATOR = re.compile(r"(?:set|add|register|append|put|define|delete|clear)(?![a-z])")


class Mutation(NamedTuple):
    expression: Syntax
    # The properties that lead to what is changed. An empty name stands for any.
    keys: tuple[str, ...]

    def reaches(self, keys: tuple[str, ...]) -> bool:
        return all(own in ("", key) for own, key in zip(self.keys, keys, strict=False))


@kept_with_script
def own_mutations(declared: Syntax) -> list[Mutation]:
    """What the mentions of a variable in its own file change."""
    return [found for use in scopes.uses(declared) if (found := mutation_at(use))]


def mutation_at(use: Syntax, *, of_instance: bool = False) -> Mutation | None:
    """What one mention of a variable changes. Of an instance's methods, only the name tells."""
    node, keys = use.outer, tuple[str, ...]()
    while member := node.under("member_expression", "object") or node.under("subscript_expression", "object"):
        node, keys = member.outer, (*keys, member.field_text("property"))
    if call := Call.of(node):
        mutates = call.name in _ARRAY_MUTATORS or (of_instance and _REGISTRY_MUTATOR.match(call.name))
        return Mutation(call.syntax, (*keys[:-1], "")) if keys and mutates else None
    if call := Call.taking(node):
        is_target = call.callee.text in ("Object.assign", "Object.defineProperty") and call.arguments[0] is node
        return Mutation(call.syntax, (*keys, "")) if is_target else None
    holder = node.parent or node
    is_assigned = holder.kind.endswith("assignment_expression") and holder.field("left") is node
    is_changed = is_assigned or holder.kind == "update_expression" or holder.field_text("operator") == "delete"
    return Mutation(holder, keys) if is_changed else None
