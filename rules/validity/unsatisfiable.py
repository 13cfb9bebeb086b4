"""No value can satisfy a part of the schema.

Bounds that cross, an `enum` with no member of the declared type, a required key that is forbidden, or an object that
must contain itself leave the decoder with no token to choose. The request fails, or generation runs to the token limit.
The checks are sound and cheap: what they report is certain, and they do not find every contradiction.

## Bad

```json
{"type": "object", "properties": {"stars": {"type": "integer", "minimum": 5, "maximum": 1}}}
```

## Good

```json
{"type": "object", "properties": {"stars": {"type": "integer", "minimum": 1, "maximum": 5}}}
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule

from ._contradictions import contradiction
from ._recursion import endless_fields


@rule("error")
def check(context: Context) -> Iterator[Problem]:
    schema = context.schema
    hidden = schema.unknown_shapes
    has_references = False
    for node in context.outline.routes:
        if "$ref" in node.keywords:
            # Older drafts ignore whatever stands beside a reference.
            has_references = True
        elif (found := contradiction(node)) and node.pointer not in hidden:
            name = schema.field_name(node.pointer)
            cause, cure = found
            yield Problem(node.pointer, f"no value fits {f'`{name}`' if name else 'the schema'}: {cause}", cure)
    for field in endless_fields(context.outline) if has_references else ():
        if hidden.isdisjoint((field.pointer, field.owner.pointer)):
            yield Problem(
                field.pointer,
                f"`{schema.field_name(field.pointer)}` must contain another of itself, so the output can never end",
                "let it be null or, if it is a list, empty",
            )
