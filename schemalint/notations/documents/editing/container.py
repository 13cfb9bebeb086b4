"""An object or a list as a file writes it: where its entries are, and how new ones are spelt."""

import json
import re

from schemalint.languages.documents.document import Document, Span
from schemalint.languages.editing.layout import Entry, Layout
from schemalint.languages.editing.patch import Declined
from schemalint.schema.pointer import Json, lookup, split

_SHARED = "this part is shared through a YAML anchor, so editing it would change its other uses too"
# An anchor or a tag comes before the value that it is about.
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")
_ANCHOR = re.compile(r"(?<![^\s\[{,])&[^\s,\[\]{}]+")
_PLAIN_WORD = re.compile(r"[A-Za-z_$][\w$-]*")
# Words that YAML 1.1 or 1.2 does not read as text.
_RESERVED = frozenset({"null", "true", "false", "yes", "no", "on", "off", "y", "n"})


class Container(Layout):
    def __init__(self, document: Document, pointer: str, span: Span) -> None:
        prefix = _PROPERTIES.match(document.text, span.start)
        start = prefix.end() if prefix else span.start
        children = {name: _entry_of(child, document.text) for name, child in document.children(span).items()}
        # Keys that `<<` merges in are written elsewhere.
        self._named = {name: entry for name, entry in children.items() if start <= entry.start < span.end}
        entries = sorted(self._named.values(), key=lambda entry: entry.start)
        super().__init__(document.path, document.text, "#" if document.language == "yaml" else "//", start, entries)
        self._document = document
        self._pointer = pointer
        self._span = span
        self.is_flow = self.text[start] in "[{"

    @staticmethod
    def at(document: Document, pointer: str) -> "Container":
        spans = document.spans(pointer)
        if any(span.is_alias for span in spans):
            raise Declined(_SHARED)
        if len(spans) <= len(split(pointer)) or not isinstance(lookup(document.value, pointer), dict | list):
            raise Declined("the schema is written as a string inside the file")
        return Container(document, pointer, spans[-1])

    def entry(self, name: str) -> Entry:
        if name not in self._named:
            raise Declined(_SHARED)
        return self._named[name]

    def refuse_if_anchored(self) -> None:
        anchor = re.match(r"&(\S+)", self.text[self._span.start : self.start])
        if anchor and f"*{anchor[1]}" in self.text:
            raise Declined(_SHARED)

    def refuse_if_rebinding(self, first: Entry, last: Entry) -> None:
        """An alias means the last anchor of its name, so a move among such anchors reaches beyond the schema."""
        for anchor in _ANCHOR.findall(self.text, first.start, last.end) if self.comment_mark == "#" else ():
            if _ANCHOR.findall(self.text).count(anchor) > 1:
                raise Declined(f"the anchor `{anchor}` is set twice, and the move could change what its aliases mean")

    def holds_comment(self, entry: Entry) -> bool:
        unquoted = re.sub(r""""(?:[^"\\]|\\.)*"|'[^']*'""", "", self.text[entry.start : entry.end])
        return re.search(r"\s#" if self.comment_mark == "#" else r"/[/*]", unquoted) is not None

    def as_written(self, value: Json, keys: tuple[str, ...]) -> Json:
        """A union built from this object's keys, with a `$ref` to another file as the file has it, not as bundled."""
        if "$ref" not in keys:
            return value
        return [{**value[0], "$ref": lookup(self._document.value, self._pointer)["$ref"]}, *value[1:]]

    def spell(self, value: Json, key: str | None = None) -> str:
        """A new entry on one line, quoted as its neighbours are."""
        last = self.text[self.entries[-1].start] if self.entries else ""
        quote = '"' if self.comment_mark == "//" else last if last in ("'", '"') else ""
        return _spell(value, quote) if key is None else f"{_spell(key, quote)}: {_spell(value, quote)}"


def _entry_of(span: Span, text: str) -> Entry:
    start = span.key[0] if span.key else span.start
    # A block scalar ends past its line break.
    return Entry(start, start + len(text[start : span.end].rstrip()))


def _spell(value: Json, quote: str) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_spell(key, quote)}: {_spell(inner, quote)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_spell(inner, quote) for inner in value) + "]"
    if isinstance(value, str) and _PLAIN_WORD.fullmatch(value) and (quote or value.lower() not in _RESERVED):
        return f"{quote}{value}{quote}"
    return json.dumps(value, ensure_ascii=False)
