"""`schemalint baseline`."""

from pathlib import Path

import click

from schemalint.cli import options as shared
from schemalint.cli.requests import open_request
from schemalint.cli.running import run


@click.command()
@shared.paths
@click.option("--prune", is_flag=True, help="Drop the entries that are fixed, and add none.")
@shared.targets
@shared.via
@shared.everything
@shared.rule_folders
@shared.text_or_json
@shared.config
@shared.no_cache
def command(
    paths: tuple[str, ...],
    prune: bool,
    targets: tuple[str, ...],
    via: str | None,
    everything: bool,
    output_format: str,
    config: Path | None,
    no_cache: bool,
) -> None:
    """Accept today's findings, so that `check` reports only new ones."""
    from schemalint.lint.baselining import BaselineResult, update_baseline
    from schemalint.lint.engine import audit
    from schemalint.lint.options import CheckOptions

    def job() -> BaselineResult:
        project, request = open_request(paths, config, no_cache, everything=everything, compares=False, forks=True)
        options = CheckOptions(shared.split_commas(targets), via, use_baseline=False)
        return update_baseline(project, request, options, audit(project, request, options), prune=prune)

    run(job, BaselineResult, output_format)
