"""The JSON report of `list`."""

from typing import Any

from schemalint.project.listing import ListResult
from schemalint.report.json.places import position, unresolved_calls
from schemalint.schema import Schema, Send
from schemalint.tree import Tree


def document(result: ListResult) -> dict[str, Any]:
    return {
        "schemas": [_schema(schema, result.tree) for schema in result.schemas],
        "unresolved": unresolved_calls(result.unresolved, result.tree),
    }


def _schema(schema: Schema, tree: Tree) -> dict[str, Any]:
    return {
        "id": tree.display(schema.id),
        "path": tree.display(schema.path),
        "name": schema.name,
        "line": schema.locate("").line,
        "language": schema.language,
        "partial": schema.partial,
        "parts": [{"path": tree.display(part.path), "name": part.name} for part in schema.parts],
        "reason": schema.why,
        "sends": [_send(send, tree) for send in schema.sends],
        "unknown": [{"pointer": unknown.pointer, "reason": unknown.reason} for unknown in schema.unknowns],
    }


def _send(send: Send, tree: Tree) -> dict[str, Any]:
    route = {"target": send.route.target, "via": send.route.via, "mode": send.route.mode, "strict": send.route.strict}
    return {"reason": send.reason, **position(send.location, tree), **route}
