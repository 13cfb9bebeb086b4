"""The schema gives the model no way to decline the whole task.

Given an empty page, the wrong document or a request that it should not serve, the model must still fill in every
required field. A union with a refusal branch, or a field such as `error`, lets it say so. Most schemas do without,
so the rule is pedantic.

## Bad

```json
{"type": "object", "properties": {"summary": {"type": "string"}}, "required": ["summary"]}
```

## Good

```json
{
  "type": "object",
  "properties": {"refusal": {"type": ["string", "null"]}, "summary": {"type": ["string", "null"]}},
  "required": ["refusal", "summary"]
}
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule
from schemalint.meaning import Words, escape_values
from schemalint.meaning.escapes import is_refusal_field, offers_refusal
from schemalint.meaning.roles import is_evidence
from schemalint.meaning.task import can_be_declined
from schemalint.schema import Field

from .._wording import in_language


@rule(pedantic=True)
def check(context: Context) -> Iterator[Problem]:
    schema, root, words = context.schema, context.outline.root, context.words
    if schema.is_unknown("") or can_be_declined(schema, words) or offers_refusal(root, words):
        return
    branches = [branch.fields for branch in root.branches]
    if all(any(_demands_answer(field, words) for field in fields) for fields in branches) and not any(
        is_refusal_field(field, words) for fields in branches for field in fields
    ):
        how = in_language(
            schema,
            document="an `anyOf` of this object and one with only a `refusal` string",
            python="a union such as `Answer | Refusal`",
            zod="a `z.union` of this object and one with only a `refusal` string",
        )
        yield Problem(
            "",
            "the model cannot decline, so an empty or irrelevant input still gets a complete answer",
            f"put the answer under one field whose type is {how}, or add a nullable `refusal` field first",
        )


def _demands_answer(field: Field, words: Words) -> bool:
    node = field.node
    may_be_empty = "array" in node.types and not node.get("minItems")
    has_way_out = may_be_empty or escape_values(node, words) or offers_refusal(node, words)
    return field.required and not has_way_out and not is_evidence(field, words)
