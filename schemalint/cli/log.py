"""`schemalint log`."""

from typing import Annotated, Literal

import typer

from schemalint.cli import options as shared
from schemalint.cli.running import run


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="SCHEMA", help="Contract names, schema ids or paths.")
    ] = None,
    output_format: Annotated[
        Literal["text", "json", "markdown"], typer.Option("--format", help="The output format.")
    ] = "text",
    output: shared.Output = None,
    config: shared.ConfigFile = None,
    no_cache: shared.NoCache = False,
) -> None:
    """Print the recorded versions of a schema, and what changed in each."""
    from schemalint.diff.releases.history import LogResult, log
    from schemalint.project import open_project

    def job() -> LogResult:
        project, inside = open_project(names or (), config_file=config, use_cache=not no_cache)
        return log(project, inside if names else ())

    run(job, LogResult, output_format, output)
