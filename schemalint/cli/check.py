"""`schemalint check`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from schemalint.cli import options as shared
from schemalint.cli.requests import imports_from, open_request
from schemalint.cli.running import run
from schemalint.config.lint import FailOn
from schemalint.result import Result

if TYPE_CHECKING:
    from schemalint.project import Project
    from schemalint.project.listing import Request
    from schemalint.verify.probing import ServerProbe


def command(
    invocation: typer.Context,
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
    probe: Annotated[
        bool, typer.Option("--probe", help="Try each schema on the installed engine, or on --endpoint.")
    ] = False,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="With --probe: send each schema to this server instead.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The model for --endpoint.")] = None,
    watch: Annotated[bool, typer.Option("--watch", "-w", help="Check again whenever a file changes.")] = False,
    stdin_filename: Annotated[
        str | None, typer.Option(metavar="PATH", help="Check standard input as if it were this file.")
    ] = None,
    fail_on: Annotated[FailOn | None, typer.Option(help="The least severity that exits 1.")] = None,
    no_baseline: Annotated[bool, typer.Option("--no-baseline", help="Show the baseline's findings too.")] = False,
    everything: shared.Everything = False,
    hook: shared.Hook = False,
    imports: shared.Imports = None,
    python: shared.Interpreter = None,
    import_timeout: shared.ImportTimeout = shared.IMPORT_SECONDS,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List what could not be checked.")] = False,
    rule_folders: shared.RuleFolders = None,
    output_format: shared.AnyFormat = shared.Format.TEXT,
    output: shared.Output = None,
    config: shared.ConfigFile = None,
    no_cache: shared.NoCache = False,
) -> None:
    """Report what in a schema will force, mislead or fail the decoder."""
    is_piped = stdin_filename is not None or "-" in (paths or ())
    misuses = {
        "--unsafe-fixes goes with --fix or --diff": unsafe_fixes and not (fix or preview),
        "--endpoint goes with --probe": endpoint is not None and not probe,
        "--model goes with --endpoint": model and endpoint is None,
        "standard input is checked alone, with no other path": is_piped and set(paths or ()) - {"-", stdin_filename},
        "standard input has no file to fix; --diff prints the edits": is_piped and fix and not preview,
        "standard input does not go with --watch or --import": is_piped and (watch or imports),
        "--watch does not go with --fix or --output": watch and ((fix and not preview) or output),
    }
    if misuse := next((message for message, applies in misuses.items() if applies), None):
        raise typer.BadParameter(misuse)

    def opening() -> tuple["Project", "Request"]:
        if is_piped:
            from schemalint.cli.piped import open_piped

            return open_piped(stdin_filename, config, no_cache, everything=everything, hook=hook)
        to_import = imports_from(imports, python, import_timeout)
        return open_request(
            paths, config, no_cache, everything=everything, hook=hook, imports=to_import, compares=False
        )

    def job(project: "Project", request: "Request") -> Result:
        from schemalint.lint.engine import audit
        from schemalint.lint.options import CheckOptions

        options = CheckOptions(
            targets=shared.split_commas(target),
            via=via,
            select=shared.split_commas(select),
            ignore=shared.split_commas(ignore),
            pedantic=pedantic,
            probe=probe and endpoint is None,
            ask_server=None if endpoint is None else _server_probe(endpoint, model),
            fail_on=fail_on,
            use_baseline=not no_baseline,
            survey=output_format == "html",
        )
        if not (fix or preview):
            return audit(project, request, options)
        from schemalint.lint.fixes.run import fix as apply_fixes

        return apply_fixes(project, request, options, unsafe=unsafe_fixes, preview=preview)

    if watch:
        from schemalint.cli.watching import keep_checking

        keep_checking(opening, job, output_format, verbose)

    def once() -> Result:
        project, request = opening()
        # A probe talks to a server or to an engine's process, which two callers cannot share.
        if not probe:
            project.allow_forking()
        looks_further = probe or imports or rule_folders or is_piped
        if looks_further or fix or preview or output or not project.cache.folder:
            return job(project, request)
        from schemalint.cli.replaying import replayed

        return replayed(project, lambda same: job(same, request), invocation.params, output_format, verbose)

    run(once, _empty_result, output_format, output, verbose)


def _empty_result(**fields: Any) -> Result:
    from schemalint.lint.finding import CheckResult

    return CheckResult(**fields)


def _server_probe(endpoint: str, model: str | None) -> "ServerProbe":
    from schemalint.cli.progress import announce
    from schemalint.verify.probing import ServerProbe

    return ServerProbe(endpoint, model, announce)
