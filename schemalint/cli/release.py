"""`schemalint release`."""

from typing import Annotated, Literal

import typer

from schemalint.cli import options as shared
from schemalint.cli.requests import imports_from, open_request
from schemalint.cli.running import run


def command(
    paths: shared.Paths = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Why the change was made; `log` shows it.")] = None,
    bump: Annotated[Literal["major", "minor", "patch"] | None, typer.Option(help="Bump by at least this much.")] = None,
    initial: Annotated[
        bool, typer.Option("--initial", help="Also record the unchanged schemas that have no contract yet.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be recorded, and write nothing.")] = False,
    against: shared.Against = None,
    semantics: shared.SemanticsOption = None,
    everything: shared.Everything = False,
    imports: shared.Imports = None,
    python: shared.Interpreter = None,
    import_timeout: shared.ImportTimeout = shared.IMPORT_SECONDS,
    output_format: shared.TextOrJson = shared.PlainFormat.TEXT,
    config: shared.ConfigFile = None,
    no_cache: shared.NoCache = False,
) -> None:
    """Accept the changes to schemas, by recording each as a new version of its contract."""
    from schemalint.diff.releases.release import ReleaseOptions, ReleaseResult, release

    def job() -> ReleaseResult:
        to_import = imports_from(imports, python, import_timeout)
        project, request = open_request(paths, config, no_cache, everything=everything, imports=to_import)
        return release(project, request, ReleaseOptions(against, semantics, note, bump or "none", initial, dry_run))

    run(job, ReleaseResult, output_format)
