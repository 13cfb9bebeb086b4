"""Edit an object or a list that is written in brackets: in JSON, in YAML's flow style or in Python."""

import re

from schemalint.languages.editing.layout import Entry, Layout
from schemalint.languages.editing.patch import TextEdit

_COMMENT = r"(?://|#)[^\n]*+|/\*[\s\S]*?\*/"
_UP_TO_COMMA = re.compile(rf"(?:\s++|{_COMMENT})*+,")
_REST_OF_LINE = re.compile(rf"(?:[ \t,]++|{_COMMENT})*+(?=\n)")


class FlowEditor:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._text = layout.text

    def _comma_after(self, entry: Entry) -> int | None:
        found = _UP_TO_COMMA.match(self._text, entry.end)
        return found.end() - 1 if found else None

    def _bottom(self, entry: Entry) -> int | None:
        """The end of an entry's last line, if it has its lines to itself."""
        rest = _REST_OF_LINE.match(self._text, entry.end)
        if rest is None or self._layout.lead(entry).strip():
            return None
        return rest.end() if (self._comma_after(entry) or 0) < rest.end() else None

    def _previous(self, entry: Entry) -> Entry:
        return self._layout.entries[self._layout.entries.index(entry) - 1]

    def _separator(self, entry: Entry) -> str:
        """What would part this entry from a neighbour."""
        lead = self._layout.lead(entry)
        if not lead.strip():
            return f",\n{lead}"
        first, *others = self._layout.entries
        return "," if others and others[0].start == first.end + 1 else ", "

    def _drop_comma_after(self, entry: Entry) -> list[TextEdit]:
        comma = self._comma_after(entry)
        return [] if comma is None else [self._layout.edit(comma, comma + 1, "")]

    def move(self, entry: Entry, before: Entry) -> list[TextEdit]:
        layout = self._layout
        written, bottom = self._text[entry.start : entry.end], self._bottom(entry)
        if bottom is None or layout.lead(before).strip() or self._bottom(self._previous(entry)) is None:
            return [layout.edit(before.start, before.start, written + self._separator(before)), *self.remove(entry)]
        top = layout.top(entry)
        if self._comma_after(entry) is not None:
            return layout.move_lines(top, bottom, self._text[top:bottom], before)
        lines = f"{self._text[top : entry.end]},{self._text[entry.end : bottom]}"
        return layout.move_lines(top, bottom, lines, before) + self._drop_comma_after(self._previous(entry))

    def append(self, spelt: str) -> list[TextEdit]:
        layout = self._layout
        if not layout.entries:
            return [layout.edit(layout.start + 1, layout.start + 1, spelt)]
        last = layout.entries[-1]
        if (bottom := self._bottom(last)) is None:
            return [layout.edit(last.end, last.end, self._separator(last) + spelt)]
        # The last entry keeps the comment on its line, and a trailing comma stays trailing.
        rest, line = self._text[last.end : bottom], f"\n{layout.lead(last)}{spelt}"
        added = f",{rest}{line}" if self._comma_after(last) is None else f"{rest}{line},"
        return [layout.edit(last.end, bottom, added)]

    def remove(self, entry: Entry) -> list[TextEdit]:
        """For any entry but the first. The comma before it goes too; comments stay."""
        previous = self._previous(entry)
        if self._text[previous.end : entry.start].strip() == ",":
            return [self._layout.edit(previous.end, entry.end, "")]
        return [*self._drop_comma_after(previous), self._layout.edit(entry.start, entry.end, "")]
