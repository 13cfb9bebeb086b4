"""A required field asks for a fact that the input may not contain.

The decoder will not close the object until the field has a value of its type. When the input has no total, date or
address, the model writes a plausible one, and it parses like any other. The same goes for the current time, and for a
value that stays required when the boolean beside it is false. Text that the model composes, scores and function
arguments are left alone, as is a field whose description sets a value aside ("-1 if there is none"). Under
`--pedantic`, every required string or number is reported.

## Bad

```python
from pydantic import BaseModel

class Invoice(BaseModel):
    invoice_total: float
```

## Good

```python
from pydantic import BaseModel, Field

class Invoice(BaseModel):
    invoice_total: float | None = Field(description="null if the invoice does not state it")
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule
from schemalint.meaning import escape_values
from schemalint.meaning.facts import asks_for_clock, gate_of, is_copied_fact, is_plain_value
from schemalint.schema import Field, Schema
from schemalint.schema.repair import MakeNullable

from .._wording import in_language, named
from ._compulsion import compulsory


@rule()
def check(context: Context) -> Iterator[Problem]:
    schema, words = context.schema, context.words
    # A description that could not be read may name a sentinel.
    hidden = {gap.pointer for gap in schema.unknowns}
    suspects = [
        field
        for field in context.outline.fields
        if (field.required or not schema.is_literal)
        and is_plain_value(field.node)
        and (
            context.pedantic
            or is_copied_fact(field, schema, words)
            or asks_for_clock(field, words)
            or gate_of(field, words)
        )
        and field.pointer not in hidden
        and not escape_values(field.node, words)
    ]
    for field in compulsory(suspects, context):
        subject = named(schema, field) + (" is required" if field.required else " is sent as required, default or not")
        if asks_for_clock(field, words):
            message = f"{subject}, but a model has no clock, so it will make up the time"
            yield Problem(field.pointer, message, "remove the field and set the value in code")
        elif gate := gate_of(field, words):
            message = f"{subject} even when {named(schema, gate)} is false, so the model must then invent a value"
            related = ((gate.pointer, "says whether there is one"),)
            yield Problem(field.pointer, message, _help(schema, field), related, MakeNullable(field.pointer))
        else:
            message = f"{subject} and cannot be null, so the model must invent a value when the input has none"
            yield Problem(field.pointer, message, _help(schema, field), repair=MakeNullable(field.pointer))


def _help(schema: Schema, field: Field) -> str:
    declared = field.node.keywords.get("type")
    if not isinstance(declared, str):
        document = "add a null branch under `anyOf`"
    elif declared.isupper() or any(send.route.target == "gemini-openapi" for send in schema.sends):
        document = "set `nullable` to true"
    else:
        document = f'make its type `["{declared}", "null"]`'
    how = in_language(schema, document=document, python="add `| None` to its type", zod="add `.nullable()`")
    return f'{how}, and say "null if not stated" in the description'
