"""`schemalint show`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from schemalint.cli import options as shared
from schemalint.cli.requests import imports_from
from schemalint.cli.running import attempt, emit, fail, run
from schemalint.errors import SchemalintError
from schemalint.report import render
from schemalint.report.terminal import Terminal

if TYPE_CHECKING:
    from schemalint.project.listing import Imports
    from schemalint.targets.show import ShowResult


@click.command()
@click.argument("schema", required=False, metavar="[SCHEMA]", help="`path::Name`, a file or a name.")
@shared.targets
@shared.via
@click.option("--grammar", is_flag=True, help="Print the grammar that a local engine compiles.")
@shared.imports
@shared.text_or_json
@shared.config
@shared.no_cache
def command(
    schema: str | None,
    targets: tuple[str, ...],
    via: str | None,
    grammar: bool,
    imports: tuple[str, ...],
    python: str | None,
    import_timeout: float,
    output_format: str,
    config: Path | None,
    no_cache: bool,
) -> None:
    """Print a schema's JSON Schema: as declared, as sent to one target, or in a form that several accept."""
    from schemalint.targets.show import ShowResult

    to_import = imports_from(imports, python, import_timeout)

    def job() -> ShowResult:
        return _show(schema, shared.split_commas(targets), via, grammar, to_import, config, no_cache)

    if output_format != "text":
        run(job, ShowResult, output_format)
    try:
        result = attempt(job)
    except SchemalintError as error:
        fail(error)
    # Standard output holds the schema alone, so that it can be redirected.
    if result.document is not None:
        from schemalint.report.text.show import document_text, grammar_text

        emit((document_text(result.document) if result.grammar is None else grammar_text(result.grammar)) + "\n")
    sys.stderr.write(render(result, "text", Terminal.detect() if sys.stderr.isatty() else None))
    raise click.exceptions.Exit(result.exit_code)


def _show(
    schema_id: str | None,
    targets: tuple[str, ...],
    via: str | None,
    grammar: bool,
    imports: "Imports | None",
    config: Path | None,
    no_cache: bool,
) -> "ShowResult":
    from schemalint.project import open_project
    from schemalint.targets.delivery import Planner
    from schemalint.targets.show import show, show_grammar

    if len(imports.specs if imports else ()) != (0 if schema_id else 1):
        raise SchemalintError("name one schema: `path::Name`, a file, a name, or `--import MODULE:NAME`")
    project, (inside,) = open_project([schema_id] if schema_id else (), config_file=config, use_cache=not no_cache)
    planner = Planner(project.tree, project.config, targets, via)
    if imports:
        from schemalint.discovery.live.importing import import_schema

        schema = import_schema(imports.specs[0], project.tree, imports.interpreter, imports.seconds)
    else:
        schema = project.find(inside)
    return (show_grammar if grammar else show)(project.tree, schema, planner)
