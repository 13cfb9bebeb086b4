"""`schemalint rule`."""

from pathlib import Path
from typing import Annotated

import typer

from schemalint.cli import options as shared
from schemalint.cli.running import run


def command(
    rule_id: Annotated[
        str | None,
        typer.Argument(metavar="ID", help="Leave it out to list the rules.", autocompletion=shared.complete_rule),
    ] = None,
    _rules: shared.RuleFolders = None,
    output_format: shared.TextOrJson = shared.PlainFormat.TEXT,
) -> None:
    """Explain a rule, with a bad and a good example."""
    from schemalint.lint.manual import RuleResult
    from schemalint.lint.registry import all_rules, get_rule, loading_failures
    from schemalint.tree import FolderTree

    def job() -> RuleResult:
        rules = (get_rule(rule_id),) if rule_id else tuple(all_rules().values())
        return RuleResult(tree=FolderTree(Path.cwd()), rules=rules, in_full=bool(rule_id), errors=loading_failures())

    run(job, RuleResult, output_format)
