"""A decision is generated before the evidence for it.

A model writes keys one after another and cannot go back. When the verdict comes first it is a guess, and the reason
that follows is written to fit it. The order that counts is the target's: some generate optional keys last, and one
sorts keys alphabetically. Order can be deliberate, as when a verdict is streamed to a user; suppress the finding there.

## Bad

```python
from pydantic import BaseModel

class Moderation(BaseModel):
    label: str
    reason: str
```

## Good

```python
from pydantic import BaseModel

class Moderation(BaseModel):
    reason: str
    label: str
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, Unchecked, rule
from schemalint.meaning import late_evidence
from schemalint.meaning.roles import argues, follows_evidence
from schemalint.schema import Field, Node
from schemalint.targets.delivery import Delivery

from .._wording import named
from ._remedy import is_before, remedy


@rule()
def check(context: Context) -> Iterator[Problem | Unchecked]:
    words = context.words
    for owner in context.outline.objects:
        if len(owner.fields) < 2 or not any(argues(field, words) for field in owner.fields):
            continue
        fault = _first_fault(owner, context)
        if fault is None or follows_evidence(owner, words):
            continue
        if owner.pointer in context.schema.unknown_shapes:
            yield Unchecked(owner.pointer, "the order of its fields depends on a part that could not be read")
        else:
            yield _problem(*fault, context)


def _first_fault(owner: Node, context: Context) -> tuple[Field, Field, Delivery | None] | None:
    words = context.words
    orders: list[tuple[list[Field], Delivery | None]] = [
        (delivery.key_order(owner), delivery) for delivery in context.deliveries if delivery.is_enforced
    ]
    if not orders or len(orders) < len(context.deliveries):
        orders.append((owner.fields, None))
    return next(((*pair, delivery) for order, delivery in orders if (pair := late_evidence(order, words))), None)


def _problem(conclusion: Field, evidence: Field, delivery: Delivery | None, context: Context) -> Problem:
    decided, argued = named(context.schema, conclusion), named(context.schema, evidence)
    on_target = f"on {delivery.target}, " if delivery and is_before(evidence, conclusion) else ""
    message = f"{on_target}{decided} is generated before {argued}, so the model decides first and justifies afterwards"
    cure, repair = remedy(conclusion, evidence, context)
    if any(one.profile.refuses_reasoning for one in context.deliveries):
        cure += "; describe it as a short explanation, as Claude may refuse to write out its thinking"
    related = ((evidence.pointer, "too late to inform the decision"),)
    # The declared order is right, and the SDK has no way to pass it on.
    is_beyond_the_user = bool(on_target) and repair is None and not context.schema.is_literal
    return Problem(conclusion.pointer, message, cure, related, repair, "note" if is_beyond_the_user else None)
