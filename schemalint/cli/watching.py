"""`check --watch`: report again whenever a file of the project changes."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import click
from watchfiles import Change, watch

from schemalint.cli import collect_for_a_long_run
from schemalint.cli.running import attempt, emit, fail
from schemalint.errors import SchemalintError
from schemalint.lint.finding import CheckResult
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.report import render
from schemalint.report.terminal import Terminal
from schemalint.result import Result
from schemalint.tree import FolderTree

# Changes are gathered until none has come for the first of these, and a quiet watcher wakes after the second.
_STEP_MS, _WAKE_MS = 50, 100


def keep_checking(
    opening: Callable[[], tuple[Project, Request]],
    job: Callable[[Project, Request], Result],
    output_format: str,
    verbose: bool,
) -> NoReturn:
    """Ends on Ctrl-C, with the last report's exit code. A broken config is reported, and then waited for too."""
    watcher = _Watcher(opening, job, output_format, verbose)
    collect_for_a_long_run()
    try:
        with suppress(KeyboardInterrupt):
            attempt(watcher.run)
    except SchemalintError as error:
        fail(error)
    raise click.exceptions.Exit(watcher.exit_code)


class _Watcher:
    def __init__(
        self,
        opening: Callable[[], tuple[Project, Request]],
        job: Callable[[Project, Request], Result],
        output_format: str,
        verbose: bool,
    ) -> None:
        self._opening = opening
        self._job = job
        self._format = output_format
        self._verbose = verbose
        self._project: Project | None = None
        self._shown: str | None = None
        self.exit_code = 2

    def run(self) -> None:
        folders = self._folders()
        while True:
            # Watching each folder alone keeps `node_modules` and its like from using up the system's watches.
            changes = watch(
                *folders,
                recursive=False,
                watch_filter=_may_matter,
                step=_STEP_MS,
                rust_timeout=_WAKE_MS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            # The first check starts once the watches are set, so that no edit falls between the two.
            with suppress(FileNotFoundError):
                for turn, changed in enumerate(changes):
                    if changed or not turn:
                        self._report()
                        if self._folders() != folders:
                            break
            folders = self._folders()

    def _folders(self) -> list[Path]:
        project = self._project
        if project is None:
            with suppress(SchemalintError):
                project = self._opening()[0]
        tree = project.tree if project else FolderTree(Path.cwd())
        assert isinstance(tree, FolderTree)
        folders = {tree.root, *tree.reread().folders()}
        if project and project.config_path:
            folders.add((tree.root / project.config_path).parent)
        if not (present := sorted(filter(Path.is_dir, folders))):
            raise SchemalintError("the project's folder is gone")
        return present

    def _report(self) -> None:
        try:
            result = attempt(self._check)
        except SchemalintError as error:
            result = CheckResult(tree=FolderTree(Path.cwd()), errors=(error.failure,))
        self.exit_code = result.exit_code
        report = render(result, self._format, Terminal.detect(self._verbose))
        # The report may itself be going to a file in the project.
        if report != self._shown:
            self._shown = report
            if sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
                emit("\x1b[H\x1b[2J")
            emit(report)
            print("Watching for changes; Ctrl-C stops.", file=sys.stderr, flush=True)

    def _check(self) -> Result:
        project, request = self._opening()
        if self._project and self._project.has_settings_of(project):
            self._project.refresh(project.tree)
        else:
            self._project = project
        return self._job(self._project, request)


def _may_matter(_: Change, path: str) -> bool:
    return not path.endswith((".swp", ".swx", ".pyc", ".log", "~"))
