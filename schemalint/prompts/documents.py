"""The strings of JSON and YAML documents as prompt text."""

import re
from functools import cache, partial

from schemalint.errors import SchemalintError
from schemalint.languages.documents.document import Document
from schemalint.languages.documents.json_text import read_json
from schemalint.prompts.text import Text, Transcript, hole
from schemalint.prompts.values import Record, Scalar, Value, listed
from schemalint.schema.pointer import Json, join
from schemalint.store import Store
from schemalint.tree.base import YAML_SUFFIXES

# A word, or any one other character.
_TOKEN = re.compile(r"[A-Za-z0-9]+|.", re.DOTALL)
_MAX_DEPTH = 30


def read_documents(store: Store, path: str) -> list[Document]:
    return store.hold(("prompt documents", path), partial(_parse, store, path))


def _parse(store: Store, path: str) -> list[Document]:
    try:
        if not path.lower().endswith(YAML_SUFFIXES):
            return [read_json(store.text(path), path)]
        from schemalint.languages.documents.yaml_text import read_yaml

        return read_yaml(store.text(path), path)
    except SchemalintError:
        return []


def document_value(document: Document, value: Json, pointer: str = "") -> Value:
    at = document.locate(pointer)
    if isinstance(value, str):
        return _text(document, value, pointer)
    if pointer.count("/") > _MAX_DEPTH:
        return hole("", at)
    if isinstance(value, dict):
        entries = {key: cache(partial(document_value, document, one, join(pointer, key))) for key, one in value.items()}
        return Record(entries, hole("", at))
    if isinstance(value, list):
        return listed(
            (document_value(document, one, join(pointer, key)) for key, one in enumerate(value)), hole("", at)
        )
    return Scalar(value, str(value), at)


def _text(document: Document, value: str, pointer: str) -> Text:
    """The parser gives the text. Escapes, folding and indentation move its words, so each is looked for in turn."""
    span = document.spans(pointer)[-1]
    source, before = document.text[span.start : span.end], document.text[: span.start]
    transcript = Transcript(document.path, source, before.count("\n") + 1, len(before) - before.rfind("\n"))
    # Escapes are blanked so that the `n` of `\n` is not taken for a word.
    searched = (
        re.sub(r"\\(?:u\w{4}|[nrt])", lambda escape: " " * len(escape[0]), source) if source[:1] == '"' else source
    )
    read = searched.find("\n") + 1 if source[:1] in "|>" else int(source[:1] in "'\"")
    for token in _TOKEN.findall(value):
        found = -1 if token.isspace() else searched.find(token, read, read + len(token) + 200)
        read = max(found, read)
        transcript.add(token, read)
        read += len(token) if found >= 0 else 0
    return transcript.take()
