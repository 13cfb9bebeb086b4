"""Objects that are JSON Schemas already, whether written out or made by a library such as TypeBox."""

from dataclasses import dataclass

from schemalint.languages.typescript.syntax import Syntax
from schemalint.languages.typescript.values import Array, External, Opaque, Record, SchemaValue, Value, constant
from schemalint.schema.keywords import APPLICATORS, JSON_TYPES, SCHEMA_MAPS
from schemalint.tree.base import JSON_SUFFIXES

CONVERTERS = ("toJSONSchema", "zodToJsonSchema", "toJsonSchema")
_UNIONS = ("anyOf", "oneOf", "allOf")
_MAX_PARTS = 5_000


@dataclass(eq=False)
class JsonSchema(SchemaValue):
    record: Record
    site: Syntax

    @property
    def parameter_of(self) -> Syntax | None:
        pending: list[tuple[Value, bool]] = [(self.record, False)]
        for count, (value, is_table) in enumerate(pending):
            if count > _MAX_PARTS:
                break
            if isinstance(value, Opaque) and value.parameter_of:
                return value.parameter_of
            if isinstance(value, Array):
                pending += [(item.value, False) for item in value.items]
            elif isinstance(value, Record):
                keys = [key for key in value.entries if is_table or key in APPLICATORS]
                pending += [(gap, False) for gap in value.gaps]
                pending += [(value.entries[key].value, not is_table and key in SCHEMA_MAPS) for key in keys]
        return None

    @property
    def is_blank(self) -> bool:
        return not self.record.entries


def type_named(value: Value) -> str | None:
    """A JSON type: as a string, or as a member of the enum that Google's SDKs have for it."""
    is_member = isinstance(value, External) and not value.arguments and len(value.names) > 1
    name = value.names[-1] if isinstance(value, External) and is_member else constant(value)
    return name.lower() if isinstance(name, str) and name.lower() in JSON_TYPES else None


def is_converted(value: Value) -> bool:
    """Whether a value is what a library's converter made of the first of its `arguments`."""
    if not isinstance(value, External) or not value.arguments:
        return False
    return value.package == "zod-to-json-schema" or any(name in CONVERTERS for name in value.names)


def is_json_schema(value: Value) -> bool:
    """Whether a value evidently is the JSON Schema of an object, a list or a union."""
    if not isinstance(value, Record):
        return is_converted(value)
    entries = value.entries
    # One of a list of parameters, each described by its name.
    if "name" in entries and "properties" not in entries and entries.keys() & {"required", "description"}:
        return False
    if "type" in entries:
        named = type_named(entries["type"].value)
        return named == "object" or (named == "array" and "items" in entries)
    if "properties" in entries and isinstance(fields := entries["properties"].value, Record):
        return any(isinstance(each.value, Record) and "type" in each.value.entries for each in fields.entries.values())
    return "$schema" in entries or any(key in entries and isinstance(entries[key].value, Array) for key in _UNIONS)


def json_schema_in(value: Value) -> JsonSchema | None:
    """None for an imported JSON file too, which is a schema of its own."""
    if not isinstance(value, Record) or not value.site or value.site.script.path.lower().endswith(JSON_SUFFIXES):
        return None
    return JsonSchema(value, value.site) if is_json_schema(value) else None
