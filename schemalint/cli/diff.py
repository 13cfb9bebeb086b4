"""`schemalint diff`."""

from pathlib import Path
from typing import Annotated, cast, get_args

import typer

from schemalint.cli import options as shared
from schemalint.cli.requests import imports_from, open_request
from schemalint.cli.running import run
from schemalint.config.diff import Audience, DiffFailOn
from schemalint.errors import SchemalintError, unknown_name
from schemalint.records import replace


def command(
    paths: shared.Paths = None,
    against: shared.Against = None,
    staged: Annotated[bool, typer.Option("--staged", help="Judge the index, not the work tree.")] = False,
    old: Annotated[str | None, typer.Option(metavar="A", help="A file, a folder, or NAME@VERSION.")] = None,
    new: Annotated[str | None, typer.Option(metavar="B", help="What to compare --old with.")] = None,
    all_versions: Annotated[bool, typer.Option("--all-versions", help="Compare with every recorded version.")] = False,
    outputs: Annotated[Path | None, typer.Option(metavar="FILE", help="Replay stored outputs (JSON Lines).")] = None,
    semantics: shared.SemanticsOption = None,
    audience: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Fail only for `readers`, `stored` or `model`; may be repeated."),
    ] = None,
    fail_on: Annotated[DiffFailOn | None, typer.Option(help="What exits 1; the default is `break`.")] = None,
    everything: shared.Everything = False,
    hook: shared.Hook = False,
    imports: shared.Imports = None,
    python: shared.Interpreter = None,
    import_timeout: shared.ImportTimeout = shared.IMPORT_SECONDS,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every excerpt and line in full.")] = False,
    output_format: shared.AnyFormat = shared.Format.TEXT,
    output: shared.Output = None,
    config: shared.ConfigFile = None,
    no_cache: shared.NoCache = False,
) -> None:
    """Say whom a change to a schema breaks, and prove it."""
    from schemalint.diff.model import DiffResult
    from schemalint.diff.options import DiffOptions
    from schemalint.diff.run import diff
    from schemalint.discovery.model import Scope

    def job() -> DiffResult:
        lists_unchanged = not hook and output_format not in ("text", "github")
        audiences = _audiences(shared.split_commas(audience))
        options = DiffOptions(against, staged, semantics, audiences, fail_on, outputs, all_versions, lists_unchanged)
        git_options: dict[str, object] = {"--against": against, "--staged": staged}
        if old is not None:
            from schemalint.diff.between import diff_between

            _refuse("--old", {**git_options, "a PATH": paths, "--all-versions": all_versions, "--import": imports})
            scope = Scope.EVERYTHING if everything else None
            return diff_between(old, new, options, scope=scope, config_file=config, use_cache=not no_cache)
        if new is not None:
            raise SchemalintError("--new needs --old")
        _refuse("--all-versions", git_options if all_versions else {})
        to_import = imports_from(imports, python, import_timeout)
        # This hook is given no file names, so a path is a folder of a monorepo, and chooses the config as usual.
        project, request = open_request(paths, config, no_cache, everything=everything, imports=to_import, forks=True)
        return diff(project, replace(request, may_be_empty=hook), options)

    run(job, DiffResult, output_format, output, verbose)


def _audiences(names: tuple[str, ...]) -> tuple[Audience, ...] | None:
    for name in names:
        if name not in get_args(Audience):
            raise SchemalintError(unknown_name("audience", name, get_args(Audience)))
    return cast("tuple[Audience, ...]", names) or None


def _refuse(option: str, others: dict[str, object]) -> None:
    if clashing := next((name for name, value in others.items() if value), None):
        raise SchemalintError(f"{option} cannot be used with {clashing}")
