"""Where the entries of an object, a list or a block of statements stand in a file's text."""

from dataclasses import dataclass

from schemalint.languages.editing.patch import TextEdit


@dataclass(frozen=True)
class Entry:
    """From the start of its key, if it has one, to the end of its value."""

    start: int
    end: int


@dataclass
class Layout:
    """`start` is the offset of the opening bracket or, in a block, of the first entry."""

    path: str
    text: str
    comment_mark: str
    start: int
    entries: list[Entry]

    def edit(self, start: int, end: int, text: str) -> TextEdit:
        return TextEdit(self.path, start, end, text)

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
            if not line.lstrip().startswith((self.comment_mark, "/*")) or len(line) - len(line.lstrip()) > indent:
                break
            top = above
        return top

    def move_lines(self, top: int, bottom: int, lines: str, before: Entry) -> list[TextEdit]:
        """Cut from `top` to the line end at `bottom`, and put `lines` above an entry. Blank lines go along."""
        cut = len(self.text[:top].rstrip())
        cut = self.line_end(cut)
        target = self.top(before)
        return [self.edit(target, target, lines + self.text[cut:top]), self.edit(cut, bottom, "")]
