"""Show on stderr how decoding is going: a bar on a terminal, and a line now and then in a log."""

import sys

from schemalint.report.terminal import printable

_BAR = 24
_LINES_IN_A_LOG = 4


def announce(message: str) -> None:
    print(f"{_erase()}{printable(message)}", file=sys.stderr, flush=True)


def show_progress(label: str, done: int, total: int) -> None:
    filled = _BAR * done // total
    line = f"[{'#' * filled:-<{_BAR}}] {done}/{total} {printable(label)[:40]}"
    if sys.stderr.isatty():
        print(_erase() + line, end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif _LINES_IN_A_LOG * done // total > _LINES_IN_A_LOG * (done - 1) // total:
        print(line, file=sys.stderr, flush=True)


def _erase() -> str:
    return "\r\x1b[K" if sys.stderr.isatty() else ""
