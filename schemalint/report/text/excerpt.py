"""Source excerpts with underlined, labelled spans, in the manner of rustc."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from unicodedata import combining, east_asian_width

from schemalint.errors import SchemalintError
from schemalint.report.terminal import Style, Terminal, printable
from schemalint.schema import Location
from schemalint.tree import Tree

_WIDEST = 140


def place(tree: Tree, location: Location) -> str:
    return f"{tree.place(location.path, location.line)}:{location.column}"


def excerpt(
    tree: Tree,
    location: Location,
    terminal: Terminal,
    style: Style,
    related: Sequence[tuple[Location, str]] = (),
    notes: Sequence[tuple[str, str]] = (),
) -> Iterator[str]:
    """The `-->` line, the source with `location` and each related span marked, then notes such as ("help", text)."""
    near = [(spot, label) for spot, label in related if _sheet(tree, spot) == _sheet(tree, location)]
    marks, above = sorted([(location, ""), *near]), _sheet(tree, location)[1]
    gutter = len(str(marks[-1][0].line - above))
    bar = terminal.paint(" " * gutter + " |", "frame")
    yield terminal.paint(" " * gutter + "--> ", "frame") + printable(place(tree, location))
    source = _lines(tree, location.path)
    previous = 0
    for spot, label in marks:
        if not 0 < spot.line <= len(source):
            continue
        if not previous:
            yield bar
        elif spot.line > previous + 1:
            yield terminal.paint("...", "frame")
        previous = spot.line
        text, indent, length = _window(source[spot.line - 1], spot, (terminal.width or _WIDEST) - gutter - 3)
        yield f"{terminal.paint(f'{spot.line - above:>{gutter}} |', 'frame')} {text}"
        underline = terminal.paint(f"{'-' * length} {label}", "frame") if label else terminal.paint("^" * length, style)
        yield f"{bar} {' ' * indent}{underline}"
    elsewhere = [("note", f"{label}: {place(tree, spot)}") for spot, label in related if (spot, label) not in near]
    for label, text in (*elsewhere, *notes):
        yield terminal.wrap(text, f"= {label}: ", "bold", gutter + 1)


def _sheet(tree: Tree, spot: Location) -> tuple[str, int]:
    """The file or the cell in which lines are numbered: its path, and how many lines come before it."""
    cell = tree.cell_line(spot.path, spot.line)
    return spot.path, spot.line - cell.line if cell else 0


@lru_cache(maxsize=16)
def _lines(tree: Tree, path: str) -> list[str]:
    try:
        return tree.read_text(path).split("\n")
    except SchemalintError:
        return []


def _window(line: str, spot: Location, room: int) -> tuple[str, int, int]:
    """The part of a line that fits, with the cell at which the span starts and its width in cells."""
    room = max(room, 20)
    start = spot.column - 1
    first = 0 if start + spot.length <= room else max(0, start - room // 3)
    cut = line[first : first + room].rstrip()
    if first:
        cut = "…" + cut[1:]
    if len(line.rstrip()) > first + room:
        cut = cut[:-1] + "…"
    before, span = cut[: start - first], cut[start - first : start - first + spot.length]
    return _shown(cut), _cells(_shown(before)), max(1, _cells(_shown(span)))


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1 for letter in text)
