"""Where the example of a JSON reply is written: in a string, or in the template file that the string names."""

from contextlib import suppress

from msgspec import Struct

from schemalint.errors import SchemalintError
from schemalint.languages.data_files import TEXT_SUFFIXES, files_named
from schemalint.languages.json_examples import Example, example_in
from schemalint.store import Store


class ShownExample(Struct, frozen=True):
    """`prompt` is the text that `source`, a whole file, spells within `span`. The example's offsets are in `prompt`."""

    example: Example
    prompt: str
    path: str
    source: str
    span: tuple[int, int]


def shown_by(store: Store, text: str, path: str, source: str, span: tuple[int, int]) -> ShownExample | None:
    """The example behind the string of this text, which is written at `span` of a file."""
    if example := example_in(text):
        return ShownExample(example, text, path, source, span)
    # Only the whole steps after a placeholder are known.
    name = text.rpartition("}")[2].partition("/")[2] if "}" in text else text
    with suppress(SchemalintError):
        if len(files := files_named(store, name, path, TEXT_SUFFIXES)) == 1:
            template = store.text(files[0])
            if example := example_in(template):
                return ShownExample(example, template, files[0], template, (0, len(template)))
    return None
