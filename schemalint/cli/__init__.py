"""The command line: one thin file for each command."""

import importlib
import sys
from typing import Annotated

import typer

from schemalint.version import __version__

COMMANDS = ("check", "diff", "verify", "review", "list", "show", "release", "log", "rule", "init", "baseline")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"schemalint {__version__}")
        raise typer.Exit


def _root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Lint, diff and verify the schemas that language models decode against."""


def build_app(arguments: list[str]) -> typer.Typer:
    """Only the command that was asked for is loaded, which keeps a hook quick."""
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_root)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        app.command(name)(importlib.import_module(f"{__name__}.{name}").command)
    return app


def main() -> None:
    build_app(sys.argv[1:])(prog_name="schemalint")
