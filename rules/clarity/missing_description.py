"""A field's meaning is left to a guess.

The name and the description are all that a model knows of a field. A vague name, an abbreviation, or a number with no
unit or scale gets a different reading from one call to the next. Fields whose name and type say enough are left alone.

## Bad

```python
from pydantic import BaseModel

class Review(BaseModel):
    score: float
```

## Good

```python
from pydantic import BaseModel, Field

class Review(BaseModel):
    score: float = Field(description="From 0 (unusable) to 1 (ready to publish)")
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule
from schemalint.meaning import Tag, Words, is_evidence
from schemalint.meaning.roles import NUMBERS, element, inner_fields
from schemalint.schema import Field

from .._wording import in_language, named


@rule(pedantic=True)
def check(context: Context) -> Iterator[Problem]:
    schema, words = context.schema, context.words
    hidden = {gap.pointer for gap in schema.unknowns}
    how = in_language(schema, document="a `description`", python='`Field(description="...")`', zod='`.describe("...")`')
    for field in context.outline.fields:
        if field.pointer in hidden or _is_described(field) or _speaks_for_itself(field, words):
            continue
        lacking = "its unit or scale" if element(field.node).types & NUMBERS else "what belongs in it"
        message = f"{named(schema, field)} has no description, so the model must guess {lacking}"
        yield Problem(field.pointer, message, f"add {how} that says {lacking}")


def _is_described(field: Field) -> bool:
    """On the field, on its elements, or by name in the description of its object, as in a docstring."""
    in_owner = any(mention in field.owner.description for mention in (f"{field.name}:", f"`{field.name}`"))
    return bool(field.node.description.strip() or element(field.node).description.strip() or in_owner)


def _speaks_for_itself(field: Field, words: Words) -> bool:
    value, name = element(field.node), words(field.name)
    if inner_fields(field.node) or value.members is not None or value.get("format") or is_evidence(field, words):
        return True
    if value.types & NUMBERS:
        return Tag.UNIT in name.anywhere
    return len(name.words) > 1 and all(len(word) > 1 for word in name.words)
