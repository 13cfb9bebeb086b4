"""The text files that code loads by a path."""

from collections.abc import Iterator, Sequence

from schemalint.errors import SchemalintError
from schemalint.languages.data_files import TEXT_SUFFIXES, files_named
from schemalint.prompts.documents import document_value, read_documents
from schemalint.prompts.text import HOLE, Text, Transcript, hole, written
from schemalint.prompts.values import Value, as_text, either, join, listed
from schemalint.schema import Location
from schemalint.store import Store
from schemalint.tree.base import JSON_SUFFIXES, YAML_SUFFIXES

_DATA = JSON_SUFFIXES + YAML_SUFFIXES


def file_text(store: Store, path: str) -> Text | None:
    return store.hold(("prompt file", path), lambda: _read(store, path))


def _read(store: Store, path: str) -> Text | None:
    try:
        source = store.text(path)
    except SchemalintError:
        return None
    transcript = Transcript(path, source)
    transcript.copy(0, len(source))
    return transcript.take()


def path_of(steps: Sequence[Value], at: Location) -> Text:
    return join(written("/", at), listed(steps, hole("", at)))


def _files(store: Store, path: Value, at: Location, suffixes: tuple[str, ...]) -> Iterator[str | None]:
    """The one file that each version of a path can mean. Only the whole steps after its last hole count."""
    for version in as_text(path).versions():
        name, spelled = version.flat, [piece.location.path for piece in version.pieces if not piece.is_hole]
        known = name.rpartition(HOLE)[2].partition("/")[2] if HOLE in name else name
        fitting = files_named(store, known, spelled[-1] if spelled else at.path, suffixes)
        yield fitting[0] if len(fitting) == 1 else None


def loaded(store: Store, path: Value, at: Location) -> Value:
    """The text of the file that the code at a place reads."""
    texts = (file_text(store, found) if found else None for found in _files(store, path, at, TEXT_SUFFIXES + _DATA))
    return either(at, [text or hole("", at) for text in texts])


def parsed(store: Store, source: Text, at: Location) -> Value:
    """What a JSON or YAML parser makes of an open file, or of all its text."""
    home = source.pieces[0].location.path if len(source.pieces) == 1 else ""
    is_whole = home.endswith(_DATA) and source.flat == (file_text(store, home) or Text()).flat
    paths = [home] if is_whole else _files(store, source, at, _DATA)
    return either(at, [(_data_in(store, path) if path else None) or hole("", at) for path in paths])


def _data_in(store: Store, path: str) -> Value | None:
    def read() -> Value | None:
        documents = read_documents(store, path)
        return document_value(documents[0], documents[0].value) if len(documents) == 1 else None

    return store.hold(("prompt data", path), read)
