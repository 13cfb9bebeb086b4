"""A field that provably nothing reads.

The model spends tokens and time on it in every call, and it is one more thing to get wrong. A field is reported only
when every route of the output has been followed: one that is dumped, stored, returned from a public function or passed
to code outside the project may be read. Reasoning before the decision, and an echo of the item being judged, do their
work unread and are never reported.

## Bad

```python
from openai import OpenAI
from pydantic import BaseModel


class Headline(BaseModel):
    title: str
    keywords: list[str]


def headline(article: str) -> str:
    response = OpenAI().responses.parse(model="gpt-5", input=article, text_format=Headline)
    return response.output_parsed.title
```

## Good

```python
from openai import OpenAI
from pydantic import BaseModel


class Headline(BaseModel):
    reasoning: str
    title: str


def headline(article: str) -> str:
    response = OpenAI().responses.parse(model="gpt-5", input=article, text_format=Headline)
    return response.output_parsed.title
```
"""

from collections.abc import Iterator, Sequence

from schemalint.lint.context import Context
from schemalint.lint.rule import Problem, rule
from schemalint.meaning import Words, is_conclusion, is_evidence, is_identifier, is_working
from schemalint.schema import Field, Node


@rule()
def check(context: Context) -> Iterator[Problem]:
    unread = context.unread
    if not unread:
        return
    words, holders = context.words, _holders(context.outline.fields)
    for field in context.outline.fields:
        parents = holders.get(field.owner, [])
        is_covered = field.owner not in context.outline.root.branches and all(one.pointer in unread for one in parents)
        if field.pointer not in unread or (parents and is_covered) or _is_tag(field) or _steers(field, unread, words):
            continue
        name = context.schema.field_name(field.pointer)
        advice = "move it before the decision, or drop it" if is_evidence(field, words) else "remove it, or read it"
        yield Problem(field.pointer, f"nothing reads `{name}`, yet the model writes it on every call", advice)


def _holders(fields: Sequence[Field]) -> dict[Node, list[Field]]:
    """For each object, the fields whose value it is, directly or as an element."""
    found: dict[Node, list[Field]] = {}
    for field in fields:
        reached = [field.node]
        for node in reached:
            found.setdefault(node, []).append(field)
            inner = (one for one, _ in node.steps("") if one.parent is not node or one.keyword != "properties")
            reached += [one for one in inner if one not in reached]
    return found


def _is_tag(field: Field) -> bool:
    """A constant tells the branches of a union apart, for the model and for the parser."""
    return field.node.members is not None and len(field.node.members) == 1


def _steers(field: Field, unread: set[str], words: Words) -> bool:
    """Whether a field prepares for one that comes later and is used."""
    siblings = field.owner.fields
    earlier, later = siblings[: siblings.index(field)], siblings[siblings.index(field) + 1 :]
    if all(one.pointer in unread for one in later):
        return False
    if not any(is_conclusion(one, words) for one in earlier):
        return is_working(field, words) or (
            is_identifier(field, words) and any(is_conclusion(one, words) or is_identifier(one, words) for one in later)
        )
    return is_working(field, words) and any(is_conclusion(one, words) and one.pointer not in unread for one in later)
