"""`schemalint cases import` and `schemalint cases label`."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from schemalint.cli import options as shared
from schemalint.cli.progress import ProgressDisplay, announce
from schemalint.cli.running import attempt, emit, fail
from schemalint.errors import SchemalintError
from schemalint.report.terminal import printable
from schemalint.wording import count

command = click.Group(help="Make cases from your own data, and label them.")

_schema = click.argument("schema", required=False, help="A file, id or name, where it cannot be told from the cases.")
_COMMITTED = "warning: {} will be committed, inputs and all. Check it for personal data and secrets first."


def _do(job: Callable[[], None]) -> None:
    try:
        attempt(job)
    except SchemalintError as error:
        fail(error)


def _say(*lines: str) -> None:
    emit("".join(f"{printable(line)}\n" for line in lines))


@command.command("import")
@click.argument("file", type=shared.PATH, metavar="FILE", help="A table or a log.")
@_schema
@shared.columns
@click.option(
    "--sample",
    type=click.IntRange(0),
    default=200,
    show_default=True,
    metavar="N",
    help="Take at most N inputs; 0 takes all.",
)
@click.option("--seed", type=int, default=0, show_default=True, metavar="N", help="The seed of the sample.")
@click.option("--trust-outputs", is_flag=True, help="Take a log's outputs as labels.")
@click.option("--dry-run", is_flag=True, help="Say what would be added, and write nothing.")
@shared.config
@shared.no_cache
def import_command(
    file: Path,
    schema: str | None,
    column: tuple[str, ...],
    sample: int,
    seed: int,
    trust_outputs: bool,
    dry_run: bool,
    config: Path | None,
    no_cache: bool,
) -> None:
    """Add the inputs and labels of a table or a log to a contract's cases."""
    from schemalint.project import open_project
    from schemalint.verify.data.case_files import CaseFile
    from schemalint.verify.importing import import_cases
    from schemalint.verify.subjects import in_project

    def job() -> None:
        project, paths = open_project([schema] if schema else (), config_file=config, use_cache=not no_cache)
        given = CaseFile(file, shared.column_roles(column), trust_outputs)
        [subject] = in_project(project, paths if schema else (), given)
        done = import_cases(project, subject, sample, seed, dry_run)
        path = project.tree.display(done.path)
        details = {
            "Duplicates dropped": done.duplicates,
            "Not in the sample, which --sample 0 takes too": done.not_sampled,
            "Inputs that were there already": done.known,
            "Labels added to those": done.labels_added,
            "Labels that differ from the file's, and were kept": done.labels_kept,
        }
        _say(f"{'Would add' if dry_run else 'Added'} {count(done.added, 'case')} to {path}.")
        _say(*(f"{name}: {number:,}." for name, number in details.items() if number), *subject.warnings)
        if done.added:
            print(printable(_COMMITTED.format(path)), file=sys.stderr)

    _do(job)


@command.command("label")
@_schema
@click.option("--cases", type=shared.PATH, metavar="FILE", help="The default is the contract's cases.")
@shared.columns
@shared.against
@click.option("--old", metavar="PATH", help="The old version.")
@click.option("--new", metavar="PATH", help="The new version.")
@click.option("--fixes", is_flag=True, help="Compare the schema with its fixes.")
@click.option("--outputs", type=shared.PATH, multiple=True, metavar="FILE", help="Recorded outputs: old, then new.")
@click.option("--model", multiple=True, metavar="NAME", help="As for `verify`.")
@click.option("--prompt", type=shared.PATH, multiple=True, metavar="FILE", help="As for `verify`.")
@click.option("--endpoint", metavar="URL", help="As for `verify`.")
@click.option("--reuse", is_flag=True, help="Use a server's answers from earlier runs.")
@shared.config
@shared.no_cache
def label_command(
    schema: str | None,
    cases: Path | None,
    column: tuple[str, ...],
    against: str | None,
    old: str | None,
    new: str | None,
    fixes: bool,
    outputs: tuple[Path, ...],
    model: tuple[str, ...],
    prompt: tuple[Path, ...],
    endpoint: str | None,
    reuse: bool,
    config: Path | None,
    no_cache: bool,
) -> None:
    """Show the cases on which versions disagree, and take a keypress for the right answer to each."""
    from schemalint.cli.asking import Interview
    from schemalint.project import open_project
    from schemalint.verify.data.case_files import CaseFile
    from schemalint.verify.labelling import book_for, disputes
    from schemalint.verify.options import VerifyOptions
    from schemalint.verify.paths import paths_as_typed
    from schemalint.verify.run import verify
    from schemalint.verify.subjects import between, in_project

    options = VerifyOptions(
        {"reuse": reuse or None, "derive": False},
        models=model,
        prompts=prompt,
        fixes=fixes,
        outputs=outputs,
        columns=shared.column_roles(column),
        endpoint=endpoint if outputs else shared.chosen_endpoint(endpoint),
        progress=ProgressDisplay(),
        announce=announce,
    )

    def job() -> None:
        given, names = CaseFile(cases, options.columns) if cases else None, [schema] if schema else []
        if old and new and not against:
            project, subjects = between(old, new, names, given, config, not no_cache)
        elif old or new:
            raise SchemalintError("--old and --new go together, and without --against")
        else:
            project, paths = open_project(names, config_file=config, use_cache=not no_cache)
            subjects = in_project(project, paths if schema else (), given, against)
        if len(subjects) > 1:
            raise SchemalintError(f"{len(subjects)} schemas have cases; name the one to label")
        [subject] = subjects
        if max(len(subject.variants), len(options.models), len(options.prompts)) < 2 and not fixes:
            raise SchemalintError("there is one version, and so no disagreement; pass --against REF or --fixes")
        with paths_as_typed(project.tree):
            book = book_for(project, subject.variants[-1].schema, cases)
        result = verify(project, subjects, options)
        with paths_as_typed(project.tree):
            asked = [dispute for verification in result.schemas for dispute in disputes(verification, book)]
            if not asked and result.errors:
                raise SchemalintError(result.errors[0].message, result.errors[0].path, result.errors[0].line)
            path, before = project.tree.display(book.path), len(book.cases)
            labelled = Interview(project, subject, book).run(asked)
        _say(f"Added {count(labelled, 'label')} to {path}." if asked else "No unlabelled case gets different answers.")
        if len(book.cases) > before:
            print(printable(_COMMITTED.format(path)), file=sys.stderr)

    _do(job)
