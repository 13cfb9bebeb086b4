"""What a schema as a whole asks of a model: to read a document, to make something up, or to call a function."""

from schemalint.meaning.roles import owner_title
from schemalint.meaning.words import Phrase, Tag, Words
from schemalint.schema import Node, Schema


def _names(schema: Schema, owner: Node, words: Words) -> list[Phrase]:
    return [words(owner_title(owner)), words(schema.short_name.rpartition(".")[2])]


def _is_about(tag: Tag, schema: Schema, owner: Node, words: Words) -> bool:
    # Only the opening of a description is about the task; what follows is detail.
    openings = [words(node.description.partition(".")[0]) for node in (owner, schema.outline.root)]
    return any(tag in phrase.anywhere for phrase in (*_names(schema, owner, words), *openings))


def reads_document(schema: Schema, owner: Node, words: Words) -> bool:
    return _is_about(Tag.DOCUMENT, schema, owner, words)


def is_fiction(schema: Schema, owner: Node, words: Words) -> bool:
    return _is_about(Tag.FICTION, schema, owner, words) and not reads_document(schema, owner, words)


def is_request(schema: Schema, owner: Node, words: Words) -> bool:
    """Whether an object is named as an instruction to the program: `GetWeather`, `SearchArgs`."""
    return any(Tag.REQUEST in name.first | name.head for name in _names(schema, owner, words))


def is_function_call(schema: Schema, words: Words) -> bool:
    """Whether a schema holds a function's arguments. A tool such as `extract_invoice` is an output in disguise."""
    if not schema.sends or any(send.mode != "tool" or send.is_output for send in schema.sends):
        return False
    return Tag.READING not in words(schema.short_name).anywhere | words(schema.outline.root.description).first


def can_be_declined(schema: Schema, words: Words) -> bool:
    """Whether every call leaves the model free to produce something other than this schema."""
    return bool(schema.sends) and (
        all(send.has_alternative for send in schema.sends) or is_function_call(schema, words)
    )
