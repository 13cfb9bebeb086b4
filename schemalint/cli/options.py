"""Options that several commands share."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, get_args

import click

from schemalint.report import Format
from schemalint.rule_folders import use_folders
from schemalint.schema.model import Semantics

PATH = click.Path(path_type=Path)


def complete_rule(_context: click.Context, _parameter: click.Parameter, incomplete: str) -> list[str]:
    from schemalint.lint.registry import all_rules

    return [rule_id for rule_id in all_rules() if rule_id.startswith(incomplete)]


def _complete_target(_context: click.Context, _parameter: click.Parameter, incomplete: str) -> list[str]:
    from schemalint.targets.profiles import Catalog

    return [name for name in Catalog().names() if name.startswith(incomplete)]


def formats(*names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    choice = click.Choice(names)
    return click.option(
        "--format", "output_format", type=choice, default="text", show_default=True, help="The output format."
    )


paths = click.argument("paths", nargs=-1, metavar="[PATH]...", help="Files and folders; the default is `.`.")
any_format = formats(*(one.value for one in Format))
text_or_json = formats("text", "json")
output = click.option("--output", "-o", type=PATH, metavar="FILE", help="Write the report to a file.")
config = click.option("--config", type=PATH, metavar="FILE", help="Use this config file.")
no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
everything = click.option(
    "--all", "everything", is_flag=True, help="Count every schema, not only the traced model outputs."
)
pedantic = click.option("--pedantic", is_flag=True, help="Also report what is usually harmless.")
rule_folders = click.option(
    "--rules",
    type=PATH,
    multiple=True,
    metavar="DIR",
    callback=lambda _context, _parameter, folders: use_folders(folders),
    expose_value=False,
    help="Also run the rules in this folder; may be repeated.",
)
hook = click.option(
    "--hook", is_flag=True, help="Count files as a folder does, and pass quietly when no schema is involved."
)
targets = click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="TARGET",
    help="A provider or engine; may be repeated.",
    shell_complete=_complete_target,
)
via = click.option("--via", metavar="SDK", help="The SDK that converts the schema, or `none`.")
against = click.option("--against", metavar="REF", help="The git ref to compare with.")
semantics = click.option(
    "--semantics",
    type=click.Choice(get_args(Semantics)),
    help="`generated` assumes that a model writes only declared keys; `standard` is plain JSON Schema.",
)
_imports = click.option(
    "--import", "imports", multiple=True, metavar="MODULE:NAME", help="Load a dynamic schema by running your code."
)
_interpreter = click.option("--python", metavar="PATH", help="The interpreter for --import.")
_import_timeout = click.option(
    "--import-timeout",
    type=click.FloatRange(0.1),
    default=30.0,
    show_default=True,
    metavar="SECONDS",
    help="The time limit for each --import.",
)
columns = click.option(
    "--column", multiple=True, metavar="NAME=ROLE", help="What a column holds: input, output, id, a hole or a field."
)


def imports(command: Callable[..., Any]) -> Callable[..., Any]:
    """`--import`, with the two options that go with it."""
    return _imports(_interpreter(_import_timeout(command)))


def column_roles(values: Sequence[str]) -> dict[str, str]:
    pairs = [value.rpartition("=") for value in values]
    if not all(name.strip() and role.strip() for name, _, role in pairs):
        raise click.BadParameter('write NAME=ROLE, as in "Ticket text=input"', param_hint="--column")
    return {name.strip(): role.strip() for name, _, role in pairs}


def split_commas(values: Sequence[str]) -> tuple[str, ...]:
    """Let a repeatable option also take `a,b`."""
    return tuple(part.strip() for value in values for part in value.split(",") if part.strip())


def chosen_endpoint(flag: str | None) -> str | None:
    """Never from a file: a repository must not decide where cases and an API key are sent."""
    return flag or os.environ.get("SCHEMALINT_ENDPOINT") or None
