"""Pieces of messages that the design rules share, spelt in the language of the schema's source."""

from collections.abc import Sequence

from schemalint.schema import Field, Schema
from schemalint.schema.pointer import Json
from schemalint.wording import as_json, listing

_MAX_SHOWN = 5


def named(schema: Schema, field: Field) -> str:
    return f"`{schema.attributes.get(field.pointer, field.name)}`"


def literals(values: Sequence[Json]) -> str:
    return listing([as_json(value) for value in values], _MAX_SHOWN)


def in_language(schema: Schema, *, document: str, python: str, zod: str) -> str:
    """The one of three spellings that fits the source. A dict literal in code is a document."""
    if schema.is_literal or schema.language in ("json", "yaml"):
        return document
    return python if schema.language == "python" else zod


def as_enum(schema: Schema, values: Sequence[Json]) -> str:
    listed = as_json(values)
    return in_language(
        schema,
        document=f'add `"enum": {listed}`',
        python=f"declare it as `Literal{listed}`",
        zod=f"use `z.enum({listed})`" if isinstance(values[0], str) else f"use `z.literal({listed})`",
    )
