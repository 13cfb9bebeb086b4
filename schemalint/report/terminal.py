"""The terminal that text reports are written for: its width, its colours, and text that cannot control it."""

import os
import re
import shutil
import sys
import textwrap
from dataclasses import dataclass
from typing import Literal

Style = Literal["bold", "dim", "error", "warning", "note", "good", "frame"]

_CODES = {"bold": "1", "dim": "2", "error": "1;31", "warning": "1;33", "note": "1;36", "good": "1;32", "frame": "1;34"}
# Control characters, lone surrogates, line separators and the marks that reorder text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: str) -> str:
    """One line of text that only shows. Every name, description and model output passes through here."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


@dataclass(frozen=True)
class Terminal:
    """A width of 0 is a pipe or a file, where lines are not wrapped."""

    width: int = 0
    color: bool = False
    verbose: bool = False

    @staticmethod
    def detect(verbose: bool = False) -> "Terminal":
        interactive = sys.stdout.isatty()
        wanted = bool(os.environ.get("FORCE_COLOR")) or (interactive and os.environ.get("TERM") != "dumb")
        width = shutil.get_terminal_size().columns if interactive or os.environ.get("COLUMNS") else 0
        return Terminal(width, wanted and not os.environ.get("NO_COLOR"), verbose)

    def paint(self, text: str, style: Style | None = None) -> str:
        text = printable(text)
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self.color and style and text else text

    def wrap(self, text: str, label: str = "", style: Style | None = None, indent: int = 0) -> str:
        """`label` in a style and then `text`, folded to the width, with later lines indented."""
        first, label = " " * indent, printable(label)
        whole = first + label + printable(text)
        if self.width and len(whole) > self.width:
            whole = textwrap.fill(
                whole, self.width, subsequent_indent=first + "  ", break_long_words=False, break_on_hyphens=False
            )
        return whole.replace(label.rstrip(), self.paint(label.rstrip(), style), 1) if self.color else whole
