"""Run a command's job, print its result and exit with its code."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, TypeVar

import click

from schemalint.cli.destinations import guarding, write_report
from schemalint.errors import SchemalintError
from schemalint.report import render
from schemalint.report.terminal import Terminal, printable
from schemalint.result import Result
from schemalint.tree import FolderTree

_Result = TypeVar("_Result")


@dataclass(frozen=True, kw_only=True)
class Printed(Result):
    """A result that has been rendered for standard output already."""

    report: str
    code: int

    @property
    def exit_code(self) -> int:
        return self.code


def run(
    job: Callable[[], Result],
    kind: Callable[..., Result],
    output_format: str,
    output: Path | None = None,
    verbose: bool = False,
    also: Sequence[tuple[str, Path]] = (),
) -> NoReturn:
    """If the job cannot be done, a machine format still gets a whole document: an empty `kind` with the error."""
    reports = [*also, *([(output_format, output)] if output else ())]
    try:
        raise click.exceptions.Exit(
            attempt(lambda: _deliver(job, kind, None if output else output_format, reports, verbose))
        )
    except SchemalintError as error:
        fail(error)


def _deliver(
    job: Callable[[], Result],
    kind: Callable[..., Result],
    printed: str | None,
    reports: list[tuple[str, Path]],
    verbose: bool,
) -> int:
    with guarding([file for _, file in reports]):
        try:
            result = attempt(job)
        except SchemalintError as error:
            if {printed or "text", *(name for name, _ in reports)} == {"text"}:
                raise
            result = kind(tree=FolderTree(Path.cwd()), errors=(error.failure,))
    if printed:
        emit(result.report if isinstance(result, Printed) else render(result, printed, Terminal.detect(verbose)))
    for name, file in reports:
        write_report(file, render(result, name, Terminal(verbose=verbose)))
    return result.exit_code


def attempt(job: Callable[[], _Result]) -> _Result:
    """What the system refuses is no bug of ours, wherever it strikes."""
    try:
        return job()
    except MemoryError:
        raise SchemalintError("out of memory; name fewer files at a time, or `exclude` the largest") from None
    except OSError as error:
        raise SchemalintError(error.strerror or str(error), str(error.filename or "")) from None


def emit(report: str) -> None:
    try:
        sys.stdout.write(report)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes again as it exits, and would fail again with an exit code of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader that has seen enough, such as `head`, changes nothing about the result.
        if not isinstance(error, BrokenPipeError):
            fail(SchemalintError(f"cannot write the report: {error.strerror}"))


def fail(error: SchemalintError) -> NoReturn:
    print(f"error: {printable(str(error))}", file=sys.stderr)
    raise click.exceptions.Exit(2)
