"""What a schema as a whole asks of a model: to read a document, to make something up, or to call a function."""

import re
from functools import lru_cache

from msgspec import Struct

from schemalint.meaning.prose import spelling
from schemalint.meaning.roles import owner_title
from schemalint.meaning.words import Tag, Words
from schemalint.schema import Field, Node, Schema

_TO_BE_READ = re.compile(r"\bto (?:be )?(?:pars|classif|categori[sz]|extract\b.{0,40}\bfrom\W*$)", re.I)
_OF_A_READING, _FEW_ARGUMENTS = frozenset({"answer", "extractor", "parser"}), 5


class Task(Struct, frozen=True):
    reads_document: bool
    is_fiction: bool
    # Named as an instruction to the program: `GetWeather`, `SearchArgs`.
    is_request: bool


@lru_cache(maxsize=16)
def task_of(owner: Node, schema: Schema, words: Words) -> Task:
    """Judged from the names of an object and its schema, and from the first sentence of their descriptions."""
    own, whole = words(owner_title(owner)), words(schema.short_name.rpartition(".")[2])
    about = own.anywhere | whole.anywhere
    for node in {owner, schema.outline.root}:
        about |= words(node.description.partition(".")[0]).anywhere
    reads_document = Tag.DOCUMENT in about
    is_request = Tag.REQUEST in own.first | own.head | whole.first | whole.head
    return Task(reads_document, Tag.FICTION in about and not reads_document, is_request)


def is_served(schema: Schema) -> bool:
    """Whether it is only ever a tool of an MCP server."""
    return bool(schema.sends) and all(send.route.is_served for send in schema.sends)


def is_function_call(schema: Schema, words: Words) -> bool:
    """Whether a schema holds a function's arguments. A tool such as `extract_invoice` is an output in disguise."""
    if not schema.sends or any(send.route.asks_for_answer for send in schema.sends):
        return False
    if is_served(schema):
        return True  # Its own body does whatever reading it is named for.
    root, name = schema.outline.root, words(schema.short_name)
    is_named_as_reading = Tag.READING in name.anywhere | words(root.description).first
    # `record_invoice` takes down a document, where `record_payment` does something.
    is_named_as_reading |= name.words[:1] == ("record",) and Tag.DOCUMENT in name.head
    # So does an `invoice_answer`, which takes the whole of one.
    is_whole = Tag.DOCUMENT in name.anywhere and len(schema.outline.fields) > _FEW_ARGUMENTS
    is_named_as_reading |= is_whole and not _OF_A_READING.isdisjoint(name.words)
    return not is_named_as_reading or any(map(_is_what_is_read, root.fields))


def _is_what_is_read(parameter: Field) -> bool:
    """A tool that is handed the text, or its address, does the reading itself."""
    if parameter.required and parameter.name in ("url", "path"):
        return True
    source = rf"\bfrom (?:an? |the )?(?:given |provided )?{spelling(parameter.name)}"
    return bool(_TO_BE_READ.search(parameter.node.description) or re.search(source, parameter.owner.description, re.I))


def is_a_recording_tool(schema: Schema, words: Words) -> bool:
    """Whether a function keeps what the model has found, so that not to call it loses the finding."""
    return (
        Tag.RECORDING
        in words(schema.short_name.rpartition(".")[2]).first | words(schema.outline.root.description).first
    )


def can_be_declined(schema: Schema, words: Words) -> bool:
    """Whether every call leaves the model free to produce something other than this schema."""
    has_alternatives = bool(schema.sends) and all(send.has_alternative for send in schema.sends)
    return has_alternatives or is_function_call(schema, words)
