"""The command line: one thin file for each command."""

import gc
import importlib
import io
import os
import sys
import traceback
from typing import Annotated

import typer

from schemalint.limits import RECURSION_LIMIT
from schemalint.version import __version__

COMMANDS = (
    *("check", "diff", "verify", "cases", "review", "list", "show"),
    *("release", "log", "rule", "init", "baseline", "server"),
)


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
    app = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"max_content_width": 120, "help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        module = importlib.import_module(f"{__name__}.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(module.command)
    return app


def collect_rarely() -> None:
    """Schemas and syntax trees are many small objects that live until the end, so collecting often is wasted work."""
    gc.set_threshold(3_000_000, 20, 20)


def collect_for_a_long_run() -> None:
    """A server or a watch lives long enough for its garbage to matter."""
    gc.enable()
    gc.set_threshold(100_000, 10, 10)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that lacks a character must not cost the report.
        sys.stdout.reconfigure(errors="backslashreplace")
    collect_rarely()
    sys.setrecursionlimit(RECURSION_LIMIT)
    try:
        build_app(sys.argv[1:])(prog_name="schemalint")
    except Exception as error:
        if os.environ.get("SCHEMALINT_DEBUG"):
            traceback.print_exc()
        # Python would exit with 1, which here means that the job was done and found something.
        print(f"error: {error!r:.300}\nThis is a bug in schemalint; SCHEMALINT_DEBUG=1 shows where.", file=sys.stderr)
        sys.exit(2)
    finally:
        # Otherwise Python takes every schema and syntax tree apart on its way out.
        # It must with torch loaded, or else native extensions print a report of leaks.
        if "torch" not in sys.modules:
            gc.freeze()
