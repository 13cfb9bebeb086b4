"""The command line: one thin file for each command."""

import gc
import importlib
import io
import os
import sys
import traceback

import click

from schemalint.cli import completion
from schemalint.limits import RECURSION_LIMIT
from schemalint.version import __version__

COMMANDS = (
    *("check", "diff", "verify", "cases", "review", "list", "show"),
    *("release", "log", "rule", "init", "baseline", "server"),
)


class _Commands(click.Group):
    """Only the command that was asked for is loaded, which keeps a hook quick."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in [cmd_name] if cmd_name in COMMANDS else COMMANDS:
            # A misspelt name loads them all, from which click suggests the nearest.
            self.add_command(importlib.import_module(f"{__name__}.{name}").command, name)
        return self.commands.get(cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # Click would exit with 1, which here means that the job was done and found something.
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"max_content_width": 120, "help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="schemalint %(version)s", help="Print the version and exit.")
@completion.install
@completion.show
def app() -> None:
    """Lint, diff and verify the schemas that language models decode against."""


def collect_rarely() -> None:
    """Schemas and syntax trees are many small objects that live until the end, so collecting often is wasted work."""
    gc.set_threshold(3_000_000, 20, 20)


def collect_for_a_long_run() -> None:
    """A server or a watch lives long enough for its garbage to matter. Small generations keep its pauses short."""
    gc.enable()
    gc.set_threshold(50_000, 1, 80)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that lacks a character must not cost the report.
        sys.stdout.reconfigure(errors="backslashreplace")
    collect_rarely()
    sys.setrecursionlimit(RECURSION_LIMIT)
    try:
        app(prog_name="schemalint")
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
