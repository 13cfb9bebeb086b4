"""Give the routes that could not be traced the providers that the project evidently calls."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from schemalint.calls.inference import inferred_routes
from schemalint.calls.model import Payload
from schemalint.calls.versions import with_version
from schemalint.discovery.model import Discovery
from schemalint.schema import Route, Schema, Send
from schemalint.store import Store


def with_inferred_routes(found: Discovery, store: Callable[[], Store]) -> Discovery:
    @cache
    def alternatives(route: Route, path: str) -> list[Route]:
        # The package that carries LangChain's version depends on the target.
        routes = inferred_routes(store(), route, path)
        return [with_version(one, store(), path) if one.inferred else one for one in routes]

    def widened(route: Route, path: str, beside: Iterable[Route]) -> list[Route]:
        """A traced route of the same call says more about its target than a guess does."""
        traced = {one.target for one in beside}
        return [one for one in alternatives(route, path) if not one.inferred or one.target not in traced] or [route]

    def sends(schema: Schema) -> Iterator[Send]:
        for send in schema.sends:
            beside = (one.route for one in schema.sends if one.call == send.call)
            routes = widened(send.route, send.location.path, beside) if send.call and send.location else [send.route]
            yield from (replace(send, route=route) for route in routes)

    def completed(payload: Payload) -> Payload:
        routes = (route for own in payload.routes for route in widened(own, payload.location.path, payload.routes))
        return replace(payload, routes=tuple(routes))

    schemas = [
        replace(schema, sends=tuple(sends(schema))) if any(not send.route.target for send in schema.sends) else schema
        for schema in found.schemas
    ]
    return replace(
        found,
        schemas=schemas,
        calls=[replace(call, payloads=(*map(completed, call.payloads),)) for call in found.calls],
    )
