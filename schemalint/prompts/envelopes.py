"""The prompt of a request that is written as JSON or YAML."""

from collections.abc import Iterator

from schemalint.calls.envelopes import enclosed_schemas
from schemalint.calls.model import ModelCall
from schemalint.languages.documents.document import Document
from schemalint.notations.documents.recognition import looks_like_schema
from schemalint.prompts.documents import document_value, read_documents
from schemalint.prompts.messages import Messages, formatted, prompt_of
from schemalint.prompts.model import Prompt
from schemalint.prompts.placeholders import format_marked
from schemalint.prompts.values import Items, Record, Value
from schemalint.schema.pointer import split
from schemalint.store import Store


def envelope_prompt(store: Store, call: ModelCall) -> Prompt | None:
    for document in read_documents(store, call.location.path):
        for enclosed in enclosed_schemas(document.value, looks_like_schema):
            if document.locate(enclosed.pointer) == call.location:
                # The request is the innermost object round the schema that holds a prompt.
                holders = reversed([*_holders(document, enclosed.pointer)])
                found = next(filter(None, map(Messages(store).of_request, holders)), [])
                return prompt_of(formatted(found, format_marked))
    return None


def _holders(document: Document, pointer: str) -> Iterator[Value]:
    value: Value | None = document_value(document, document.value)
    for key in split(pointer):
        if isinstance(value, Record):
            yield value
            value = value.get(key)
        elif isinstance(value, Items):
            value = dict(enumerate(value.exact or ())).get(int(key))
