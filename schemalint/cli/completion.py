"""Set up a shell to complete commands, flags, rules and targets."""

import os
from functools import partial
from pathlib import Path

import click

# For each shell: where its script goes, and the file that must load it.
_PLACES = {
    "bash": (".bash_completions/schemalint.sh", ".bashrc"),
    "zsh": (".zfunc/_schemalint", ".zshrc"),
    "fish": (".config/fish/completions/schemalint.fish", None),
}
_LOADING = {"bash": "source '{script}'", "zsh": "fpath+=~/.zfunc; autoload -Uz compinit; compinit"}


def _shell() -> str:
    if (shell := Path(os.environ.get("SHELL", "")).name) not in _PLACES:
        raise click.UsageError("SHELL must name bash, zsh or fish")
    return shell


def _script(context: click.Context) -> str:
    from click.shell_completion import get_completion_class

    completer = get_completion_class(_shell())
    assert completer
    return completer(context.command, {}, "schemalint", "_SCHEMALINT_COMPLETE").source()


def _show(context: click.Context, _parameter: click.Parameter, is_wanted: bool) -> None:
    if is_wanted and not context.resilient_parsing:
        click.echo(_script(context))
        context.exit()


def _install(context: click.Context, _parameter: click.Parameter, is_wanted: bool) -> None:
    if not is_wanted or context.resilient_parsing:
        return
    own, startup = _PLACES[_shell()]
    script = Path.home() / own
    try:
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(_script(context), "utf-8")
        if startup:
            _add_line(Path.home() / startup, os.fsencode(_LOADING[_shell()].format(script=script)))
    except OSError as error:
        raise click.UsageError(f"cannot write {error.filename}: {error.strerror}") from None
    click.echo(f"Wrote {script}. Completion works from the next shell on.")
    context.exit()


def _add_line(file: Path, line: bytes) -> None:
    with file.open("a+b") as opened:
        opened.seek(0)
        if line not in opened.read():
            opened.write(b"\n%s\n" % line)


_flag = partial(click.option, is_flag=True, is_eager=True, expose_value=False)
install = _flag("--install-completion", callback=_install, help="Install completion for your shell.")
show = _flag("--show-completion", callback=_show, help="Print that script, to install it yourself.")
