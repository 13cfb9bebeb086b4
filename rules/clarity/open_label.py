"""A bare string or integer is treated as a closed set by its description or by the code that reads it.

The decoder enforces the type and not the prose. The model can write "Yes." where the code compares with "yes", and
the comparison quietly fails. As an enum, the set is enforced.

## Bad

```python
from pydantic import BaseModel, Field

class Check(BaseModel):
    verdict: str = Field(description="Either 'yes' or 'no'")
```

## Good

```python
from typing import Literal
from pydantic import BaseModel

class Check(BaseModel):
    verdict: Literal["yes", "no"]
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule
from schemalint.meaning import Tag, is_escape_value
from schemalint.meaning.stated import stated_values
from schemalint.schema import Field, Node, Schema
from schemalint.schema.pointer import Json
from schemalint.wording import as_json

from .._wording import in_language, literals, named

_BARE = {
    frozenset(types): kind for name, kind in (("string", str), ("integer", int)) for types in ([name], [name, "null"])
}


@rule()
def check(context: Context) -> Iterator[Problem]:
    schema, words = context.schema, context.words
    for field in context.outline.fields:
        node = field.node
        kind = _BARE.get(node.types)
        if kind is None or node.members is not None:
            continue
        is_label = Tag.LABEL in words(field.name).head
        values = _of_kind(stated_values(node.description, is_label=is_label), kind)
        is_stated = len(values) > 1
        if not is_stated:
            values = _compared(field, kind, context) if is_label else []
        if values and not _is_constrained(node, values) and not schema.is_unknown(field.pointer):
            source = "its description allows only" if is_stated else "the code compares it with"
            yield Problem(
                field.pointer,
                f"{named(schema, field)} can be any {'string' if kind is str else 'integer'}, but {source} "
                f"{literals(values)}, so a near miss will parse and match nothing",
                _as_enum(schema, values, kind)
                + ("" if is_stated else ", with every other value that the model may give"),
            )


def _as_enum(schema: Schema, values: list[Json], kind: type) -> str:
    listed = as_json(values)
    return in_language(
        schema,
        document=f'add `"enum": {listed}`',
        python=f"declare it as `Literal{listed}`",
        zod=f"use `z.enum({listed})`" if kind is str else f"use `z.literal({listed})`",
    )


def _of_kind(values: list[Json], kind: type) -> list[Json]:
    if kind is str:
        return list(dict.fromkeys(map(str, values)))
    return list(dict.fromkeys(values)) if all(type(value) is int for value in values) else []


def _compared(field: Field, kind: type, context: Context) -> list[Json]:
    """A test for an empty string, zero or a sentinel alone does not make a set, nor does one test of a `type`."""
    branches = context.readers.of(field.pointer).branches
    values = list(dict.fromkeys(value for branch in branches for value, _ in branch.values if type(value) is kind))
    words = context.words
    if any("/" in str(value) for value in values):
        return []  # Media types and paths, of which code singles out a few among many.
    if len(values) < 2 and Tag.CONCLUSION not in words(field.name).head:
        return []
    return values if any(value not in (0, -1) and not is_escape_value(value, words) for value in values) else []


def _is_constrained(node: Node, values: list[Json]) -> bool:
    if node.get("pattern") or node.get("format") in ("date", "date-time", "time", "uri", "email", "uuid"):
        return True
    low, high = node.get("minimum"), node.get("maximum")
    return isinstance(low, int | float) and isinstance(high, int | float) and high - low < max(len(values), 11)
