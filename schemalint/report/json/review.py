"""The JSON report of `review`: each part's own document, or null for one that did not run."""

from typing import Any

from schemalint.report.json import as_document
from schemalint.review import ReviewResult


def document(result: ReviewResult) -> dict[str, Any]:
    return dict.fromkeys(("check", "diff", "verify")) | {part.command: as_document(part) for part in result.parts}
