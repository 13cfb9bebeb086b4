"""Edit entries that are laid out by indentation: a YAML mapping or sequence, or the body of a Python class."""

from schemalint.languages.editing.layout import Entry, Layout
from schemalint.languages.editing.patch import Declined, TextEdit


class BlockEditor:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._text = layout.text

    def _bottom(self, entry: Entry) -> int:
        """The end of an entry's last line, counting the comments indented under it."""
        layout = self._layout
        bottom, indent = layout.line_end(entry.end), len(layout.lead(entry))
        while bottom < len(self._text):
            line = self._text[bottom + 1 : layout.line_end(bottom + 1)]
            if not line.lstrip().startswith("#") or len(line) - len(line.lstrip()) <= indent:
                break
            bottom += 1 + len(line)
        return bottom

    def move(self, entry: Entry, before: Entry) -> list[TextEdit]:
        layout = self._layout
        if layout.lead(entry) != layout.lead(before):
            raise Declined("the two fields are not laid out alike")
        top, bottom = layout.top(entry), self._bottom(entry)
        return layout.move_lines(top, bottom, self._text[top:bottom], before)

    def append(self, spelt: str) -> list[TextEdit]:
        layout = self._layout
        if not layout.entries:
            raise Declined("all of its keys are merged in from a YAML anchor")
        last = layout.entries[-1]
        indent = " " * (layout.start - layout.line_start(layout.start))
        dash = "- " if self._text[layout.start] == "-" else ""
        bottom = self._bottom(last)
        return [layout.edit(bottom, bottom, f"\n{indent}{dash}{spelt}")]

    def remove(self, entry: Entry) -> list[TextEdit]:
        layout = self._layout
        end = layout.line_end(entry.end)
        if comment := self._text[entry.end : end].strip():
            return [layout.edit(entry.start, end, comment)]
        return [layout.edit(layout.line_start(entry.start) - 1, end, "")]
