"""Reports for people. Each command has a module here with `lines(result, terminal)`."""

import importlib
from collections.abc import Iterator

from schemalint.report.terminal import Terminal
from schemalint.result import Result


def render(result: Result, terminal: Terminal) -> str:
    return "".join(f"{line}\n" for line in (*_error_lines(result, terminal), *body(result, terminal)))


def body(result: Result, terminal: Terminal) -> Iterator[str]:
    yield from importlib.import_module(f"{__name__}.{result.command}").lines(result, terminal)


def _error_lines(result: Result, terminal: Terminal) -> Iterator[str]:
    for error in result.errors:
        place = result.tree.place(error.path, error.line)
        yield terminal.wrap(f"{place}: {error.message}" if place else error.message, "error: ", "error")
