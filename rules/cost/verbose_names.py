"""A key or a label is so long that it costs tokens on every call.

The model writes out each key in each output, and once for every item of a list. A description is only read, which is
far cheaper. Keys of more than six words are reported, or more than four inside a list, and labels of more than eight.

## Bad

```python
from pydantic import BaseModel

class Mail(BaseModel):
    whether_the_customer_asks_for_a_refund: bool
```

## Good

```python
from pydantic import BaseModel, Field

class Mail(BaseModel):
    wants_refund: bool = Field(description="Whether the customer asks for a refund")
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule
from schemalint.meaning.roles import element

from .._wording import literals, named

_MAX_KEY_WORDS = 6
_MAX_REPEATED_KEY_WORDS = 4
_MAX_LABEL_WORDS = 8


@rule(pedantic=True)
def check(context: Context) -> Iterator[Problem]:
    words = context.words
    for field in context.outline.fields:
        length, is_repeated = len(words(field.name).words), "[]" in field.path
        if length > (_MAX_REPEATED_KEY_WORDS if is_repeated else _MAX_KEY_WORDS):
            where = "for every item of its list" if is_repeated else "in every output"
            yield Problem(
                field.pointer,
                f"the key `{field.name}` is {length} words long, and the model writes it {where}",
                "shorten the key, and move the detail into the description",
            )
            continue
        labels = [label for label in element(field.node).members or () if isinstance(label, str)]
        if wordy := [label for label in labels if len(words(label).words) > _MAX_LABEL_WORDS]:
            yield Problem(
                field.pointer,
                f"to choose a label of {named(context.schema, field)}, the model writes all of {literals(wordy[:1])}",
                "use short labels, and explain them in the description",
                subjects=tuple(wordy),
            )
