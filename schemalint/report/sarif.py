"""SARIF 2.1.0, within the limits of GitHub code scanning."""

import json
from typing import Any
from urllib.parse import quote

from schemalint.report.annotations import NOT_DONE, Annotation, annotate
from schemalint.report.terminal import printable
from schemalint.result import Result
from schemalint.schema import Location
from schemalint.version import __version__

# GitHub keeps this many results of a run, and refuses a file with five times as many.
_MOST_RESULTS = 5_000
_LONGEST_DESCRIPTION = 1_024


def render(result: Result) -> str:
    annotations = annotate(result)
    notices = [_notification(a.message, a.location) for a in annotations if a.rule == NOT_DONE]
    located = [(a, a.location) for a in annotations if a.location and a.rule != NOT_DONE]
    if len(located) > _MOST_RESULTS:
        notices.append(_notification(f"{len(located) - _MOST_RESULTS:,} results of lower severity are left out", None))
        del located[_MOST_RESULTS:]
    rules = {annotation.rule: _rule(annotation) for annotation, _ in reversed(located)}
    # There is no `automationDetails`, which would override the category that the upload is given.
    run = {
        "tool": {"driver": {"name": "schemalint", "version": __version__, "rules": [rules[r] for r in sorted(rules)]}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": not result.errors, "toolExecutionNotifications": notices}],
        "results": [_result(annotation, location) for annotation, location in located],
    }
    document = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(document, indent=2) + "\n"


def _rule(annotation: Annotation) -> dict[str, Any]:
    prose = annotation.explanation.partition("\n## ")[0]
    return {
        "id": annotation.rule,
        "shortDescription": {"text": prose.partition("\n")[0][:_LONGEST_DESCRIPTION]},
        "fullDescription": {"text": " ".join(prose.split())[:_LONGEST_DESCRIPTION]},
        "help": {"text": annotation.explanation, "markdown": annotation.explanation},
    }


def _result(annotation: Annotation, location: Location) -> dict[str, Any]:
    related = [
        {"id": number, **_location(spot), "message": _message(printable(label))}
        for number, (spot, label) in enumerate(annotation.related, 1)
    ]
    return {
        "ruleId": annotation.rule,
        "level": annotation.severity,
        "message": _message(annotation.full_message, annotation.sources),
        "locations": [_location(location)],
        **({"relatedLocations": related} if related else {}),
        # `primaryLocationLineHash` is for upload-sarif to fill in, which warns of any value but its own.
        "partialFingerprints": {"schemalint/v1": annotation.fingerprint},
    }


def _message(text: str, sources: tuple[str, ...] = ()) -> dict[str, str]:
    # In SARIF, `[text](target)` is a link even in plain text.
    links = (f"\n[source]({quote(address, safe=':/?#&=%')})" for address in sources if address.startswith("http"))
    return {"text": text.replace("](", "\\](") + "".join(links)}


def _notification(text: str, location: Location | None) -> dict[str, Any]:
    return {"level": "error", "message": _message(text), "locations": [_location(location)] if location else []}


def _location(spot: Location) -> dict[str, Any]:
    region = {
        "startLine": spot.line,
        "startColumn": spot.column,
        "endLine": spot.line,
        "endColumn": spot.column + spot.length,
    }
    uri = quote(spot.path, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
