"""Facts that a model copies from its input, and has to invent when the input is silent."""

from schemalint.meaning import task
from schemalint.meaning.roles import NUMBERS, is_conclusion, is_evidence, is_identifier
from schemalint.meaning.words import Phrase, Tag, Words
from schemalint.schema import Field, Node, Schema

_COPYABLE = NUMBERS | {"string"}
_FACT_FORMATS = ("email", "idn-email", "date")


def is_plain_value(node: Node) -> bool:
    """Whether a node is a string or a number that no `enum` lists, and never null."""
    return bool(node.types) and node.types <= _COPYABLE and node.members is None


def asks_for_clock(field: Field, words: Words) -> bool:
    return Tag.CLOCK in words(field.name).whole


def _is_own_work(field: Field, words: Words) -> bool:
    """Whether the model composes, judges or calculates the value."""
    name = words(field.name)
    if Tag.FACT in name.whole:
        return Tag.INVENTED in words(field.node.description).anywhere
    if Tag.COMPOSED in name.anywhere or Tag.INVENTED in words(field.node.description).anywhere:
        return True
    return is_evidence(field, words) or is_conclusion(field, words)


def _names_a_fact(name: Phrase) -> bool:
    return Tag.FACT in name.head or (Tag.NUMBER in name.head and Tag.NUMBERED in name.anywhere)


def is_copied_fact(field: Field, schema: Schema, words: Words) -> bool:
    """Whether a plain value is taken from the input, judging by its name, its description and the object around it."""
    name, owner = words(field.name), field.owner
    if _names_a_fact(name) or field.node.get("format") in _FACT_FORMATS:
        copied = True
    elif is_identifier(field, words) and Tag.DETAIL not in name.head:
        copied = False
    elif Tag.DETAIL in name.head and _is_record(field, schema, words):
        copied = True
    else:
        told_to_extract = owner is schema.outline.root and words(owner.description).words[:1] == ("extract",)
        copied = told_to_extract or Tag.COPIED in words(field.node.description).anywhere
    return copied and not _is_own_work(field, words) and not task.is_fiction(schema, owner, words)


def _is_record(field: Field, schema: Schema, words: Words) -> bool:
    """Whether the field's object is read from a document, as its name or its other fields show."""
    if task.reads_document(schema, field.owner, words):
        return True
    beside_facts = any(_names_a_fact(words(sibling.name)) for sibling in field.owner.fields)
    return beside_facts and not task.is_request(schema, field.owner, words)


def gate_of(field: Field, words: Words) -> Field | None:
    """The boolean that says whether this field's subject exists: `has_deposit` for `deposit_amount`."""
    own = words(field.name).words
    for sibling in field.owner.fields:
        name = words(sibling.name)
        if Tag.GATE in name.anywhere and sibling.node.types == {"boolean"}:
            subject = {word for word in name.words if words(word).whole.isdisjoint((Tag.GATE, Tag.CHOSEN))}
            if subject and subject.issubset(own) and not _is_own_work(field, words):
                return sibling
    return None
