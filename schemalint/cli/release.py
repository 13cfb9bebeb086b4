"""`schemalint release`."""

from pathlib import Path
from typing import Literal

import click

from schemalint.cli import options as shared
from schemalint.cli.requests import imports_from, open_request
from schemalint.cli.running import run
from schemalint.schema.model import Semantics


@click.command()
@shared.paths
@click.option("--note", metavar="TEXT", help="Why the change was made; `log` shows it.")
@click.option("--bump", type=click.Choice(["major", "minor", "patch"]), help="Bump by at least this much.")
@click.option("--initial", is_flag=True, help="Also record the unchanged schemas that have no contract yet.")
@click.option("--dry-run", is_flag=True, help="Say what would be recorded, and write nothing.")
@shared.against
@shared.semantics
@shared.everything
@shared.imports
@shared.text_or_json
@shared.config
@shared.no_cache
def command(
    paths: tuple[str, ...],
    note: str | None,
    bump: Literal["major", "minor", "patch"] | None,
    initial: bool,
    dry_run: bool,
    against: str | None,
    semantics: Semantics | None,
    everything: bool,
    imports: tuple[str, ...],
    python: str | None,
    import_timeout: float,
    output_format: str,
    config: Path | None,
    no_cache: bool,
) -> None:
    """Accept the changes to schemas, by recording each as a new version of its contract."""
    from schemalint.diff.releases.release import ReleaseOptions, ReleaseResult, release

    def job() -> ReleaseResult:
        to_import = imports_from(imports, python, import_timeout)
        project, request = open_request(paths, config, no_cache, everything=everything, imports=to_import)
        return release(project, request, ReleaseOptions(against, semantics, note, bump or "none", initial, dry_run))

    run(job, ReleaseResult, output_format)
