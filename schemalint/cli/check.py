"""`schemalint check`."""

from typing import Annotated

import typer

from schemalint.cli import options as shared
from schemalint.cli.requests import open_request
from schemalint.cli.running import run
from schemalint.config.lint import FailOn
from schemalint.result import Result


def command(
    paths: shared.Paths = None,
    target: shared.Targets = None,
    via: shared.Via = None,
    select: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help="Run only this rule or family; may be repeated.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help="Skip this rule or family; may be repeated.")
    ] = None,
    pedantic: Annotated[bool, typer.Option("--pedantic", help="Also report what is usually harmless.")] = False,
    probe: Annotated[bool, typer.Option("--probe", help="Try each schema on the installed grammar engine.")] = False,
    fail_on: Annotated[FailOn | None, typer.Option(help="The least severity that exits 1.")] = None,
    no_baseline: Annotated[bool, typer.Option("--no-baseline", help="Show the baseline's findings too.")] = False,
    everything: shared.Everything = False,
    hook: shared.Hook = False,
    imports: shared.Imports = None,
    python: shared.Interpreter = None,
    import_timeout: shared.ImportTimeout = shared.IMPORT_SECONDS,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List what could not be checked.")] = False,
    output_format: shared.AnyFormat = shared.Format.TEXT,
    output: shared.Output = None,
    config: shared.ConfigFile = None,
    no_cache: shared.NoCache = False,
) -> None:
    """Report what in a schema will force, mislead or fail the decoder."""
    from schemalint.lint.engine import audit
    from schemalint.lint.finding import CheckResult
    from schemalint.lint.options import CheckOptions
    from schemalint.project.listing import Imports

    options = CheckOptions(
        targets=shared.split_commas(target),
        via=via,
        select=shared.split_commas(select),
        ignore=shared.split_commas(ignore),
        pedantic=pedantic,
        probe=probe,
        fail_on=fail_on,
        use_baseline=not no_baseline,
    )

    def job() -> Result:
        to_import = Imports(tuple(imports), python, import_timeout) if imports else None
        project, request = open_request(paths, config, no_cache, everything=everything, hook=hook, imports=to_import)
        return audit(project, request, options)

    run(job, CheckResult, output_format, output, verbose)
