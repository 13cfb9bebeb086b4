"""A file's text as an editor holds it, and places in it as the editor counts them."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from lsprotocol import types
from pygls.workspace import PositionCodec

from schemalint.errors import Failure, SchemalintError
from schemalint.schema import Location
from schemalint.tree.base import PYTHON_SUFFIXES, SCRIPT_SUFFIXES, YAML_SUFFIXES, check_size

_MARK = "\ufeff"
_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass
class Buffer:
    path: str
    raw: str
    codec: PositionCodec
    # The last text that parsed, if there was one before this.
    earlier: str | None = None

    @cached_property
    def lines(self) -> list[str]:
        # Not `splitlines`, which also breaks at characters that no editor does.
        return _LINE_END.split(self.raw.removeprefix(_MARK))

    @cached_property
    def text(self) -> str:
        """As a tree gives it."""
        return "\n".join(self.lines)

    @cached_property
    def fault(self) -> Failure | None:
        try:
            check_size(self.path, len(self.text))
            return _syntax_error(self.text, self.path)
        except SchemalintError as error:
            return error.failure

    @property
    def is_half_typed(self) -> bool:
        return self.earlier is not None and self.fault is not None

    @property
    def analysed(self) -> str:
        """The text that findings are about."""
        return self.earlier if self.earlier is not None and self.fault else self.text

    def edited(self, raw: str) -> "Buffer":
        return Buffer(self.path, raw, self.codec, self.earlier if self.fault else self.text)

    @cached_property
    def _moved_lines(self) -> list[int]:
        """Where each analysed line is now. One that was changed stays with what took its place."""
        changes = SequenceMatcher(None, self.analysed.split("\n"), self.lines).get_opcodes()
        return [
            min(start + step, max(start, end - 1))
            for _, old_start, old_end, start, end in changes
            for step in range(old_end - old_start)
        ]

    def range_of(self, location: Location) -> types.Range:
        line, column = max(location.line - 1, 0), location.column - 1
        if self.is_half_typed and line < len(self._moved_lines):
            line = self._moved_lines[line]
        return types.Range(self._position(line, column), self._position(line, column + location.length))

    def range_of_line(self, line: int) -> types.Range:
        """Of a line of the present text, counted from 1."""
        index = max(line - 1, 0)
        return types.Range(self._position(index, 0), self._position(index, len(self.text)))

    def _position(self, line: int, column: int) -> types.Position:
        line = min(line, len(self.lines) - 1)
        mark = _MARK if line == 0 and self.raw.startswith(_MARK) else ""
        return types.Position(line, self.codec.client_num_units(mark + self.lines[line][:column]))

    def edit_to(self, text: str) -> types.TextEdit:
        """One edit that leaves alone what both texts start and end with, and keeps the buffer's line ends."""
        start = _shared_start(self.text, text)
        kept = _shared_start(self.text[start:][::-1], text[start:][::-1])
        line_end = found[0] if (found := _LINE_END.search(self.raw)) else "\n"
        span = types.Range(self._position_at(start), self._position_at(len(self.text) - kept))
        return types.TextEdit(span, text[start : len(text) - kept].replace("\n", line_end))

    def _position_at(self, offset: int) -> types.Position:
        return self._position(self.text.count("\n", 0, offset), offset - self.text.rfind("\n", 0, offset) - 1)


def _shared_start(one: str, other: str) -> int:
    differences = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _syntax_error(text: str, path: str) -> Failure | None:
    """Some parsers raise it. Each is loaded only for a file in its language."""
    if path.lower().endswith(SCRIPT_SUFFIXES):
        from schemalint.languages.typescript.damage import syntax_error
        from schemalint.languages.typescript.syntax import Script

        return syntax_error(Script(path, text))
    if path.lower().endswith(PYTHON_SUFFIXES):
        from schemalint.languages.python.syntax import parse

        parse(text, path)
    elif path.lower().endswith(YAML_SUFFIXES):
        from schemalint.languages.documents.yaml_text import read_yaml

        read_yaml(text, path)
    else:
        from schemalint.languages.documents.json_text import read_json

        read_json(text, path)
    return None
