"""How messages about changes name a value and its type."""

from schemalint.diff.changes.values import Value
from schemalint.schema.keywords import JSON_TYPES
from schemalint.wording import listing, shown


def subject(path: str) -> str:
    return {"": "the output", "[]": "each item of the output", "*": "each value of the output"}.get(path, f"`{path}`")


def type_label(value: Value) -> str:
    """The type in words. Whether it may be null is told apart."""
    if value.types >= JSON_TYPES - {"null"}:
        return "any value"
    if not value.families:
        return "null" if value.types else "no value"
    if members := value.members(value.families):
        return ("one of " if len(members) > 1 else "") + listing([shown(member, 30) for member in members.values()])
    return " or ".join(sorted(value.types - {"null"} - ({"integer"} if "number" in value.types else set())))
