"""Keep names, descriptions and model outputs as text in Markdown, inside tables too."""

import re
from collections.abc import Iterable, Iterator, Sequence

from schemalint.report.terminal import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#$@]|:(?=//)|(?<=www)\.")
_OPEN_ROWS, _MOST_ROWS, _LONGEST_CELL = 8, 100, 1_500
_CODE_SPAN = re.compile(r"`([^`]+)`")


def code(value: str) -> str:
    value = printable(value)
    # A table splits its cells before it looks for code spans, so those cannot hold a bar or a tick safely.
    if "`" in value or "|" in value:
        return f"<code>{_literal(value)}</code>"
    return f"`{value}`" if value.strip() else ""


def _literal(value: str) -> str:
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};", value)


def text(message: str) -> str:
    """A message whose backticks mark code. Everything else in it stays literal."""
    pieces = _CODE_SPAN.split(printable(message))
    return "".join(code(piece) if index % 2 else _literal(piece) for index, piece in enumerate(pieces))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Cells must already be escaped."""
    for row in (header, ["---"] * len(header), *rows):
        yield f"| {' | '.join(row)} |"


def folded_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The first rows, then more behind a fold: a summary must fit a screen, and GitHub drops one over 1 MiB."""
    rows = [[cell if len(cell) <= _LONGEST_CELL else "too long to show" for cell in row] for row in rows]
    yield from table(header, rows[:_OPEN_ROWS])
    if folded := rows[_OPEN_ROWS:_MOST_ROWS]:
        cut = f", the first {len(folded):,} shown" if len(rows) > _MOST_ROWS else ""
        yield from ("", f"<details><summary>{len(rows) - _OPEN_ROWS:,} more{cut}</summary>", "")
        yield from (*table(header, folded), "", "</details>")
