"""`schemalint verify`."""

from pathlib import Path
from typing import cast, get_args

import click

from schemalint.cli import options as shared
from schemalint.cli.progress import ProgressDisplay, announce
from schemalint.cli.requests import imports_from
from schemalint.cli.running import run
from schemalint.config.lint import FailOn
from schemalint.config.verify import DEFAULT_MODEL
from schemalint.errors import SchemalintError
from schemalint.result import Result


@click.command()
@click.argument(
    "schemas", nargs=-1, metavar="[SCHEMA]...", help="Files, ids or names; the default is every schema that has cases."
)
@click.option(
    "--cases", type=shared.PATH, metavar="FILE", help="Cases, a table or a log; the default is the contract's."
)
@shared.columns
@shared.against
@click.option("--old", metavar="PATH", help="The old version: a file, schema id or folder.")
@click.option("--new", metavar="PATH", help="The new version.")
@click.option("--fixes", is_flag=True, help="Measure each fix that `check` proposes.")
@click.option(
    "--outputs",
    type=shared.PATH,
    multiple=True,
    metavar="FILE",
    help="Score recorded outputs, with no model; twice for old and new.",
)
@click.option(
    "--model",
    multiple=True,
    metavar="NAME",
    help=f"A model's name or folder; repeat it to compare. Default: {DEFAULT_MODEL}.",
)
@click.option("--revision", metavar="REF", help="The model's branch, tag or commit.")
@click.option("--device", type=click.Choice(["auto", "cpu", "cuda", "mps"]), help="Where the model runs.")
@click.option(
    "--endpoint", metavar="URL", help="Decode on an OpenAI-compatible server; also read from SCHEMALINT_ENDPOINT."
)
@click.option("--target", metavar="TARGET", help="Decode the schema as this provider or engine gets it.")
@shared.via
@click.option(
    "--prompt",
    type=shared.PATH,
    multiple=True,
    metavar="FILE",
    help="Use this prompt, or `generic`; repeat it to compare.",
)
@click.option("--no-derive", is_flag=True, help="Derive no cases from inputs with no labels.")
@click.option("--shared-shots", is_flag=True, help="Use only the worked examples that every version can express.")
@click.option("--mode", multiple=True, metavar="MODE", help="masked, unmasked or reasoning; repeat it to compare.")
@click.option("--temperature", type=float, metavar="T", help="Sample at this temperature; the default, 0, is greedy.")
@click.option("--top-p", type=float, metavar="P", help="Sample from the likeliest tokens that add up to P.")
@click.option("--top-k", type=int, metavar="K", help="Sample from the K likeliest tokens.")
@click.option("--seed", type=int, metavar="N", help="The seed for sampling.")
@click.option("--repeats", type=int, metavar="N", help="Decode each case this many times.")
@click.option("--max-tokens", type=int, metavar="N", help="The most tokens in one output; the default is 512.")
@click.option("--batch-size", type=int, metavar="N", help="The most outputs that a local model decodes at once.")
@click.option("--concurrency", type=int, metavar="N", help="The most requests in flight to an endpoint.")
@click.option("--thinking", is_flag=True, help="Let a served model think before it answers.")
@click.option("--reuse", is_flag=True, help="Use a server's answers from earlier runs.")
@click.option("--no-feed-forced", is_flag=True, help="Let the model spell the text that the grammar forces.")
@click.option("--trace", multiple=True, metavar="CASE", help="Show each step of this case's output.")
@click.option("--fail-on", type=click.Choice(get_args(FailOn)), help="The least severity of a finding that exits 1.")
@shared.imports
@click.option("--verbose", "-v", is_flag=True, help="Show every table and example.")
@shared.rule_folders
@shared.any_format
@shared.output
@shared.config
@shared.no_cache
def command(
    schemas: tuple[str, ...],
    cases: Path | None,
    column: tuple[str, ...],
    against: str | None,
    old: str | None,
    new: str | None,
    fixes: bool,
    outputs: tuple[Path, ...],
    model: tuple[str, ...],
    revision: str | None,
    device: str | None,
    endpoint: str | None,
    target: str | None,
    via: str | None,
    prompt: tuple[Path, ...],
    no_derive: bool,
    shared_shots: bool,
    mode: tuple[str, ...],
    temperature: float | None,
    top_p: float | None,
    top_k: int | None,
    seed: int | None,
    repeats: int | None,
    max_tokens: int | None,
    batch_size: int | None,
    concurrency: int | None,
    thinking: bool,
    reuse: bool,
    no_feed_forced: bool,
    trace: tuple[str, ...],
    fail_on: FailOn | None,
    imports: tuple[str, ...],
    python: str | None,
    import_timeout: float,
    verbose: bool,
    output_format: str,
    output: Path | None,
    config: Path | None,
    no_cache: bool,
) -> None:
    """Decode cases against each version of a schema, and say whether the outputs got better or worse."""
    from schemalint.project import open_project
    from schemalint.verify.data.case_files import CaseFile
    from schemalint.verify.model import Mode, VerifyResult
    from schemalint.verify.options import VerifyOptions
    from schemalint.verify.run import verify
    from schemalint.verify.subjects import between, in_project

    options = VerifyOptions(
        settings={
            "revision": revision,
            "device": device,
            "shared_shots": shared_shots or None,
            "derive": False if no_derive else None,
            "temperature": temperature,
            "top_p": top_p,
            "top_k": top_k,
            "seed": seed,
            "repeats": repeats,
            "max_tokens": max_tokens,
            "batch_size": batch_size,
            "concurrency": concurrency,
            "thinking": thinking or None,
            "reuse": reuse or None,
            "feed_forced": False if no_feed_forced else None,
        },
        modes=cast(tuple[Mode, ...], tuple(dict.fromkeys(shared.split_commas(mode))) or ("masked",)),
        target=target,
        via=via,
        models=tuple(dict.fromkeys(model)),
        prompts=tuple(dict.fromkeys(prompt)),
        fixes=fixes,
        trace=trace,
        outputs=outputs,
        columns=shared.column_roles(column),
        endpoint=endpoint if outputs else shared.chosen_endpoint(endpoint),
        fail_on=fail_on,
        progress=ProgressDisplay(),
        announce=announce,
    )

    def job() -> Result:
        given = CaseFile(cases, options.columns) if cases else None
        if column and not (cases or outputs):
            raise SchemalintError("--column describes a file of --cases or --outputs")
        if old is None and new is None:
            project, paths = open_project(schemas, config_file=config, use_cache=not no_cache)
            to_import = imports_from(imports, python, import_timeout)
            return verify(project, in_project(project, paths if schemas else (), given, against, to_import), options)
        if old is None or new is None or against or imports:
            raise SchemalintError("--old and --new go together, and without --against or --import")
        return verify(*between(old, new, schemas, given, config, not no_cache), options)

    run(job, VerifyResult, output_format, output, verbose)
