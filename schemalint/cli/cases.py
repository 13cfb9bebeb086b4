"""`schemalint cases import` and `schemalint cases label`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from schemalint.cli import options as shared
from schemalint.cli.progress import ProgressDisplay, announce
from schemalint.cli.running import attempt, emit, fail
from schemalint.errors import SchemalintError
from schemalint.report.terminal import printable
from schemalint.wording import count

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Make cases from your own data, and label them.")

_SCHEMA = typer.Argument(metavar="SCHEMA", help="A file, id or name, where it cannot be told from the cases.")
_COMMITTED = "warning: {} will be committed, inputs and all. Check it for personal data and secrets first."


def _do(job: Callable[[], None]) -> None:
    try:
        attempt(job)
    except SchemalintError as error:
        fail(error)


def _say(*lines: str) -> None:
    emit("".join(f"{printable(line)}\n" for line in lines))


@app.command("import")
def import_command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table or a log.")],
    schema: Annotated[str | None, _SCHEMA] = None,
    column: shared.Columns = None,
    sample: Annotated[int, typer.Option(metavar="N", min=0, help="Take at most N inputs; 0 takes all.")] = 200,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of the sample.")] = 0,
    trust_outputs: Annotated[bool, typer.Option("--trust-outputs", help="Take a log's outputs as labels.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be added, and write nothing.")] = False,
    config: shared.ConfigFile = None,
    no_cache: shared.NoCache = False,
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


@app.command("label")
def label_command(
    schema: Annotated[str | None, _SCHEMA] = None,
    cases: Annotated[Path | None, typer.Option(metavar="FILE", help="The default is the contract's cases.")] = None,
    column: shared.Columns = None,
    against: shared.Against = None,
    old: Annotated[str | None, typer.Option(metavar="PATH", help="The old version.")] = None,
    new: Annotated[str | None, typer.Option(metavar="PATH", help="The new version.")] = None,
    fixes: Annotated[bool, typer.Option("--fixes", help="Compare the schema with its fixes.")] = False,
    outputs: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Recorded outputs: old, then new.")] = None,
    model: Annotated[list[str] | None, typer.Option(metavar="NAME", help="As for `verify`.")] = None,
    prompt: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="As for `verify`.")] = None,
    endpoint: Annotated[str | None, typer.Option(metavar="URL", help="As for `verify`.")] = None,
    reuse: Annotated[bool, typer.Option("--reuse", help="Use a server's answers from earlier runs.")] = False,
    config: shared.ConfigFile = None,
    no_cache: shared.NoCache = False,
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
        models=tuple(model or ()),
        prompts=tuple(prompt or ()),
        fixes=fixes,
        outputs=tuple(outputs or ()),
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
