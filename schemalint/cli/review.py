"""`schemalint review`."""

from pathlib import Path
from typing import Annotated

import typer

from schemalint.cli import options as shared
from schemalint.cli.progress import ProgressDisplay, announce
from schemalint.cli.requests import open_request
from schemalint.cli.running import run


def command(
    paths: shared.Paths = None,
    against: shared.Against = None,
    target: shared.Targets = None,
    via: shared.Via = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Also verify changed schemas and prompts with cases.")
    ] = False,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The model for --verify.")] = None,
    endpoint: Annotated[str | None, typer.Option(metavar="URL", help="A server for --verify to decode on.")] = None,
    everything: shared.Everything = False,
    _rules: shared.RuleFolders = None,
    output_format: shared.AnyFormat = shared.Format.TEXT,
    output: shared.Output = None,
    also: Annotated[
        list[str] | None, typer.Option(metavar="FORMAT=FILE", help="Write a further report; may be repeated.")
    ] = None,
    config: shared.ConfigFile = None,
    no_cache: shared.NoCache = False,
) -> None:
    """Run check and diff, and verify if asked, and give one report for a pull request."""
    from schemalint.diff.options import DiffOptions
    from schemalint.lint.options import CheckOptions
    from schemalint.review import ReviewResult, review
    from schemalint.verify.options import VerifyOptions

    if (model or endpoint) and not verify:
        raise typer.BadParameter("--model and --endpoint go with --verify")
    further = [_report_file(text) for text in also or ()]
    has_page = "html" in (output_format, *(name for name, _ in further))
    checking = CheckOptions(shared.split_commas(target), via, survey=has_page)
    verifying = VerifyOptions(
        {"model": model}, endpoint=shared.chosen_endpoint(endpoint), progress=ProgressDisplay(), announce=announce
    )

    def job() -> ReviewResult:
        project, request = open_request(paths, config, no_cache, everything=everything, forks=not verify)
        return review(project, request, checking, DiffOptions(against), verifying if verify else None)

    run(job, ReviewResult, output_format, output, also=further)


def _report_file(text: str) -> tuple[str, Path]:
    name, _, file = text.partition("=")
    if name not in list(shared.Format) or not file:
        raise typer.BadParameter(f"--also takes FORMAT=FILE, where FORMAT is one of {', '.join(shared.Format)}")
    return name, Path(file)
