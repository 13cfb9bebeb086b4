"""Findings as annotations."""

from collections.abc import Iterable, Iterator

from schemalint.config.lint import FailOn
from schemalint.lint.finding import SEVERITY_RANK, CheckResult, Finding
from schemalint.lint.manual import as_markdown
from schemalint.lint.registry import get_rule
from schemalint.report.annotations.model import Annotation, in_repository
from schemalint.report.finding_groups import group_findings
from schemalint.tree import Tree


def annotations(result: CheckResult) -> Iterator[Annotation]:
    return of_findings(result.findings, result.tree, result.fail_on)


def of_findings(findings: Iterable[Finding], tree: Tree, fail_on: FailOn) -> Iterator[Annotation]:
    for entry in group_findings(findings):
        lead = entry.lead
        yield Annotation(
            lead.rule,
            as_markdown(get_rule(lead.rule)),
            lead.severity,
            entry.message,
            entry.help,
            in_repository(tree, lead.location),
            lead.schema,
            lead.pointer,
            fails=SEVERITY_RANK[lead.severity] >= SEVERITY_RANK[fail_on],
            sources=tuple(entry.sources),
            related=tuple((in_repository(tree, spot), label) for spot, label in lead.related),
        )
