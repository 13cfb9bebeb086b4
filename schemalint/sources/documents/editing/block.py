"""Edit a YAML mapping or sequence that is laid out by indentation."""

from schemalint.sources.base import Declined, TextEdit
from schemalint.sources.documents.editing.container import Container, Entry


class BlockEditor:
    def __init__(self, container: Container) -> None:
        self._container = container
        self._text = container.text

    def _bottom(self, entry: Entry) -> int:
        """The end of an entry's last line, counting the comments indented under it."""
        container = self._container
        bottom, indent = container.line_end(entry.end), len(container.lead(entry))
        while bottom < len(self._text):
            line = self._text[bottom + 1 : container.line_end(bottom + 1)]
            if not line.lstrip().startswith("#") or len(line) - len(line.lstrip()) <= indent:
                break
            bottom += 1 + len(line)
        return bottom

    def move(self, entry: Entry, before: Entry) -> list[TextEdit]:
        container = self._container
        if container.lead(entry) != container.lead(before):
            raise Declined("the two fields are not laid out alike")
        top, bottom = container.top(entry), self._bottom(entry)
        return container.move_lines(top, bottom, self._text[top:bottom], before)

    def append(self, spelt: str) -> list[TextEdit]:
        container = self._container
        if not container.entries:
            raise Declined("all of its keys are merged in from a YAML anchor")
        last = container.entries[-1]
        indent = " " * (container.start - container.line_start(container.start))
        dash = "- " if self._text[container.start] == "-" else ""
        bottom = self._bottom(last)
        return [container.edit(bottom, bottom, f"\n{indent}{dash}{spelt}")]

    def remove(self, entry: Entry) -> list[TextEdit]:
        container = self._container
        end = container.line_end(entry.end)
        if comment := self._text[entry.end : end].strip():
            return [container.edit(entry.start, end, comment)]
        return [container.edit(container.line_start(entry.start) - 1, end, "")]
