"""CSV and TSV as spreadsheets save them: any usual separator, and perhaps a title above the header."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from schemalint.errors import SchemalintError
from schemalint.limits import MAX_FILE_BYTES
from schemalint.schema.pointer import Json
from schemalint.wording import count

TABLE_SUFFIXES = (".csv", ".tsv", ".tab")

_SEPARATORS = ",\t;|"
# In a table of one column, no character of the text separates anything.
_NO_SEPARATOR = "\x1f"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
# As copied from a chat or a page of Markdown.
_FENCED = re.compile(r"```\w*(\n.*\n)```", re.DOTALL)
_HEADER_WITHIN = 30

Row = tuple[int, list[Json]]


@dataclass(frozen=True)
class Table:
    """Each row has its line, and as many cells as the header. With no `separator`, cells are JSON values."""

    path: str
    header: list[str]
    header_line: int
    rows: list[Row]
    separator: str | None = None
    # How many rows stood above the header.
    title_rows: int = 0


def read_table(text: str, path: str, is_known: Callable[[str], bool]) -> Table:
    """The header is the early row that has the most known names, under the separator that gives it the most."""
    if fenced := _FENCED.fullmatch(text.rstrip()):
        text = fenced[1]
    separators = _SEPARATORS
    if declared := _DECLARATION.match(text):
        separators, text = declared[1], text[declared.end() - 1 :]
    with _long_cells():
        found = [
            (sum(map(is_known, cells)), -line, len(cells), separator)
            for separator in separators
            for line, cells in _first_rows(text, separator)
        ]
        if not found:
            raise SchemalintError("the file is empty", path)
        _, before, width, separator = max(found, key=lambda one: one[:3])
        rows = _all_rows(text, separator if width > 1 else _NO_SEPARATOR, path)
    above = sum(line < -before for line, _ in rows)
    if above == len(rows):
        raise SchemalintError("the file has no header", path)
    (line, header), *body = rows[above:]
    # Joining exports repeats their header.
    fitted = [_fitted(row, header, path) for row in body if row[1] != header]
    return Table(path, header, line, fitted, separator, above)


@contextmanager
def _long_cells() -> Iterator[None]:
    """A cell may hold a whole document. The limit belongs to the process, so it is put back."""
    before = csv.field_size_limit(MAX_FILE_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _first_rows(text: str, separator: str) -> Iterator[Row]:
    with suppress(SchemalintError):
        yield from islice(_rows(text, separator, "", strict=False), _HEADER_WITHIN)


def _all_rows(text: str, separator: str, path: str) -> list[Row]:
    try:
        return list(_rows(text, separator, path))
    except SchemalintError:
        if separator != "\t" and not (separator == _NO_SEPARATOR and path.lower().endswith(".tsv")):
            raise
    # Spreadsheets quote in TSV as in CSV, but in the registered format a quotation mark is only text.
    return list(_rows(text, separator, path, quoted=False))


def _rows(text: str, separator: str, path: str, strict: bool = True, quoted: bool = True) -> Iterator[Row]:
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(io.StringIO(text), delimiter=separator, quoting=quoting, strict=strict, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if any(trimmed := [cell.lstrip("\ufeff").strip() for cell in cells]):
                yield line, trimmed
            line = reader.line_num + 1
    except csv.Error:
        cure = "put such a cell in quotation marks, and double each one inside it"
        raise SchemalintError(f"a quotation mark in this row does not end with its cell; {cure}", path, line) from None


def _fitted(row: Row, header: list[str], path: str) -> Row:
    line, cells = row
    named = max(index for index, name in enumerate(header, 1) if name)
    if any(cells[len(header) :]) or (len(cells) > len(header) and any(cells[named:])):
        cure = "put a cell that holds the separator in quotation marks"
    elif len(cells) < named:
        cure = "delete it if it is a remark, or else give it its empty cells"
    else:
        return line, [*cells, *[""] * len(header)][: len(header)]
    raise SchemalintError(f"this row has {count(len(cells), 'cell')}, and the header {named}; {cure}", path, line)


def table_of_objects(lines: list[tuple[int, dict[str, Json]]], path: str) -> Table:
    """JSON Lines that were exported from a table."""
    header = list(dict.fromkeys(key for _, value in lines for key in value))
    return Table(path, header, lines[0][0], [(line, [value.get(key, "") for key in header]) for line, value in lines])
