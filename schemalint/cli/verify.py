"""`schemalint verify`."""

from pathlib import Path
from typing import Annotated, Any, Literal, cast

import typer

from schemalint.cli import options as shared
from schemalint.cli.progress import ProgressDisplay, announce
from schemalint.cli.requests import imports_from
from schemalint.cli.running import run
from schemalint.config.lint import FailOn
from schemalint.config.verify import DEFAULT_MODEL
from schemalint.errors import SchemalintError
from schemalint.result import Result


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def command(
    schemas: Annotated[
        list[str] | None,
        typer.Argument(metavar="SCHEMA", help="Files, ids or names; the default is every schema that has cases."),
    ] = None,
    cases: Annotated[Path | None, _option("FILE", "Cases, a table or a log; the default is the contract's.")] = None,
    column: shared.Columns = None,
    against: shared.Against = None,
    old: Annotated[str | None, _option("PATH", "The old version: a file, schema id or folder.")] = None,
    new: Annotated[str | None, _option("PATH", "The new version.")] = None,
    fixes: Annotated[bool, typer.Option("--fixes", help="Measure each fix that `check` proposes.")] = False,
    outputs: Annotated[
        list[Path] | None, _option("FILE", "Score recorded outputs, with no model; twice for old and new.")
    ] = None,
    model: Annotated[
        list[str] | None, _option("NAME", f"A model's name or folder; repeat it to compare. Default: {DEFAULT_MODEL}.")
    ] = None,
    revision: Annotated[str | None, _option("REF", "The model's branch, tag or commit.")] = None,
    device: Annotated[Literal["auto", "cpu", "cuda", "mps"] | None, typer.Option(help="Where the model runs.")] = None,
    endpoint: Annotated[
        str | None, _option("URL", "Decode on an OpenAI-compatible server; also read from SCHEMALINT_ENDPOINT.")
    ] = None,
    target: Annotated[str | None, _option("TARGET", "Decode the schema as this provider or engine gets it.")] = None,
    via: shared.Via = None,
    prompt: Annotated[
        list[Path] | None, _option("FILE", "Use this prompt, or `generic`; repeat it to compare.")
    ] = None,
    no_derive: Annotated[bool, typer.Option("--no-derive", help="Derive no cases from inputs with no labels.")] = False,
    shared_shots: Annotated[
        bool, typer.Option("--shared-shots", help="Use only the worked examples that every version can express.")
    ] = False,
    mode: Annotated[list[str] | None, _option("MODE", "masked, unmasked or reasoning; repeat it to compare.")] = None,
    temperature: Annotated[float | None, _option("T", "Sample at this temperature; the default, 0, is greedy.")] = None,
    top_p: Annotated[float | None, _option("P", "Sample from the likeliest tokens that add up to P.")] = None,
    top_k: Annotated[int | None, _option("K", "Sample from the K likeliest tokens.")] = None,
    seed: Annotated[int | None, _option("N", "The seed for sampling.")] = None,
    repeats: Annotated[int | None, _option("N", "Decode each case this many times.")] = None,
    max_tokens: Annotated[int | None, _option("N", "The most tokens in one output; the default is 512.")] = None,
    batch_size: Annotated[int | None, _option("N", "The most outputs that a local model decodes at once.")] = None,
    concurrency: Annotated[int | None, _option("N", "The most requests in flight to an endpoint.")] = None,
    thinking: Annotated[bool, typer.Option("--thinking", help="Let a served model think before it answers.")] = False,
    reuse: Annotated[bool, typer.Option("--reuse", help="Use a server's answers from earlier runs.")] = False,
    no_feed_forced: Annotated[
        bool, typer.Option("--no-feed-forced", help="Let the model spell the text that the grammar forces.")
    ] = False,
    trace: Annotated[list[str] | None, _option("CASE", "Show each step of this case's output.")] = None,
    fail_on: Annotated[FailOn | None, typer.Option(help="The least severity of a finding that exits 1.")] = None,
    imports: shared.Imports = None,
    python: shared.Interpreter = None,
    import_timeout: shared.ImportTimeout = shared.IMPORT_SECONDS,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every table and example.")] = False,
    _rules: shared.RuleFolders = None,
    output_format: shared.AnyFormat = shared.Format.TEXT,
    output: shared.Output = None,
    config: shared.ConfigFile = None,
    no_cache: shared.NoCache = False,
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
        models=tuple(dict.fromkeys(model or ())),
        prompts=tuple(dict.fromkeys(prompt or ())),
        fixes=fixes,
        trace=tuple(trace or ()),
        outputs=tuple(outputs or ()),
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
            project, paths = open_project(schemas or (), config_file=config, use_cache=not no_cache)
            to_import = imports_from(imports, python, import_timeout)
            return verify(project, in_project(project, paths if schemas else (), given, against, to_import), options)
        if old is None or new is None or against or imports:
            raise SchemalintError("--old and --new go together, and without --against or --import")
        return verify(*between(old, new, schemas or (), given, config, not no_cache), options)

    run(job, VerifyResult, output_format, output, verbose)
