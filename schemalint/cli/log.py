"""`schemalint log`."""

from pathlib import Path

import click

from schemalint.cli import options as shared
from schemalint.cli.running import run


@click.command()
@click.argument("names", nargs=-1, metavar="[SCHEMA]...", help="Contract names, schema ids or paths.")
@shared.formats("text", "json", "markdown")
@shared.output
@shared.config
@shared.no_cache
def command(
    names: tuple[str, ...], output_format: str, output: Path | None, config: Path | None, no_cache: bool
) -> None:
    """Print the recorded versions of a schema, and what changed in each."""
    from schemalint.diff.releases.history import LogResult, log
    from schemalint.project import open_project

    def job() -> LogResult:
        project, inside = open_project(names, config_file=config, use_cache=not no_cache)
        return log(project, inside if names else ())

    run(job, LogResult, output_format, output)
