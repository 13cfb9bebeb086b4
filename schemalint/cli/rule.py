"""`schemalint rule`."""

from pathlib import Path

import click

from schemalint.cli import options as shared
from schemalint.cli.running import run


@click.command()
@click.argument(
    "rule_id",
    required=False,
    metavar="[ID]",
    help="Leave it out to list the rules.",
    shell_complete=shared.complete_rule,
)
@shared.rule_folders
@shared.text_or_json
def command(rule_id: str | None, output_format: str) -> None:
    """Explain a rule, with a bad and a good example."""
    from schemalint.lint.manual import RuleResult
    from schemalint.lint.registry import all_rules, get_rule, loading_failures
    from schemalint.tree import FolderTree

    def job() -> RuleResult:
        rules = (get_rule(rule_id),) if rule_id else tuple(all_rules().values())
        return RuleResult(tree=FolderTree(Path.cwd()), rules=rules, in_full=bool(rule_id), errors=loading_failures())

    run(job, RuleResult, output_format)
