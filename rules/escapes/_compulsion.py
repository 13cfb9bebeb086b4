"""Which fields a model cannot avoid writing."""

from schemalint.lint import Context
from schemalint.meaning import Words
from schemalint.meaning.escapes import offers_refusal
from schemalint.meaning.roles import element
from schemalint.schema import Field, Node

from .._branches import has_a_branch_without

_UNITS = (("unit",), ("currency",), ("label",))


def compulsory(candidates: list[Field], context: Context, *, is_one_of_many: bool = False) -> list[Field]:
    """Those that are required as sent, with no nullable or optional parent and no branch that declines.

    With `is_one_of_many`, such a parent is no way out for one field among several: the model would lose them all.
    """
    words = context.words
    if not candidates:
        return []
    optional = _optional_as_sent(context)
    records = {node for node in context.outline.routes if is_one_of_many and _holds_several(node, words)}
    optional -= records
    reached, pending = {context.outline.root}, [context.outline.root]
    while pending:
        node = pending.pop()
        if (node.children or "$ref" in node.keywords) and (node in records or not offers_refusal(node, words)):
            fresh = {child for child, _ in node.steps("")} - reached - optional
            reached |= fresh
            pending.extend(fresh)
    known = (field for field in candidates if field.node in reached and not context.schema.is_unknown(field.pointer))
    return [field for field in known if not (is_one_of_many and has_a_branch_without(field, context))]


def _holds_several(node: Node, words: Words) -> bool:
    """An amount with its unit or its label is one fact."""
    objects = [branch for branch in element(node).branches if branch.fields]
    return len(objects) == 1 and sum(words(one.name).words[-1:] not in _UNITS for one in objects[0].fields) > 1


def _optional_as_sent(context: Context) -> set[Node]:
    """A default is no way out once an SDK's strict conversion has made the field required."""
    optional = {field.pointer: field.node for field in context.outline.fields if not field.required}
    for delivery in context.deliveries if optional else ():
        # An SDK that raises sends nothing, which `target-rejects` reports.
        is_sent = delivery.draft and delivery.is_enforced and not delivery.draft.refusals
        for sent in delivery.outline.fields if is_sent else ():
            if sent.required and not sent.node.nullable:
                optional.pop(delivery.declared_pointer(sent.node), None)
    return set(optional.values())
