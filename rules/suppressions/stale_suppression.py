"""A suppression that no longer suppresses anything.

The fault that it excused is gone, and it now stands ready to hide the next one. A suppression counts as stale only
when its rule reports nothing there even under `--pedantic`, and, for a target rule, only when the schema's usual
targets are known.

## Bad

```python
from pydantic import BaseModel


class Invoice(BaseModel):
    total: float | None  # schemalint: ignore[conclusion-before-evidence] shown first in the app
```

## Good

```python
from pydantic import BaseModel


class Invoice(BaseModel):
    total: float | None
```
"""

from schemalint.lint.rule import declare

stale_suppression = declare(__name__, "warning")
