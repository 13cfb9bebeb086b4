"""Edit an object or a list that is written in brackets: all of JSON, and YAML's flow style."""

import re

from schemalint.sources.base import TextEdit
from schemalint.sources.documents.editing.container import Container, Entry

_COMMENT = r"(?://|#)[^\n]*+|/\*[\s\S]*?\*/"
_UP_TO_COMMA = re.compile(rf"(?:\s++|{_COMMENT})*+,")
_REST_OF_LINE = re.compile(rf"(?:[ \t,]++|{_COMMENT})*+(?=\n)")


class FlowEditor:
    def __init__(self, container: Container) -> None:
        self._container = container
        self._text = container.text

    def _comma_after(self, entry: Entry) -> int | None:
        found = _UP_TO_COMMA.match(self._text, entry.end)
        return found.end() - 1 if found else None

    def _bottom(self, entry: Entry) -> int | None:
        """The end of an entry's last line, if it has its lines to itself."""
        rest = _REST_OF_LINE.match(self._text, entry.end)
        if rest is None or self._container.lead(entry).strip():
            return None
        return rest.end() if (self._comma_after(entry) or 0) < rest.end() else None

    def _previous(self, entry: Entry) -> Entry:
        return self._container.entries[self._container.entries.index(entry) - 1]

    def _separator(self, entry: Entry) -> str:
        """What would part this entry from a neighbour."""
        lead = self._container.lead(entry)
        if not lead.strip():
            return f",\n{lead}"
        first, *others = self._container.entries
        return "," if others and others[0].start == first.end + 1 else ", "

    def _drop_comma_after(self, entry: Entry) -> list[TextEdit]:
        comma = self._comma_after(entry)
        return [] if comma is None else [self._container.edit(comma, comma + 1, "")]

    def move(self, entry: Entry, before: Entry) -> list[TextEdit]:
        container = self._container
        written, bottom = self._text[entry.start : entry.end], self._bottom(entry)
        if bottom is None or container.lead(before).strip() or self._bottom(self._previous(entry)) is None:
            return [container.edit(before.start, before.start, written + self._separator(before)), *self.remove(entry)]
        top = container.top(entry)
        if self._comma_after(entry) is not None:
            return container.move_lines(top, bottom, self._text[top:bottom], before)
        lines = f"{self._text[top : entry.end]},{self._text[entry.end : bottom]}"
        return container.move_lines(top, bottom, lines, before) + self._drop_comma_after(self._previous(entry))

    def append(self, spelt: str) -> list[TextEdit]:
        container = self._container
        if not container.entries:
            return [container.edit(container.start + 1, container.start + 1, spelt)]
        last = container.entries[-1]
        if (bottom := self._bottom(last)) is None:
            return [container.edit(last.end, last.end, self._separator(last) + spelt)]
        # The last entry keeps the comment on its line, and a trailing comma stays trailing.
        rest, line = self._text[last.end : bottom], f"\n{container.lead(last)}{spelt}"
        added = f",{rest}{line}" if self._comma_after(last) is None else f"{rest}{line},"
        return [container.edit(last.end, bottom, added)]

    def remove(self, entry: Entry) -> list[TextEdit]:
        """For any entry but the first. The comma before it goes too; comments stay."""
        previous = self._previous(entry)
        if self._text[previous.end : entry.start].strip() == ",":
            return [self._container.edit(previous.end, entry.end, "")]
        return [*self._drop_comma_after(previous), self._container.edit(entry.start, entry.end, "")]
