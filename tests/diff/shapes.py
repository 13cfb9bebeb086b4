"""Short ways to write schemas."""

from schemalint.diff.compare import Comparer
from schemalint.schema import Location, Schema
from schemalint.schema.location import TableMap

STRING, INTEGER, NUMBER, BOOLEAN, NULL = ({"type": name} for name in ("string", "integer", "number", "boolean", "null"))


def record(*optional, **fields):
    """An object whose fields are required, unless named first."""
    return {"type": "object", "properties": fields, "required": [name for name in fields if name not in optional]}


def closed(document):
    return {**document, "additionalProperties": False}


def enum(*members):
    return {"enum": list(members)}


def either(*branches):
    return {"anyOf": list(branches)}


def listed(item, **bounds):
    return {"type": "array", "items": item, **bounds}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def defining(document, **definitions):
    return {**document, "$defs": definitions}


def schema(document, *unknowns):
    return Schema("a.json", None, document, "json", TableMap({"": Location("a.json")}), unknowns=unknowns)


def compared(old, new, semantics="generated"):
    return Comparer(semantics=semantics).compare(schema(old), schema(new))


def named(diff):
    return [(change.kind, change.field, " ".join(change.audiences)) for change in diff.changes]
