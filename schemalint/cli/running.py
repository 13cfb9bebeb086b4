"""Run a command's job, print its result and exit with its code."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import typer

from schemalint.errors import SchemalintError
from schemalint.report import render
from schemalint.report.terminal import Terminal, printable
from schemalint.result import Result
from schemalint.tree import FolderTree


def run(
    job: Callable[[], Result],
    kind: type[Result],
    output_format: str,
    output: Path | None = None,
    verbose: bool = False,
    also: Sequence[tuple[str, Path]] = (),
) -> NoReturn:
    """If the job cannot be done, a machine format still gets a whole document: an empty `kind` with the error."""
    try:
        result = job()
    except SchemalintError as error:
        if output_format == "text" and not also:
            fail(error)
        result = kind(tree=FolderTree(Path.cwd()), errors=(error.failure,))
    if output is None:
        sys.stdout.write(render(result, output_format, Terminal.detect(verbose)))
    for file_format, file in (*also, *([(output_format, output)] if output else ())):
        try:
            file.write_text(render(result, file_format, Terminal(verbose=verbose)), "utf-8")
        except OSError as error:
            fail(SchemalintError(f"cannot write the report: {error.strerror}", str(file)))
    raise typer.Exit(result.exit_code)


def fail(error: SchemalintError) -> NoReturn:
    print(f"error: {printable(str(error))}", file=sys.stderr)
    raise typer.Exit(2)
