"""A field that has the same value in every output.

It costs tokens on every call and tells the reader nothing, and often shows that the model ignores it: a confidence
that is always `0.95`, a flag that is never raised. `schemalint verify` reports it after at least 30 cases, as a
warning in recorded outputs (`--outputs`) and as a note in outputs that it decoded itself. A `const`, and a field whose
labels say that the one value is right every time, are left alone.

## Bad

```python
from pydantic import BaseModel


class Review(BaseModel):
    summary: str
    confidence: float  # 0.95 in every recorded output
```

## Good

```python
from pydantic import BaseModel


class Review(BaseModel):
    summary: str
```
"""

from schemalint.lint.rule import declare

constant_field = declare(__name__, "warning")
