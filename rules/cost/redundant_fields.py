"""Two fields whose values always change together.

Each value of one goes with just one value of the other, so the second costs tokens, adds nothing, and may one day
contradict the first. `schemalint verify` reports it after at least 30 cases, in which the pairing held at least five
times away from the commonest value: as a warning in recorded outputs (`--outputs`), and as a note in outputs that it
decoded itself. Two fields that merely never repeat, such as an id and a title, are left alone.

## Bad

```python
from typing import Literal

from pydantic import BaseModel


class Triage(BaseModel):
    priority: Literal["low", "high"]
    is_urgent: bool  # true exactly when the priority is high
```

## Good

```python
from typing import Literal

from pydantic import BaseModel


class Triage(BaseModel):
    priority: Literal["low", "high"]

    @property
    def is_urgent(self) -> bool:
        return self.priority == "high"
```
"""

from schemalint.lint.rule import declare

redundant_fields = declare(__name__, "warning")
