"""A suppression comment with no rule, an unknown rule or no reason.

Without a rule that exists, the comment suppresses nothing. Without a reason, the next reader cannot tell whether the
exception still holds.

## Bad

```python
from pydantic import BaseModel


class Review(BaseModel):
    approve: bool  # schemalint: ignore[conclusion-before-evidence]
    reason: str
```

## Good

```python
from pydantic import BaseModel


class Review(BaseModel):
    approve: bool  # schemalint: ignore[conclusion-before-evidence] streamed, and shown before the prose arrives
    reason: str
```
"""

from schemalint.lint.rule import declare

invalid_suppression = declare(__name__, "warning")
