"""A Jupyter notebook as one Python file: its code cells in order, each under a comment that gives its number."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from schemalint.errors import SchemalintError

NOTEBOOK_SUFFIX = ".ipynb"
CELL_HEADING = re.compile(r"^#ipython-cell (\d+)\n", re.MULTILINE)

# What is not Python is kept behind a comment, so that an edited cell can be put back whole.
_HIDDEN = "#ipython: "
_HIDING = re.compile(rf"^([ \t]*)(?:pass  )?{_HIDDEN}", re.MULTILINE)
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!(?:capture|debug|prun|time|timeit|python3?)\b)")
_MAGIC = re.compile(
    r"([ \t]*)((?:[%!?]|[\w, ]+= ?[%!]|[\w.*]+\?\??[ \t]*$|(?:pip|conda|cd|ls) +[\w./~-])(?:.*\\\n)*.*)", re.MULTILINE
)
_TOKEN = re.compile(
    r'''"""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\'|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+\''''
    r"|#[^\n]*|\\\n|[][(){}\n]",
    re.DOTALL,
)
_BETWEEN_VALUES = re.compile(r"[\s,:]*")


class CellLine(NamedTuple):
    """Cells of every kind are counted, from 1. `saved` is the line of the notebook's JSON."""

    cell: int
    line: int
    saved: int


def is_notebook(path: str) -> bool:
    return path.lower().endswith(NOTEBOOK_SUFFIX)


def code_of(saved: str, path: str) -> str:
    return "".join(f"#ipython-cell {number}\n{_as_python(code)}\n\n" for number, code in _cells(saved, path).items())


def with_code(saved: str, code: str, path: str) -> str:
    """The notebook with the cells that differ replaced. Everything else stays as it was saved."""
    before, (_, *parts) = _cells(saved, path), CELL_HEADING.split(code)
    after = {int(number): text.removesuffix("\n\n") for number, text in zip(parts[::2], parts[1::2], strict=True)}
    if after.keys() != before.keys():
        raise SchemalintError("the edit does not keep to the notebook's cells", path)
    for number, (start, end) in reversed(_sources(saved).items()):
        if number in after and after[number] != _as_python(before[number]):
            saved = saved[:start] + _written_like(saved[start:end], _HIDING.sub(r"\1", after[number])) + saved[end:]
    return saved


def cell_line(saved: str, code: str, line: int) -> CellLine | None:
    """Where a line of the code stands."""
    heading = max(CELL_HEADING.finditer("\n".join(code.split("\n")[:line]) + "\n"), key=re.Match.end, default=None)
    if heading is None:
        return None
    cell, own = int(heading[1]), max(1, line - code.count("\n", 0, heading.end()))
    at, passed = _sources(saved)[cell][0], 1
    for _, start, end in _members(saved, at) if saved[at] == "[" else ():
        at = start if passed <= own else at
        passed += json.loads(saved[start:end]).count("\n")
    return CellLine(cell, own, saved.count("\n", 0, at) + 1)


def _cells(saved: str, path: str) -> dict[int, str]:
    try:
        notebook = json.loads(saved) if saved.strip() else {"cells": []}
        about = notebook.get("metadata", {})
        language = about.get("kernelspec", {}).get("language") or about.get("language_info", {}).get("name") or "python"
        cells = enumerate(notebook["cells"] if language.lower().startswith("python") else (), 1)
        sources = {number: "".join(cell.get("source", "")) for number, cell in cells if cell["cell_type"] == "code"}
    except json.JSONDecodeError as error:
        raise SchemalintError(f"the notebook is not valid JSON: {error.msg} on line {error.lineno}", path) from None
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise SchemalintError("this is not a notebook in Jupyter's format 4; save it again", path) from None
    return {number: re.sub(r"\r\n?", "\n", source) for number, source in sources.items()}


def _as_python(cell: str) -> str:
    if _OTHER_LANGUAGE.match(cell):
        return _HIDDEN + cell.replace("\n", f"\n{_HIDDEN}")
    pieces, start = [], 0
    while start < len(cell):
        if magic := _MAGIC.match(cell, start):
            end = magic.end()
            pieces.append(f"{magic[1]}pass  {_HIDDEN}" + magic[2].replace("\n", f"\n{_HIDDEN}"))
        else:
            end = _end_of_statement(cell, start)
            pieces.append(cell[start:end])
        start = end
    return "".join(pieces)


def _end_of_statement(cell: str, start: int) -> int:
    """Inside a string or brackets, a line that starts with `%` or `!` is no magic."""
    depth = 0
    for token in _TOKEN.finditer(cell, start):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if token[0] == "\n" and depth <= 0:
            return token.end()
    return len(cell)


@lru_cache(maxsize=8)
def _sources(saved: str) -> dict[int, tuple[int, int]]:
    """Where the source of each cell starts and ends."""
    cells = [start for key, start, _ in _members(saved, saved.index("{")) if key == "cells"][-1]
    return {
        number: (start, end)
        for number, (_, cell, _) in enumerate(_members(saved, cells), 1)
        for key, start, end in _members(saved, cell)
        if key == "source"
    }


def _members(saved: str, opening: int) -> Iterator[tuple[Any, int, int]]:
    """The key, start and end of each value in an object or an array."""
    decode, end = json.JSONDecoder().raw_decode, opening + 1
    while saved[start := _next_value(saved, end)] not in "]}":
        key = None
        if saved[opening] == "{":
            key, end = decode(saved, start)
            start = _next_value(saved, end)
        end = decode(saved, start)[1]
        yield key, start, end


def _next_value(saved: str, at: int) -> int:
    between = _BETWEEN_VALUES.match(saved, at)
    return between.end() if between else at


def _written_like(old: str, source: str) -> str:
    if "\\r\\n" in old and "\r\n" in "".join(json.loads(old)):
        source = source.replace("\n", "\r\n")
    is_ascii = old.isascii() and re.search(r"(?<!\\)\\u(?!00[01])", old) is not None
    if not old.startswith("["):
        return json.dumps(source, ensure_ascii=is_ascii)
    lead, trail = old[1 : _next_value(old, 1)], old[len(old[:-1].rstrip()) : -1]
    lines = (json.dumps(line, ensure_ascii=is_ascii) for line in re.findall(r".*\n|.+", source))
    return f"[{lead}{(',' + (lead or ' ')).join(lines)}{trail}]"
