"""A string or a list can run on until the token limit.

Nothing in the grammar ever forces an unbounded value to end. A model that falls into a loop writes until the limit,
and the cut-off output does not parse. Many targets reject or ignore length limits, and a limit cuts text off in
mid-sentence, so the rule is pedantic.

## Bad

```json
{"type": "object", "properties": {"summary": {"type": "string"}}, "required": ["summary"]}
```

## Good

```json
{"type": "object", "properties": {"summary": {"type": "string", "maxLength": 600}}, "required": ["summary"]}
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, rule
from schemalint.meaning.roles import is_free_text
from schemalint.schema import Node

from .._wording import in_language, named


@rule(pedantic=True)
def check(context: Context) -> Iterator[Problem]:
    schema = context.schema
    for field in context.outline.fields:
        if schema.is_unknown(field.pointer) or (lacking := _lacking(field.node)) is None:
            continue
        subject, keyword = lacking
        how = in_language(schema, document=f"`{keyword}`", python="`Field(max_length=...)`", zod="`.max(...)`")
        yield Problem(
            field.pointer,
            f"{subject}{named(schema, field)} has no upper bound, so a model that loops writes until the token limit",
            f"set {how} well above any real value or, where the target does not enforce it, describe the length",
        )


def _is_endless_text(node: Node) -> bool:
    return is_free_text(node) and node.get("maxLength") is None and node.get("pattern") is None


def _lacking(node: Node) -> tuple[str, str] | None:
    """How a message starts, and the keyword that is missing."""
    is_tuple = node.get("items") is False or node.get("additionalItems") is False
    if "array" in node.types and node.get("maxItems") is None and not is_tuple:
        return "", "maxItems"
    if node.items and _is_endless_text(node.items):
        return "each item of ", "maxLength"
    return ("", "maxLength") if _is_endless_text(node) else None
