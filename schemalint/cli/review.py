"""`schemalint review`."""

from pathlib import Path

import click

from schemalint.cli import options as shared
from schemalint.cli.progress import ProgressDisplay, announce
from schemalint.cli.requests import open_request
from schemalint.cli.running import run
from schemalint.report import Format


@click.command()
@shared.paths
@shared.against
@shared.targets
@shared.via
@click.option("--verify", is_flag=True, help="Also verify changed schemas and prompts with cases.")
@click.option("--model", metavar="NAME", help="The model for --verify.")
@click.option("--endpoint", metavar="URL", help="A server for --verify to decode on.")
@shared.everything
@shared.rule_folders
@shared.any_format
@shared.output
@click.option("--also", multiple=True, metavar="FORMAT=FILE", help="Write a further report; may be repeated.")
@shared.config
@shared.no_cache
def command(
    paths: tuple[str, ...],
    against: str | None,
    targets: tuple[str, ...],
    via: str | None,
    verify: bool,
    model: str | None,
    endpoint: str | None,
    everything: bool,
    output_format: str,
    output: Path | None,
    also: tuple[str, ...],
    config: Path | None,
    no_cache: bool,
) -> None:
    """Run check and diff, and verify if asked, and give one report for a pull request."""
    from schemalint.diff.options import DiffOptions
    from schemalint.lint.options import CheckOptions
    from schemalint.review import ReviewResult, review
    from schemalint.verify.options import VerifyOptions

    if (model or endpoint) and not verify:
        raise click.UsageError("--model and --endpoint go with --verify")
    further = [_report_file(text) for text in also]
    has_page = "html" in (output_format, *(name for name, _ in further))
    checking = CheckOptions(shared.split_commas(targets), via, survey=has_page)
    verifying = VerifyOptions(
        {"model": model}, endpoint=shared.chosen_endpoint(endpoint), progress=ProgressDisplay(), announce=announce
    )

    def job() -> ReviewResult:
        project, request = open_request(paths, config, no_cache, everything=everything, forks=not verify)
        return review(project, request, checking, DiffOptions(against), verifying if verify else None)

    run(job, ReviewResult, output_format, output, also=further)


def _report_file(text: str) -> tuple[str, Path]:
    name, _, file = text.partition("=")
    if name not in list(Format) or not file:
        raise click.UsageError(f"--also takes FORMAT=FILE, where FORMAT is one of {', '.join(Format)}")
    return name, Path(file)
