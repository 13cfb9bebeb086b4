"""Set cells out in columns."""

from collections.abc import Iterator, Sequence

from schemalint.report.terminal import Style, Terminal, printable

Cell = str | tuple[str, Style | None]

_GAP = 2


def grid(rows: Sequence[Sequence[Cell]], terminal: Terminal, indent: int = 0) -> Iterator[str]:
    """The first row is the header. Columns that do not fit go on in another block, beside the first column again."""
    styled = [[cell if isinstance(cell, tuple) else (cell, None) for cell in row] for row in rows]
    styled[0] = [(text, "dim") for text, _ in styled[0]]
    widths = [max(len(printable(row[i][0])) for row in styled if i < len(row)) for i in range(len(rows[0]))]
    for number, columns in enumerate(_blocks(widths, terminal.width and terminal.width - indent)):
        if number:
            yield ""
        for row in styled:
            cells = [(*row[i], widths[i] + _GAP) for i in columns if i < len(row)]
            if len(row) == 1 or any(text for text, _, _ in cells[1:]):
                padded = (
                    terminal.paint(text, style) + " " * (width - len(printable(text))) for text, style, width in cells
                )
                yield (" " * indent + "".join(padded)).rstrip()


def _blocks(widths: Sequence[int], room: int) -> list[list[int]]:
    blocks = [[0]]
    for column in range(1, len(widths)):
        if room and len(blocks[-1]) > 1 and sum(widths[i] + _GAP for i in blocks[-1]) + widths[column] > room:
            blocks.append([0])
        blocks[-1].append(column)
    return blocks
