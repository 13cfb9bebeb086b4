"""`schemalint init`."""

from schemalint.cli import options as shared
from schemalint.cli.running import run


def command(
    target: shared.Targets = None,
    _rules: shared.RuleFolders = None,
    output_format: shared.TextOrJson = shared.PlainFormat.TEXT,
    no_cache: shared.NoCache = False,
) -> None:
    """Write a config, record today's findings as the baseline, and print the hook and CI snippets."""
    from schemalint.adoption.setup import InitResult, initialise
    from schemalint.project import open_project

    def job() -> InitResult:
        project, _ = open_project(use_cache=not no_cache)
        project.allow_forking()
        return initialise(project, shared.split_commas(target))

    run(job, InitResult, output_format)
