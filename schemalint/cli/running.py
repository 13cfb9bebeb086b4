"""Run a command's job, print its result and exit with its code."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import typer

from schemalint.errors import SchemalintError
from schemalint.report import render
from schemalint.report.terminal import Terminal, printable
from schemalint.result import Result
from schemalint.tree import FolderTree
from schemalint.tree.writing import write_text


def run(
    job: Callable[[], Result], kind: type[Result], output_format: str, output: Path | None = None, verbose: bool = False
) -> NoReturn:
    """If the job cannot be done, a machine format still gets a whole document: an empty `kind` with the error."""
    here = FolderTree(Path.cwd())
    try:
        result = job()
    except SchemalintError as error:
        if output_format == "text":
            fail(error)
        result = kind(tree=here, errors=(error.failure,))
    if output is None:
        sys.stdout.write(render(result, output_format, Terminal.detect(verbose)))
    else:
        try:
            write_text(here, str(output), render(result, output_format))
        except SchemalintError as error:
            fail(error)
    raise typer.Exit(result.exit_code)


def fail(error: SchemalintError) -> NoReturn:
    print(f"error: {printable(str(error))}", file=sys.stderr)
    raise typer.Exit(2)
