"""`schemalint list`."""

from pathlib import Path

import click

from schemalint.cli import options as shared
from schemalint.cli.requests import imports_from, open_request
from schemalint.cli.running import run


@click.command()
@shared.paths
@shared.everything
@shared.imports
@shared.text_or_json
@shared.config
@shared.no_cache
def command(
    paths: tuple[str, ...],
    everything: bool,
    imports: tuple[str, ...],
    python: str | None,
    import_timeout: float,
    output_format: str,
    config: Path | None,
    no_cache: bool,
) -> None:
    """List the model calls, with their routes and prompts, and the schemas that they send."""
    from schemalint.project.listing import ListResult, list_calls

    to_import = imports_from(imports, python, import_timeout)
    run(
        lambda: list_calls(
            *open_request(paths, config, no_cache, everything=everything, imports=to_import, compares=False, forks=True)
        ),
        ListResult,
        output_format,
    )
