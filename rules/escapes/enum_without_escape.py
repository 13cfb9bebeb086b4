"""An open-ended set of labels has no way to say "none of these".

The decoder lets through only the listed labels. An input that fits none of them still gets one, and nothing in the
output tells it from a right answer. Scales, yes-or-no pairs, commands, union tags and lists that may be empty are
complete as they stand, so they are reported only under `--pedantic`.

## Bad

```python
from typing import Literal
from pydantic import BaseModel

class Ticket(BaseModel):
    category: Literal["billing", "shipping", "returns"]
```

## Good

```python
from typing import Literal
from pydantic import BaseModel

class Ticket(BaseModel):
    category: Literal["billing", "shipping", "returns", "other"]
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule
from schemalint.meaning import is_escape_value
from schemalint.meaning.labels import is_open_ended
from schemalint.schema import Field, Node
from schemalint.schema.pointer import Json
from schemalint.schema.repair import AddMember

from .._wording import in_language, literals, named
from ._compulsion import compulsory


@rule()
def check(context: Context) -> Iterator[Problem]:
    closed = [field for field in context.outline.fields if _lacks_escape(field, context)]
    for field in compulsory(closed, context):
        value = _chosen(field.node)
        labels = value.members or []
        escape = _escape_like(labels)
        where = in_language(context.schema, document="the `enum`", python="the `Literal` or `Enum`", zod="the `z.enum`")
        yield Problem(
            field.pointer,
            f"{named(context.schema, field)} must be one of {literals(labels)}, "
            "so an input that fits none of them still gets one",
            f'add "{escape}" to {where}, and say in the description when to choose it'
            if escape
            else "allow null, and say in the description when to use it",
            repair=AddMember(_holder(value).pointer, escape) if escape else None,
        )


def _chosen(node: Node) -> Node:
    """The element of a list that may not be empty, or else the node itself."""
    return (node.items or node) if node.get("minItems") else node


def _lacks_escape(field: Field, context: Context) -> bool:
    node = field.node
    if not node.children and "enum" not in node.keywords and "$ref" not in node.keywords:
        return False
    value, words = _chosen(node), context.words
    labels = value.members
    if labels is None or len(labels) < 2 or value.nullable or value.types == {"boolean"}:
        return False
    if any(is_escape_value(label, words) for label in labels):
        return False
    return context.pedantic or (value.types == {"string"} and is_open_ended(field, labels, context.schema, words))


def _escape_like(labels: list[Json]) -> str | None:
    """`other`, in the case that the labels are written in."""
    if not all(isinstance(label, str) for label in labels):
        return None
    if all(label.isupper() for label in labels):
        return "OTHER"
    return "Other" if all(label[:1].isupper() for label in labels) else "other"


def _holder(value: Node) -> Node:
    """The node that lists the labels: the last `enum`, or the union of constants."""
    last = value.branches[-1]
    return last if "enum" in last.keywords else last.parent or last
