"""The JSON report of `rule`."""

from typing import Any

from schemalint.lint.manual import RuleResult, as_markdown


def document(result: RuleResult) -> dict[str, Any]:
    return {
        "rules": [
            {
                "id": rule.id,
                "family": rule.family,
                "severity": rule.severity,
                "pedantic": rule.pedantic,
                "summary": rule.summary,
                "explanation": as_markdown(rule),
            }
            for rule in result.rules
        ]
    }
