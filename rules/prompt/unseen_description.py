"""The model never reads the schema's descriptions, because neither the route nor the prompt shows them.

Ollama and the local engines use an output's schema only to mask tokens. What a description alone says is lost, and the
model meets each key for the first time as it is made to write it. This is a warning where a choice cannot be made
without the descriptions, as between labels such as `a` and `b`, and otherwise a note. Nothing is reported when the
prompt is unknown, or when a part of it that is filled in at run time may hold the schema.

## Bad

```python
from typing import Literal

import ollama
from pydantic import BaseModel, Field


class Sorted(BaseModel):
    tray: Literal["A", "B"] = Field(description="A for bills, B for personal letters")


def sort(letter: str):
    messages = [{"role": "user", "content": f"Sort this letter: {letter}"}]
    return ollama.chat(model="qwen3", messages=messages, format=Sorted.model_json_schema())
```

## Good

```python
from typing import Literal

import ollama
from pydantic import BaseModel


class Sorted(BaseModel):
    tray: Literal["bills", "personal"]


def sort(letter: str):
    messages = [{"role": "user", "content": f"Sort this letter: {letter}"}]
    return ollama.chat(model="qwen3", messages=messages, format=Sorted.model_json_schema())
```
"""

import re
from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule
from schemalint.meaning.prose import mention
from schemalint.meaning.roles import element
from schemalint.meaning.words import split
from schemalint.schema import Field
from schemalint.wording import count

from .._unseen import blind_call
from .._wording import literals, named

_LEGEND = re.compile(r"(?<![\w.])(\d{1,2}) ?(?:=|:|for\b|means\b|if\b) ?[^\W\d]")
_ADVICE = "say it in the prompt, or put the schema's JSON there"


@rule()
def check(context: Context) -> Iterator[Problem]:
    if (blind := blind_call(context)) is None:
        return
    cause = f"{blind.target} does not show the schema to the model and neither does the prompt"
    related = ((blind.location, "the prompt is sent here"),)
    choices = [(field, codes) for field in context.outline.fields if (codes := _explained_codes(field))]
    guessed = [(field, codes) for field, codes in choices if not all(_is_in(code, blind.text) for code in codes)]
    for field, codes in guessed:
        message = f"only descriptions say what {literals(codes)} mean for {named(context.schema, field)}, but {cause}"
        yield Problem(field.pointer, message, _ADVICE, related, source=blind.source)
    lost = [
        field for field in context.outline.fields if _says_more(field) and not mention(field.name).search(blind.text)
    ]
    if lost and not guessed:
        message = f"{cause}, so the model never reads {count(len(lost), 'description')}"
        yield Problem(lost[0].pointer, message, _ADVICE, related, severity="note", source=blind.source)


def _is_in(code: str | int, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(str(code))}(?!\w)", text))


def _says_more(field: Field) -> bool:
    return len(set(split(field.node.description)) - set(split(field.name))) > 3


def _explained_codes(field: Field) -> list[str | int]:
    """The values of a choice, if they say nothing by themselves and a description explains them."""
    value = element(field.node)
    described = f"{field.node.description} {value.description}"
    if len(legend := _LEGEND.findall(described)) > 1 and "integer" in value.types:
        return list(map(int, legend))
    if labels := [label for label in value.members or () if isinstance(label, str)]:
        is_explained = all(_is_in(label, described) for label in labels) and len(split(described)) > 2 * len(labels) + 2
        is_explained |= len(value.branches) > 1 and all(branch.description for branch in value.branches)
        return list(labels) if is_explained and _are_codes(labels) else []
    branches = [branch for branch in value.branches if branch.fields]
    tags = [tag for branch in branches for own in branch.fields if len(tag := own.node.members or []) == 1]
    labels = [tag for (tag,) in tags if isinstance(tag, str)]
    is_explained = len(labels) == len(branches) and all(branch.description for branch in branches)
    return list(labels) if is_explained and _are_codes(labels) else []


def _are_codes(labels: list[str]) -> bool:
    """Whether only a letter or a number tells them apart: `A` and `B`, `action1` and `action2`."""
    words = [set(split(label)) for label in labels]
    shared = set.intersection(*words) if words else set()
    return len(labels) > 1 and all(len(word) == 1 or word.isdigit() for own in words for word in own - shared)
