"""What puts evidence ahead of a conclusion in the order that every target really generates."""

from schemalint.lint import Context
from schemalint.records import replace
from schemalint.schema import Field
from schemalint.schema.repair import MoveField
from schemalint.targets.delivery import Delivery

from .._wording import in_language, named


def is_before(first: Field, second: Field) -> bool:
    return first.owner.fields.index(first) < first.owner.fields.index(second)


def remedy(conclusion: Field, evidence: Field, context: Context) -> tuple[str, MoveField | None]:
    """The advice, and the repair if one works."""
    schema = context.schema
    decided, argued = named(schema, conclusion), named(schema, evidence)
    move = MoveField(evidence.pointer, conclusion.pointer)
    declare = "" if is_before(evidence, conclusion) else f"declare {argued} before {decided}"
    if base := declare and schema.inherited.get(conclusion.pointer):
        declare += f" in `{base}`, whose fields come first"
    if (stubborn := _unmoved_by(move, context)) is None:
        pinned = f"list {argued} before {decided} in `propertyOrdering`"
        if declare and "propertyOrdering" in conclusion.owner.keywords:
            return f"{declare}, in `propertyOrdering` too", move
        return declare or pinned, move
    move = replace(move, make_required=True)
    if stubborn.profile.key_order == "required-first" and _unmoved_by(move, context) is None:
        how = in_language(schema, document="list it in `required`", python="drop its default", zod="drop `.optional()`")
        require = f"make {argued} required ({how}), since {stubborn.target} generates optional keys last"
        return " and ".join(filter(None, (declare, require))), move
    stubborn = _unmoved_by(move, context) or stubborn
    keyword = stubborn.profile.order_keyword if schema.is_literal else None
    cure = f"list {argued} before {decided} in `{keyword}`" if keyword else f"give {argued} a name that sorts first"
    if declare and any(one.target != stubborn.target for one in context.deliveries):
        cure = f"{declare}, and {cure}"
    return f"{cure}; otherwise {stubborn.target} sorts the keys, however they are declared", None


def _unmoved_by(move: MoveField, context: Context) -> Delivery | None:
    """A target on which the evidence would still come too late after a move."""
    if all(delivery.profile.key_order in (None, "declared") for delivery in context.deliveries):
        return None
    from schemalint.lint.fixes.document import repaired

    moved = replace(context.schema, document=repaired(context.schema.document, move))
    evidence, conclusion = moved.outline.field_at(move.pointer), moved.outline.field_at(move.before)
    assert evidence and conclusion
    for delivery in context.planner.deliveries(moved):
        order = delivery.key_order(evidence.owner)
        if delivery.is_enforced and order.index(evidence) > order.index(conclusion):
            return delivery
    return None
