"""`schemalint init`."""

import click

from schemalint.cli import options as shared
from schemalint.cli.running import run


@click.command()
@shared.targets
@shared.rule_folders
@shared.text_or_json
@shared.no_cache
def command(targets: tuple[str, ...], output_format: str, no_cache: bool) -> None:
    """Write a config, record today's findings as the baseline, and print the hook and CI snippets."""
    from schemalint.adoption.setup import InitResult, initialise
    from schemalint.project import open_project

    def job() -> InitResult:
        project, _ = open_project(use_cache=not no_cache)
        project.allow_forking()
        return initialise(project, shared.split_commas(targets))

    run(job, InitResult, output_format)
