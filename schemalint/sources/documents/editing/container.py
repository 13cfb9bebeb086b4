"""An object or a list as a file writes it: where its entries are, and how new ones are spelt."""

import json
import re
from dataclasses import dataclass

from schemalint.schema.pointer import Json, lookup, split
from schemalint.sources.base import Declined, TextEdit
from schemalint.sources.documents.document import Document, Span

_SHARED = "this part is shared through a YAML anchor, so editing it would change its other uses too"
# An anchor or a tag comes before the value that it is about.
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")
_PLAIN_WORD = re.compile(r"[A-Za-z_$][\w$-]*")
# Words that YAML 1.1 or 1.2 does not read as text.
_RESERVED = frozenset({"null", "true", "false", "yes", "no", "on", "off", "y", "n"})


@dataclass(frozen=True)
class Entry:
    """From the start of its key, if it has one, to the end of its value."""

    start: int
    end: int


class Container:
    def __init__(self, document: Document, pointer: str, span: Span) -> None:
        self._document = document
        self._pointer = pointer
        self._span = span
        self.text = document.text
        self.comment = "#" if document.language == "yaml" else "//"
        prefix = _PROPERTIES.match(self.text, span.start)
        self.start = prefix.end() if prefix else span.start
        self.is_flow = self.text[self.start] in "[{"
        # Keys that `<<` merges in are written elsewhere.
        self._entries = {
            name: entry
            for name, child in document.children(span).items()
            if self.start <= (entry := self._entry_of(child)).start < span.end
        }
        self.entries = sorted(self._entries.values(), key=lambda entry: entry.start)

    @staticmethod
    def at(document: Document, pointer: str) -> "Container":
        spans = document.spans(pointer)
        if any(span.is_alias for span in spans):
            raise Declined(_SHARED)
        if len(spans) <= len(split(pointer)) or not isinstance(lookup(document.value, pointer), dict | list):
            raise Declined("the schema is written as a string inside the file")
        return Container(document, pointer, spans[-1])

    def _entry_of(self, span: Span) -> Entry:
        start = span.key[0] if span.key else span.start
        # A block scalar ends past its line break.
        return Entry(start, start + len(self.text[start : span.end].rstrip()))

    def entry(self, name: str) -> Entry:
        if name not in self._entries:
            raise Declined(_SHARED)
        return self._entries[name]

    def refuse_if_anchored(self) -> None:
        anchor = re.match(r"&(\S+)", self.text[self._span.start : self.start])
        if anchor and f"*{anchor[1]}" in self.text:
            raise Declined(_SHARED)

    def holds_comment(self, entry: Entry) -> bool:
        unquoted = re.sub(r""""(?:[^"\\]|\\.)*"|'[^']*'""", "", self.text[entry.start : entry.end])
        return re.search(r"\s#" if self.comment == "#" else r"/[/*]", unquoted) is not None

    def as_written(self, value: Json, keys: tuple[str, ...]) -> Json:
        """A union built from this object's keys, with a `$ref` to another file as the file has it, not as bundled."""
        if "$ref" not in keys:
            return value
        return [{**value[0], "$ref": lookup(self._document.value, self._pointer)["$ref"]}, *value[1:]]

    def edit(self, start: int, end: int, text: str) -> TextEdit:
        return TextEdit(self._document.path, start, end, text)

    def line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end

    def lead(self, entry: Entry) -> str:
        """What precedes an entry on its line."""
        return self.text[self.line_start(entry.start) : entry.start]

    def top(self, entry: Entry) -> int:
        """The start of an entry's first line, or of the comments directly above it."""
        position = self.entries.index(entry)
        floor = self.line_end(self.entries[position - 1].end) if position else 0
        top = self.line_start(entry.start)
        indent = len(self.lead(entry))
        while top - 1 > floor:
            above = self.line_start(top - 1)
            line = self.text[above:top]
            if line.rstrip().endswith("*/") and (opening := self.text.rfind("/*", floor, top)) >= 0:
                above = self.line_start(opening)
                line = self.text[above:top]
            if not line.lstrip().startswith((self.comment, "/*")) or len(line) - len(line.lstrip()) > indent:
                break
            top = above
        return top

    def move_lines(self, top: int, bottom: int, lines: str, before: Entry) -> list[TextEdit]:
        """Cut from `top` to the line end at `bottom`, and put `lines` above an entry. Blank lines go along."""
        cut = len(self.text[:top].rstrip())
        cut = self.line_end(cut)
        target = self.top(before)
        return [self.edit(target, target, lines + self.text[cut:top]), self.edit(cut, bottom, "")]

    def spell(self, value: Json, key: str | None = None) -> str:
        """A new entry on one line, quoted as its neighbours are."""
        last = self.text[self.entries[-1].start] if self.entries else ""
        quote = '"' if self.comment == "//" else last if last in ("'", '"') else ""
        return _spell(value, quote) if key is None else f"{_spell(key, quote)}: {_spell(value, quote)}"


def _spell(value: Json, quote: str) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_spell(key, quote)}: {_spell(inner, quote)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_spell(inner, quote) for inner in value) + "]"
    if isinstance(value, str) and _PLAIN_WORD.fullmatch(value) and (quote or value.lower() not in _RESERVED):
        return f"{quote}{value}{quote}"
    return json.dumps(value, ensure_ascii=False)
