"""Markdown for a pull request or a job summary. Each command has a module here with `lines(result)`."""

import importlib
from collections.abc import Iterator

from schemalint.report.markdown.escaping import code, text
from schemalint.result import Result


def render(result: Result) -> str:
    errors = [
        f"- {code(result.tree.display(error.path)) + ': ' if error.path else ''}{text(error.message)}"
        for error in result.errors
    ]
    closing = ["", "### Could not be done", "", *errors] if errors else []
    return "".join(f"{line}\n" for line in (*body(result), *closing))


def body(result: Result) -> Iterator[str]:
    yield from importlib.import_module(f"{__name__}.{result.command}").lines(result)
