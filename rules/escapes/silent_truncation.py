"""An extracted list can close early, and nothing in the output shows it.

A model may end a list after any item, and at `maxItems` the decoder ends it for the model. Twelve of forty invoice
lines parse exactly as all forty do. A count before the list, or a flag after it, gives the program something to check.

## Bad

```python
from pydantic import BaseModel

class Invoice(BaseModel):
    line_items: list[str]
```

## Good

```python
from pydantic import BaseModel

class Invoice(BaseModel):
    line_items: list[str]
    has_more: bool
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule
from schemalint.meaning import Tag, is_evidence
from schemalint.meaning.facts import is_copied_fact
from schemalint.meaning.roles import element, inner_fields, is_free_text
from schemalint.meaning.task import is_function_call, task_of
from schemalint.schema import Field

from .._wording import named


@rule(pedantic=True)
def check(context: Context) -> Iterator[Problem]:
    schema = context.schema
    for field in context.outline.fields:
        if _is_extracted_list(field, context) and not _has_tally(field, context):
            limit = field.node.get("maxItems")
            end = f"is closed at {limit} items" if limit else "can close after any item"
            yield Problem(
                field.pointer,
                f"{named(schema, field)} {end}, and a list that was cut short looks the same as a whole one",
                "add a count of the items before the list, or a `has_more` boolean after it, and check it in code",
            )


def _is_extracted_list(field: Field, context: Context) -> bool:
    schema, words, node = context.schema, context.words, field.node
    if node.items is None or not (is_free_text(element(node)) or inner_fields(node)) or is_evidence(field, words):
        return False
    if (node.get("minItems") and node.get("minItems") == node.get("maxItems")) or is_function_call(schema, words):
        return False
    return (
        task_of(field.owner, schema, words).reads_document
        or Tag.DOCUMENT in words(field.name).anywhere | words(node.description).anywhere
        or any(is_copied_fact(inner, schema, words) for inner in inner_fields(node))
    )


def _has_tally(field: Field, context: Context) -> bool:
    words = context.words
    return context.schema.is_unknown(field.owner.pointer) or any(
        Tag.COMPLETENESS in words(sibling.name).anywhere and not sibling.node.types.isdisjoint(("boolean", "integer"))
        for sibling in field.owner.fields
    )
