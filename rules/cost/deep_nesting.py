"""Objects nest more than four deep.

Each level costs keys, brackets and often indentation in every output, and a model loses track of where it is. Lists do
not count as levels, and a recursive type counts once.

## Bad

```json
{"properties": {"order": {"properties": {"customer": {"properties": {"address": {"properties": {
  "geo": {"properties": {"latitude": {"type": "number"}}}
}}}}}}}}
```

## Good

```json
{"properties": {"order": {"properties": {"customer_latitude": {"type": "number"}}}}}
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule
from schemalint.meaning.roles import inner_fields

from .._wording import named

_MAX_DEPTH = 4


@rule(pedantic=True)
def check(context: Context) -> Iterator[Problem]:
    level = inner_fields(context.outline.root)
    seen = set(level)
    for _ in range(_MAX_DEPTH - 1):
        level = list(dict.fromkeys(inner for field in level for inner in inner_fields(field.node) if inner not in seen))
        seen.update(level)
    for field in level:
        if not seen.issuperset(inner_fields(field.node)):
            yield Problem(
                field.pointer,
                f"{named(context.schema, field)} opens level {_MAX_DEPTH + 1} of nested objects, at `{field.path}`, "
                "and every output pays for each level",
                "move its fields up into a parent, or ask for this part in a call of its own",
            )
