"""The text report of `rule`."""

from collections.abc import Iterator

from schemalint.lint.manual import RuleResult, as_markdown, default_of
from schemalint.lint.rule import Rule
from schemalint.report.terminal import Terminal


def lines(result: RuleResult, terminal: Terminal) -> Iterator[str]:
    if result.in_full:
        for rule in result.rules:
            yield from _explanation(rule, terminal)
        return
    width = max(len(rule.id) for rule in result.rules)
    for family in sorted({rule.family for rule in result.rules}):
        yield terminal.paint(family, "bold")
        for rule in (rule for rule in result.rules if rule.family == family):
            yield terminal.wrap(f"{rule.id:{width}}  {default_of(rule):8}  {rule.summary}", indent=2)


def _explanation(rule: Rule, terminal: Terminal) -> Iterator[str]:
    markdown = f"# {rule.id} ({rule.family}, {default_of(rule)})\n\n{as_markdown(rule)}"
    if not terminal.width:
        yield markdown
        return
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console(width=min(terminal.width, 100), color_system="standard" if terminal.color else None)
    with console.capture() as captured:
        console.print(Markdown(markdown, code_theme="ansi_dark"))
    yield from (line.rstrip() for line in captured.get().splitlines())
