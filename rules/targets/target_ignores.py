"""A constraint that the target accepts and does not enforce.

The request succeeds, so nothing tells you that the output is free to break the constraint. The rule also reports one
that is enforced so narrowly that valid values cannot be written. A mode that enforces nothing, such as JSON mode or a
tool that is not strict, gets one note in place of a list of keywords. An ignored bound, pattern, format or constant
is a note unless you name the target.

## Bad

```json --target gemini
{"type": "object", "properties": {"unit": {"type": "string", "pattern": "^(kg|lb)$"}}, "required": ["unit"]}
```

## Good

```json --target gemini
{"type": "object", "properties": {"unit": {"type": "string", "enum": ["kg", "lb"]}}, "required": ["unit"]}
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, Unchecked, rule

from ._problems import problems


@rule()
def check(context: Context) -> Iterator[Problem | Unchecked]:
    return problems(context, "ignores")
