"""The schemas in what a request is given, under any adapters, converters and rewriters."""

from collections.abc import Iterator

from msgspec import Struct

from schemalint.calls.spellings import Spelling
from schemalint.languages.typescript.json_schemas import is_converted, json_schema_in
from schemalint.languages.typescript.scopes import parameters
from schemalint.languages.typescript.values import Array, External, Function, Lazy, Opaque, Record, SchemaValue, Value
from schemalint.records import replace

# These hold a schema without changing it.
_ADAPTERS = frozenset({"zodSchema", "asSchema", "jsonSchema", "fromJSONSchema"})
# These are spellings of their own.
STRATEGIES = ("toolStrategy", "providerStrategy")
_MAX_LAYERS = 6


class Given(Struct, frozen=True):
    value: Value
    # The code itself has turned it into JSON Schema.
    is_converted: bool = False
    # The code that stands between the schema and the request, to an effect that cannot be told.
    rewriter: Value | None = None


def unwrapped(given: Given, spelling: Spelling, layers: int = 0) -> Iterator[Given]:
    def inside(held: Lazy, **changes: bool | Value) -> Iterator[Given]:
        return unwrapped(replace(given, value=held.value, **changes), spelling, layers + 1)  # type: ignore[arg-type]

    for value in given.value.options if layers < _MAX_LAYERS else ():
        if isinstance(value, External) and is_converted(value):
            yield from inside(value.arguments[0], is_converted=True)
        elif isinstance(value, External) and value.arguments and not _ADAPTERS.isdisjoint(value.names):
            yield from inside(value.arguments[0])
        elif isinstance(value, Function) and layers and not parameters(value.syntax):
            # As in `jsonSchema(() => schema)`.
            yield from inside(Lazy.of(value.syntax, value.call((), value.syntax)))
        elif isinstance(value, Array):
            yield from (each for item in value.items for each in inside(item))
        elif isinstance(value, Record) and spelling.route.via == "langchain" and "schema" in value.entries:
            yield from inside(value.entries["schema"])
        elif isinstance(value, Record) and spelling.inner and not layers:
            yield from (each for key in spelling.inner if key in value.entries for each in inside(value.entries[key]))
        elif schema := _schema_of(value, spelling):
            yield replace(given, value=schema)
        else:
            source = _made_from(value)
            found = inside(source, rewriter=given.rewriter or value) if source else ()
            yield from [each for each in found if _may_be_schema(each.value)] or [replace(given, value=value)]


def _may_be_schema(value: Value) -> bool:
    return isinstance(value, SchemaValue) or (isinstance(value, Opaque) and value.parameter_of is not None)


def _schema_of(value: Value, spelling: Spelling) -> Value | None:
    # `{ ...converted, type: "object" }` is the converted schema, rewritten.
    if not isinstance(value, Record) or (value.gaps and "properties" not in value.entries and _made_from(value)):
        return None
    if written := json_schema_in(value):
        return written
    # A tool's arguments may be given as a plain object of schemas.
    fields = (entry.value for entry in value.entries.values() if spelling.route.mode == "tool")
    return next((each.object_of(value) for each in fields if isinstance(each, SchemaValue)), None)


def _made_from(value: Value) -> Lazy | None:
    """What a call that is not followed, or a copy with changes, starts from."""
    if isinstance(value, Record):
        is_shape = any(isinstance(entry.value, SchemaValue) for entry in value.entries.values())
        return value.gaps[0].inputs[0] if len(value.gaps) == 1 and value.gaps[0].inputs and not is_shape else None
    if isinstance(value, External) and not set(value.names).isdisjoint(STRATEGIES):
        return None
    inputs = value.inputs if isinstance(value, Opaque) else value.arguments if isinstance(value, External) else ()
    return inputs[0] if inputs and not any(isinstance(each.value, SchemaValue) for each in inputs[1:]) else None
