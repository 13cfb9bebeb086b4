"""Find the schemas inside request bodies and tool lists, with the route that those imply."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec import Struct

from schemalint.calls.providers import target_of_request
from schemalint.calls.spellings import BodyKey, catalog
from schemalint.records import replace
from schemalint.schema import Route, Send
from schemalint.schema.pointer import Json, join

_PLACEHOLDER = re.compile(r"[{$<%]|^[A-Z_]+$")
_BARE = frozenset({"name", "description", "strict", "type"})
_JSON_MODE = Route("openai", mode="json-mode", strict=False)
IsSchema = Callable[[Json], bool]


class Enclosed(Struct, frozen=True):
    """`document` is text where the API takes the schema as a string of JSON."""

    pointer: str
    name: str | None
    document: Json
    send: Send


def _plain(key: str) -> str:
    return key.replace("_", "").lower()


def body_key(trail: Sequence[str], holder: Mapping[str, Json], key: str, is_schema: IsSchema) -> BodyKey | None:
    """What one key of an object means in a request, with its strictness. `trail` leads to the object."""
    held = holder[key] if isinstance(holder[key], dict) else {}
    for row in (row for row in catalog().bodies if key in row.keys):
        if (
            (not row.under or any(_plain(each) in row.under for each in trail))
            and row.type in (None, holder.get("type"))
            and row.held_type in (None, held.get("type"))
            and row.beside in (None, *holder)
            and holder.keys().isdisjoint(row.not_beside)
            and (not row.bare or holder.keys() - {key} <= _BARE)
            and (not row.inner or isinstance(held.get(row.inner), dict))
            and (not row.evident or is_schema(held))
        ):
            if row.route.strict or not row.route.target or "strict" not in holder:
                return row
            stated = holder["strict"]
            return replace(row, route=replace(row.route, strict=stated if isinstance(stated, bool) else None))
    return None


def enclosed_schemas(
    value: Json, is_schema: IsSchema, pointer: str = "", trail: tuple[str, ...] = (), model: str | None = None
) -> Iterator[Enclosed]:
    for index, item in enumerate(value) if isinstance(value, list) else ():
        yield from enclosed_schemas(item, is_schema, join(pointer, index), trail, model)
    if not isinstance(value, dict):
        return
    if isinstance(named := value.get("model"), str) and named and not _PLACEHOLDER.search(named):
        model = named
    name = value["name"] if isinstance(value.get("name"), str) else None
    if value.get("type") == "json_object" and not any(isinstance(each, dict) for each in value.values()):
        yield Enclosed(pointer, name, {}, Send("a request in JSON mode", None, _route(_JSON_MODE, model, {})))
    for key, held in value.items():
        is_text = isinstance(held, str) and "textformat" in map(_plain, trail)
        row = body_key(trail, value, key, is_schema) if is_text or isinstance(held, dict) else None
        if row and (row.route.mode != "tool" or "name" in value):
            keys, document = ((key, row.inner), held[row.inner]) if row.inner else ((key,), held)
            send = Send(row.reason.format(key=key), None, _route(row.route, model, document))
            yield Enclosed(join(pointer, *keys), name and name + row.suffix, document, send)
        elif _plain(key) in catalog().words["carriers"]:
            yield from enclosed_schemas(held, is_schema, join(pointer, key), (*trail, key), model)


def _route(route: Route, model: str | None, document: Json) -> Route:
    target = target_of_request("openai", None, model) if route.target == "openai" else route.target
    route = replace(route, target=target, via="none", model=model)
    # xAI is always strict, and Cohere enforces a schema that is given beside `json_object`.
    if document and (route.target == "xai" or (route.target == "cohere" and route.mode == "json-mode")):
        return replace(route, strict=True, mode="tool" if route.mode == "tool" else "output")
    return route
