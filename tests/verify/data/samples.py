"""A schema with a field of each kind, and a way to read text against it."""

from schemalint.config import Config
from schemalint.meaning import words_for
from schemalint.prompts.model import Message, Piece, Prompt
from schemalint.schema import Location, Schema
from schemalint.schema.location import TableMap
from schemalint.tree import MemoryTree
from schemalint.verify.data.layout import Layout
from schemalint.verify.data.reading import read_data
from tests.samples import closed
from tests.verify.samples import NULLABLE, STRING, array, enum

HERE = Location("order.json")
ORDER = closed(
    topic=enum("billing", "shipping", "none"),
    city=NULLABLE,
    party_size={"type": "integer"},
    total={"type": "number"},
    urgent={"type": "boolean"},
    due={**STRING, "format": "date"},
    tags=array(STRING),
    guest=closed(name=STRING),
)


def prompt(**texts):
    """Each message by its role, with holes between bars."""
    pieces = ([Piece(part, HERE, n % 2 == 1) for n, part in enumerate(text.split("|"))] for text in texts.values())
    return Prompt(tuple(Message(role, tuple(own)) for role, own in zip(texts, pieces, strict=True)))


class Saved(MemoryTree):
    """One file, as bytes."""

    def __init__(self, name, data):
        super().__init__({})
        self._data = {name: data}

    def read_bytes(self, path):
        return self._data[path]


def read(text, name="data.csv", need="input", schema=ORDER, prompts=(), **columns):
    schemas = [Schema("order.json", None, schema, "json", TableMap({"": HERE}))]
    tree = Saved(name, text) if isinstance(text, bytes) else MemoryTree({name: text})
    return read_data(tree, name, Layout(schemas, words_for(Config()), lambda: prompts, columns), need)


def records(*arguments, **options):
    return [record for _, record in read(*arguments, **options).lines]
