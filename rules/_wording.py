"""Pieces of messages that the design rules share, spelt in the language of the schema's source."""

import json
from collections.abc import Sequence

from schemalint.schema import Field, Schema
from schemalint.schema.pointer import Json

_MAX_SHOWN = 5


def named(schema: Schema, field: Field) -> str:
    return f"`{schema.attributes.get(field.pointer, field.name)}`"


def literals(values: Sequence[Json]) -> str:
    shown = ", ".join(json.dumps(value, ensure_ascii=False) for value in values[:_MAX_SHOWN])
    return shown + (f" and {len(values) - _MAX_SHOWN} more" if len(values) > _MAX_SHOWN else "")


def in_language(schema: Schema, *, document: str, python: str, zod: str) -> str:
    """The one of three spellings that fits the source. A dict literal in code is a document."""
    if schema.is_literal or schema.language in ("json", "yaml"):
        return document
    return python if schema.language == "python" else zod
