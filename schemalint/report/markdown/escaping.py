"""Keep names, descriptions and model outputs as text in Markdown, inside tables too."""

import re
from collections.abc import Iterable, Iterator, Sequence

from schemalint.report.terminal import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#$@]|:(?=//)|(?<=www)\.")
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
