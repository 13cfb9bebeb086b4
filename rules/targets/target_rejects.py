"""A keyword, structure or size that the target refuses.

Every request with this schema fails, usually with a 400 that names only the first fault. A class is judged as its SDK
sends it, so what the SDK mends is not reported, and what makes the SDK raise is. Where a vendor says only
"unsupported" the finding is a warning, and where sources disagree it is a note. With no target known, a note gives
what two of `openai`, `anthropic` and `gemini` agree on.

## Bad

```json --target openai
{
  "type": "object",
  "properties": {"tags": {"type": "array", "items": {"type": "string"}, "uniqueItems": true}},
  "required": ["tags"],
  "additionalProperties": false
}
```

## Good

```json --target openai
{
  "type": "object",
  "properties": {"tags": {"type": "array", "items": {"type": "string"}, "description": "No tag twice."}},
  "required": ["tags"],
  "additionalProperties": false
}
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, Unchecked, rule

from ._problems import problems


@rule("error")
def check(context: Context) -> Iterator[Problem | Unchecked]:
    return problems(context, "rejects")
