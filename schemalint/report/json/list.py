"""The JSON report of `list`."""

from collections.abc import Iterable
from typing import Any

from schemalint.project.listing import ListResult
from schemalint.schema import Location, Schema, Send
from schemalint.sources.base import UnresolvedCall
from schemalint.tree import Tree


def document(result: ListResult) -> dict[str, Any]:
    return {
        "schemas": [_schema(schema, result.tree) for schema in result.schemas],
        "unresolved": unresolved_calls(result.unresolved, result.tree),
    }


def position(location: Location | None, tree: Tree) -> dict[str, Any]:
    if location is None:
        return dict.fromkeys(("path", "line", "column"))
    return {"path": tree.display(location.path), "line": location.line, "column": location.column}


def unresolved_calls(calls: Iterable[UnresolvedCall], tree: Tree) -> list[dict[str, Any]]:
    return [{**position(call.location, tree), "reason": call.reason} for call in calls]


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
    route = {"target": send.target, "via": send.via, "mode": send.mode, "strict": send.strict}
    return {"reason": send.reason, **position(send.location, tree), **route}
