"""A constraint that the SDK removes or changes on the way.

SDKs rewrite a class until the provider accepts it. A bound becomes a line in the description, a map becomes an object
that can only be empty, and a recursive field becomes "anything". The call succeeds, and the model decodes against a
schema that you did not write. `schemalint show SCHEMA --target TARGET` prints that schema. A lost bound,
pattern or format is a note unless you name the target.

## Bad

```python --target anthropic
from pydantic import BaseModel


class Stock(BaseModel):
    units_by_depot: dict[str, int]
```

## Good

```python --target anthropic
from pydantic import BaseModel


class DepotStock(BaseModel):
    depot: str
    units: int


class Stock(BaseModel):
    depots: list[DepotStock]
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, Unchecked, rule

from ._problems import problems


@rule()
def check(context: Context) -> Iterator[Problem | Unchecked]:
    return problems(context, "weakens")
