"""The review page: the pages of its parts, one after the other."""

from typing import Any

from schemalint.report.html import body
from schemalint.review import ReviewResult


def view(result: ReviewResult) -> dict[str, Any]:
    return {"sections": [body(part) for part in result.parts]}
