"""Options that several commands share."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from schemalint.report import Format as Format
from schemalint.rule_folders import use_folders
from schemalint.schema.model import Semantics


class PlainFormat(StrEnum):
    TEXT = Format.TEXT
    JSON = Format.JSON


def complete_rule(incomplete: str) -> list[str]:
    from schemalint.lint.registry import all_rules

    return [rule_id for rule_id in all_rules() if rule_id.startswith(incomplete)]


def complete_target(incomplete: str) -> list[str]:
    from schemalint.targets.profiles import Catalog

    return [name for name in Catalog().names() if name.startswith(incomplete)]


def _use_rules(folders: list[Path] | None) -> None:
    use_folders(folders or ())


Paths = Annotated[list[str] | None, typer.Argument(metavar="PATH", help="Files and folders; the default is `.`.")]
AnyFormat = Annotated[Format, typer.Option("--format", help="The output format.")]
TextOrJson = Annotated[PlainFormat, typer.Option("--format", help="The output format.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the report to a file.")]
ConfigFile = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="Use this config file.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")]
Everything = Annotated[bool, typer.Option("--all", help="Count every schema, not only the traced model outputs.")]
Pedantic = Annotated[bool, typer.Option("--pedantic", help="Also report what is usually harmless.")]
RuleFolders = Annotated[
    list[Path] | None,
    typer.Option(
        "--rules", metavar="DIR", callback=_use_rules, help="Also run the rules in this folder; may be repeated."
    ),
]
Hook = Annotated[
    bool, typer.Option("--hook", help="Count files as a folder does, and pass quietly when no schema is involved.")
]
Targets = Annotated[
    list[str] | None,
    typer.Option(
        "--target", metavar="TARGET", help="A provider or engine; may be repeated.", autocompletion=complete_target
    ),
]
Via = Annotated[str | None, typer.Option("--via", metavar="SDK", help="The SDK that converts the schema, or `none`.")]
Against = Annotated[str | None, typer.Option("--against", metavar="REF", help="The git ref to compare with.")]
SemanticsOption = Annotated[
    Semantics | None,
    typer.Option(help="`generated` assumes that a model writes only declared keys; `standard` is plain JSON Schema."),
]
Imports = Annotated[
    list[str] | None,
    typer.Option("--import", metavar="MODULE:NAME", help="Load a dynamic schema by running your code."),
]
Interpreter = Annotated[str | None, typer.Option("--python", metavar="PATH", help="The interpreter for --import.")]
ImportTimeout = Annotated[
    float, typer.Option("--import-timeout", metavar="SECONDS", min=0.1, help="The time limit for each --import.")
]
IMPORT_SECONDS = 30.0
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="NAME=ROLE", help="What a column holds: input, output, id, a hole or a field."),
]


def column_roles(values: list[str] | None) -> dict[str, str]:
    pairs = [value.rpartition("=") for value in values or ()]
    if not all(name.strip() and role.strip() for name, _, role in pairs):
        raise typer.BadParameter('write NAME=ROLE, as in "Ticket text=input"', param_hint="--column")
    return {name.strip(): role.strip() for name, _, role in pairs}


def split_commas(values: list[str] | None) -> tuple[str, ...]:
    """Let a repeatable option also take `a,b`."""
    return tuple(part.strip() for value in values or () for part in value.split(",") if part.strip())


def chosen_endpoint(flag: str | None) -> str | None:
    """Never from a file: a repository must not decide where cases and an API key are sent."""
    return flag or os.environ.get("SCHEMALINT_ENDPOINT") or None
