"""The JSON report of `list`."""

from typing import Any

from schemalint.calls.model import ModelCall
from schemalint.project.listing import CallDetails, ListResult
from schemalint.report.json.places import line_keys, position, unresolved_calls
from schemalint.schema import Route, Schema, Send
from schemalint.tree import Tree


def document(result: ListResult) -> dict[str, Any]:
    return {
        "schemas": [_schema(schema, result.tree) for schema in result.schemas],
        "calls": [_call(call, result.details[call.id], result.tree) for call in result.calls],
        "unresolved": unresolved_calls(result.unresolved, result.tree),
    }


def _schema(schema: Schema, tree: Tree) -> dict[str, Any]:
    return {
        "id": tree.display(schema.id),
        "path": tree.display(schema.path),
        "name": schema.name,
        **line_keys(schema.path, schema.locate("").line, tree),
        "language": schema.language,
        "fields": [field.name for field in (schema.outline.root.referent or schema.outline.root).fields],
        "partial": schema.partial,
        "parts": [{"path": tree.display(part.path), "name": part.name} for part in schema.parts],
        "reason": schema.why,
        "sends": [_send(send, tree) for send in schema.sends],
        "unknown": [{"pointer": unknown.pointer, "reason": unknown.reason} for unknown in schema.unknowns],
    }


def _send(send: Send, tree: Tree) -> dict[str, Any]:
    call = tree.display(send.call) if send.call else None
    return {"reason": send.reason, **position(send.location, tree), "call": call, **_route(send.route)}


def _route(route: Route) -> dict[str, Any]:
    return {
        name: getattr(route, name) for name in ("target", "model", "via", "via_version", "mode", "strict", "inferred")
    }


def _call(call: ModelCall, details: CallDetails, tree: Tree) -> dict[str, Any]:
    messages = details.prompt.messages if details.prompt else ()
    return {
        "id": tree.display(call.id),
        **position(call.location, tree),
        "schemas": [*map(tree.display, call.schemas)],
        "shapes": [*dict.fromkeys(one.shape(tree.display(one.schema)) for one in call.payloads if one.schema)],
        "unread": [*dict.fromkeys(one.unread.reason for one in call.payloads if one.unread)],
        "routes": [*map(_route, call.routes)],
        "prompt": [{"role": message.role, "text": message.text} for message in messages] or None,
        "feeds": [*map(tree.display, details.feeds)],
    }
