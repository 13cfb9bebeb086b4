"""GitLab's Code Quality report."""

import json
from typing import Any

from schemalint.report.annotations import Annotation, annotate
from schemalint.result import Result
from schemalint.schema import Location

_SEVERITIES = {"error": "critical", "warning": "major", "note": "info"}


def render(result: Result) -> str:
    return json.dumps([_issue(annotation) for annotation in annotate(result)], indent=2) + "\n"


def _issue(annotation: Annotation) -> dict[str, Any]:
    spot = annotation.location or Location(".gitlab-ci.yml")
    return {
        "description": annotation.full_message,
        "check_name": annotation.rule,
        "fingerprint": annotation.fingerprint,
        "severity": _SEVERITIES[annotation.severity],
        "location": {"path": spot.path, "lines": {"begin": spot.line}},
    }
