"""`schemalint baseline`."""

from typing import Annotated

import typer

from schemalint.cli import options as shared
from schemalint.cli.requests import open_request
from schemalint.cli.running import run


def command(
    paths: shared.Paths = None,
    prune: Annotated[bool, typer.Option("--prune", help="Drop the entries that are fixed, and add none.")] = False,
    target: shared.Targets = None,
    via: shared.Via = None,
    everything: shared.Everything = False,
    _rules: shared.RuleFolders = None,
    output_format: shared.TextOrJson = shared.PlainFormat.TEXT,
    config: shared.ConfigFile = None,
    no_cache: shared.NoCache = False,
) -> None:
    """Accept today's findings, so that `check` reports only new ones."""
    from schemalint.lint.baselining import BaselineResult, update_baseline
    from schemalint.lint.engine import audit
    from schemalint.lint.options import CheckOptions

    def job() -> BaselineResult:
        project, request = open_request(paths, config, no_cache, everything=everything, compares=False, forks=True)
        options = CheckOptions(shared.split_commas(target), via, use_baseline=False)
        return update_baseline(project, request, options, audit(project, request, options), prune=prune)

    run(job, BaselineResult, output_format)
