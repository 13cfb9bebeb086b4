"""`schemalint check`."""

from typing import Annotated

import typer

from schemalint.cli import options as shared
from schemalint.cli.requests import imports_from, open_request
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
    pedantic: shared.Pedantic = False,
    fix: Annotated[
        bool, typer.Option("--fix", help="Repair what can be repaired without changing the contract.")
    ] = False,
    preview: Annotated[bool, typer.Option("--diff", help="Show what --fix would change, and change nothing.")] = False,
    unsafe_fixes: Annotated[
        bool, typer.Option("--unsafe-fixes", help="Also make repairs that change the contract.")
    ] = False,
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
    from schemalint.lint.forking import usable_processes
    from schemalint.lint.options import CheckOptions

    if unsafe_fixes and not (fix or preview):
        raise typer.BadParameter("--unsafe-fixes goes with --fix or --diff")
    options = CheckOptions(
        targets=shared.split_commas(target),
        via=via,
        select=shared.split_commas(select),
        ignore=shared.split_commas(ignore),
        pedantic=pedantic,
        probe=probe,
        fail_on=fail_on,
        use_baseline=not no_baseline,
        survey=output_format == "html",
        processes=usable_processes(),
    )

    def job() -> Result:
        to_import = imports_from(imports, python, import_timeout)
        project, request = open_request(
            paths, config, no_cache, everything=everything, hook=hook, imports=to_import, compares=False
        )
        if not (fix or preview):
            return audit(project, request, options)
        from schemalint.lint.fixes.run import fix as apply_fixes

        return apply_fixes(project, request, options, unsafe=unsafe_fixes, preview=preview)

    run(job, CheckResult, output_format, output, verbose)
