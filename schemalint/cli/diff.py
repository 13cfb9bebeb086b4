"""`schemalint diff`."""

from pathlib import Path
from typing import cast, get_args

import click

from schemalint.cli import options as shared
from schemalint.cli.requests import imports_from, open_request
from schemalint.cli.running import run
from schemalint.config.diff import Audience, DiffFailOn
from schemalint.errors import SchemalintError, unknown_name
from schemalint.records import replace
from schemalint.schema.model import Semantics


@click.command()
@shared.paths
@shared.against
@click.option("--staged", is_flag=True, help="Judge the index, not the work tree.")
@click.option("--old", metavar="A", help="A file, a folder, or NAME@VERSION.")
@click.option("--new", metavar="B", help="What to compare --old with.")
@click.option("--all-versions", is_flag=True, help="Compare with every recorded version.")
@click.option("--outputs", type=shared.PATH, metavar="FILE", help="Replay stored outputs (JSON Lines).")
@shared.semantics
@click.option(
    "--audience", multiple=True, metavar="NAME", help="Fail only for `readers`, `stored` or `model`; may be repeated."
)
@click.option("--fail-on", type=click.Choice(get_args(DiffFailOn)), help="What exits 1; the default is `break`.")
@shared.everything
@shared.hook
@shared.imports
@click.option("--verbose", "-v", is_flag=True, help="Show every excerpt and line in full.")
@shared.any_format
@shared.output
@shared.config
@shared.no_cache
def command(
    paths: tuple[str, ...],
    against: str | None,
    staged: bool,
    old: str | None,
    new: str | None,
    all_versions: bool,
    outputs: Path | None,
    semantics: Semantics | None,
    audience: tuple[str, ...],
    fail_on: DiffFailOn | None,
    everything: bool,
    hook: bool,
    imports: tuple[str, ...],
    python: str | None,
    import_timeout: float,
    verbose: bool,
    output_format: str,
    output: Path | None,
    config: Path | None,
    no_cache: bool,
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
