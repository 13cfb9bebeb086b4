"""A decision is the first thing generated, and no field holds evidence for it.

The model must commit at its first token, with no room to work anything out. That is fine for an easy label or for a
model that thinks before it answers, and a reasoning field costs tokens on every call, so the rule is pedantic.
Measure the change with `schemalint verify`.

## Bad

```python
from pydantic import BaseModel

class Review(BaseModel):
    approved: bool
```

## Good

```python
from pydantic import BaseModel

class Review(BaseModel):
    explanation: str
    approved: bool
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule
from schemalint.meaning import is_conclusion, is_identifier, is_working
from schemalint.meaning.roles import inner_fields
from schemalint.meaning.task import is_function_call
from schemalint.schema import Field, Node

from .._wording import named


@rule(pedantic=True)
def check(context: Context) -> Iterator[Problem]:
    schema, words = context.schema, context.words
    if schema.is_unknown("") or is_function_call(schema, words):
        return
    if any(is_working(field, words) for field in context.outline.fields):
        return
    if decision := _opening_decision(context.outline.root, context):
        if any(delivery.profile.refuses_reasoning for delivery in context.deliveries):
            field = (
                "`explanation` string before it that asks for a sentence or two; Claude may refuse to write out more"
            )
        else:
            field = "`reasoning` string before it"
        yield Problem(
            decision.pointer,
            f"{named(schema, decision)} is decided at once, with no room to work it out first",
            f"add a required {field}",
        )


def _opening_decision(node: Node, context: Context) -> Field | None:
    """The first field that is generated, identifiers aside, if it is a decision."""
    words, seen = context.words, set()
    while (fields := inner_fields(node)) and fields[0].owner not in seen:
        seen.add(owner := fields[0].owner)
        order = context.deliveries[0].key_order(owner) if context.deliveries else owner.fields
        first = next((field for field in order if not is_identifier(field, words)), order[0])
        if not inner_fields(first.node):
            return first if is_conclusion(first, words) else None
        node = first.node
    return None
