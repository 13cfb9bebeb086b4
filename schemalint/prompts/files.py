"""The text files that code loads by a path."""

from schemalint.errors import SchemalintError
from schemalint.languages.data_files import files_named
from schemalint.prompts.text import HOLE, Text, Transcript, hole
from schemalint.prompts.values import Value, as_text, either
from schemalint.schema import Location
from schemalint.store import Store

TEXT_SUFFIXES = (".txt", ".md", ".mdx", ".prompt", ".jinja", ".jinja2", ".j2", ".tmpl", ".tpl", ".xml", ".html")


def file_text(store: Store, path: str) -> Text | None:
    try:
        source = store.text(path)
    except SchemalintError:
        return None
    transcript = Transcript(path, source)
    transcript.copy(0, len(source))
    return transcript.take()


def named_file(store: Store, name: str, asker: str, suffixes: tuple[str, ...] = TEXT_SUFFIXES) -> str | None:
    """The one file that a path can mean. Of a path with holes, only the whole steps after the last of them count."""
    known = name.rpartition(HOLE)[2].partition("/")[2] if HOLE in name else name
    fitting = files_named(store, known, asker, suffixes)
    return fitting[0] if len(fitting) == 1 else None


def loaded(store: Store, path: Value, at: Location) -> Value:
    """The text of the file that the code at a place reads."""
    options: list[Value] = []
    for version in as_text(path).versions():
        spelled = [piece.location.path for piece in version.pieces if not piece.is_hole]
        found = named_file(store, version.flat, spelled[-1] if spelled else at.path)
        options.append((file_text(store, found) if found else None) or hole("", at))
    return either(at, options)
