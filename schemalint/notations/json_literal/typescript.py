"""Read a JSON Schema that is an object in TypeScript or JavaScript, keeping the place of every key."""

from msgspec import Struct, field

from schemalint.errors import SchemalintError
from schemalint.languages.typescript.json_schemas import JsonSchema, type_named
from schemalint.languages.typescript.syntax import Syntax
from schemalint.languages.typescript.unread import UnreadPart, computed
from schemalint.languages.typescript.values import (
    UNDEFINED,
    Array,
    Constant,
    External,
    Lazy,
    Opaque,
    Record,
    Value,
    as_json,
)
from schemalint.limits import MAX_NESTING
from schemalint.schema.keywords import ANNOTATIONS, SCHEMA_LISTS, SCHEMA_MAPS, SINGLE_SCHEMAS
from schemalint.schema.pointer import Json, join
from schemalint.schema.unknown import Affects

_MAX_NODES = 50_000
_SIZES = frozenset(bound + unit for bound in ("min", "max") for unit in ("Items", "Length", "Properties"))


class LiteralReading(Struct):
    document: Json = None
    places: dict[str, Syntax] = field(default_factory=dict)
    # The object or the list behind each part.
    written: dict[str, Record | Array] = field(default_factory=dict)
    gaps: list[tuple[str, UnreadPart]] = field(default_factory=list)


def read_object(schema: JsonSchema) -> LiteralReading:
    """Raises `SchemalintError` for a schema that expands past the limits."""
    reading = LiteralReading()
    reading.document = _Reader(reading).schema(Lazy.of(schema.site, schema.record), "")
    return reading


class _Reader:
    """A subschema that is computed becomes `{}`, and a keyword that is computed is left out. Both are marked."""

    def __init__(self, reading: LiteralReading) -> None:
        self._reading = reading
        self._open: list[Value] = []

    def schema(self, given: Lazy, pointer: str) -> Json:
        value = self._note(given, pointer, pointer)
        if isinstance(value, Constant):
            return value.value
        if not isinstance(value, Record) or value in self._open:
            self._reading.gaps.append((pointer, computed("the schema is", given)))
            return {}
        self._open.append(value)
        node = {}
        for name, entry in _given(value):
            try:
                node[name] = self._keyword(name, entry, pointer)
            except ValueError:
                affects: Affects = "text" if name in ANNOTATIONS else "shape"
                self._reading.gaps.append((pointer, computed(f"`{name}` is", entry, affects)))
                if name == "description" and isinstance(entry.value, Opaque) and entry.value.sketch:
                    node[name] = entry.value.sketch
        self._open.pop()
        if "type" in node and isinstance(value.entries["type"].value, External):
            # Google's SDKs type these as strings.
            node |= {key: int(size) for key, size in node.items() if key in _SIZES and str(size).isdecimal()}
        return node

    def _keyword(self, name: str, given: Lazy, owner: str) -> Json:
        pointer = join(owner, name)
        if name in SINGLE_SCHEMAS and not isinstance(given.value, Array):
            return self.schema(given, pointer)
        value = self._note(given, pointer, owner)
        if name in SCHEMA_MAPS and isinstance(value, Record):
            return {
                key: as_json(entry.value) if isinstance(entry.value, Array) else self.schema(entry, join(pointer, key))
                for key, entry in _given(value)
            }
        if name in SCHEMA_LISTS and isinstance(value, Array):
            return [self.schema(item, join(pointer, index)) for index, item in enumerate(value.items)]
        if name == "type":
            return [_type(item.value) for item in value.items] if isinstance(value, Array) else _type(value)
        return as_json(value)

    def _note(self, given: Lazy, pointer: str, owner: str) -> Value:
        reading, value = self._reading, given.value
        if len(reading.places) > _MAX_NODES or pointer.count("/") > MAX_NESTING:
            place = reading.places[""].location
            message = f"the schema expands to over {_MAX_NODES:,} nodes or {MAX_NESTING} levels"
            raise SchemalintError(message, place.path, place.line)
        reading.places[pointer] = given.site
        known = [each for each in value.options if not isinstance(each, Opaque)]
        if len(known) == 1 and isinstance(known[0], Record) and known[0] is not value:
            reading.gaps.append((owner, computed("some of it is", given)))
            value = known[0]
        if isinstance(value, Record | Array):
            reading.written[pointer] = value
        for gap in value.gaps if isinstance(value, Record) else ():
            reading.gaps.append((owner, UnreadPart("some of it is computed at run time", (gap.site,))))
        return value


def _given(record: Record) -> list[tuple[str, Lazy]]:
    return [(key, entry) for key, entry in record.entries.items() if entry.value is not UNDEFINED]


def _type(value: Value) -> Json:
    return (type_named(value) if isinstance(value, External) else None) or as_json(value)
