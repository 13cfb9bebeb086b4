"""Pieces of edits to a script's text."""

from schemalint.languages.editing.layout import Entry, Layout
from schemalint.languages.editing.patch import TextEdit
from schemalint.languages.typescript.syntax import Syntax
from schemalint.schema.pointer import Json
from schemalint.wording import as_json


def edit(within: Syntax, start: int, end: int, text: str) -> TextEdit:
    script = within.script
    return TextEdit(script.path, script.offset(start), script.offset(end), text)


def layout_of(literal: Syntax) -> Layout:
    """An object or an array, with one entry for each of its children."""
    script = literal.script
    entries = [Entry(script.offset(child.start), script.offset(child.end)) for child in literal.children]
    return Layout(script.path, script.text, "//", script.offset(literal.start), entries)


def spelt(value: Json, like: str) -> str:
    """A value in the quotes that come first in the code beside it."""
    if isinstance(value, list):
        return f"[{', '.join(spelt(item, like) for item in value)}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key}: {spelt(held, like)}' for key, held in value.items())} }}"
    text = as_json(value)
    if isinstance(value, str) and "'" in like.partition('"')[0]:
        return "'" + text[1:-1].replace('\\"', '"').replace("'", "\\'") + "'"
    return text
