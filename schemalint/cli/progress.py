"""Show on stderr how decoding is going: a bar on a terminal, and a line now and then in a log."""

import sys
from time import monotonic

from schemalint.report.terminal import printable

_BAR = 24
_SECONDS_BETWEEN_LINES = 30


def announce(message: str) -> None:
    print(f"{_erase()}{printable(message)}", file=sys.stderr, flush=True)


class ProgressDisplay:
    """The bar is erased when it is full, and a short run writes nothing to a log, so the report stands alone."""

    def __init__(self) -> None:
        self._last_line = monotonic()

    def __call__(self, label: str, done: int, total: int) -> None:
        line = f"[{'#' * (_BAR * done // total):-<{_BAR}}] {done}/{total} {printable(label)[:40]}"
        if sys.stderr.isatty():
            print(_erase() + line * (done < total), end="", file=sys.stderr, flush=True)
        elif (now := monotonic()) - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = now
            print(line, file=sys.stderr, flush=True)


def _erase() -> str:
    return "\r\x1b[K" if sys.stderr.isatty() else ""
