"""`schemalint list`."""

from schemalint.cli import options as shared
from schemalint.cli.requests import imports_from, open_request
from schemalint.cli.running import run


def command(
    paths: shared.Paths = None,
    everything: shared.Everything = False,
    imports: shared.Imports = None,
    python: shared.Interpreter = None,
    import_timeout: shared.ImportTimeout = shared.IMPORT_SECONDS,
    output_format: shared.TextOrJson = shared.PlainFormat.TEXT,
    config: shared.ConfigFile = None,
    no_cache: shared.NoCache = False,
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
