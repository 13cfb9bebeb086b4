"""The JSON report of `check`."""

from typing import Any

from schemalint.lint.finding import CheckResult, Finding
from schemalint.lint.fixes.outcome import FixResult
from schemalint.report.json.places import position, unresolved_calls
from schemalint.tree import Tree


def document(result: CheckResult) -> dict[str, Any]:
    tree = result.tree
    return {
        "findings": [finding_document(finding, tree) for finding in result.findings],
        "unchecked": [
            {"schema": tree.display(gap.schema), "pointer": gap.pointer, "reason": gap.reason}
            for gap in result.unchecked
        ],
        "unresolved": unresolved_calls(result.unresolved, tree),
        "coverage": {
            "schemas": len(result.schemas),
            "partial": sum(schema.partial for schema in result.schemas),
            "without_target": result.without_target,
            "suppressed": result.suppressed,
            "baselined": result.baselined,
        },
        **(_fixes(result) if isinstance(result, FixResult) else {}),
    }


def _fixes(result: FixResult) -> dict[str, Any]:
    return {
        "fixes": [
            {
                **finding_document(fix.finding, result.tree),
                "status": fix.status,
                "action": fix.action,
                "reason": fix.reason,
                "by_hand": [{**position(spot, result.tree), "label": task} for spot, task in fix.by_hand],
            }
            for fix in result.fixes
        ],
        "changed_files": [result.tree.display(change.path) for change in result.changes],
    }


def finding_document(finding: Finding, tree: Tree) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "help": finding.help,
        "schema": tree.display(finding.schema),
        **position(finding.location, tree),
        "pointer": finding.pointer,
        "owner": finding.owner,
        "field": finding.field,
        "target": finding.target,
        "keyword": finding.keyword,
        "keywords": list(finding.keywords or filter(None, [finding.keyword])),
        "source": finding.source,
        "related": [{**position(spot, tree), "label": label} for spot, label in finding.related],
        "fixable": finding.repair is not None,
    }
