"""A pull request's summary: findings, contract changes, the bump and verification."""

from collections.abc import Iterator

from schemalint.report.markdown import body
from schemalint.review import ReviewResult


def lines(result: ReviewResult) -> Iterator[str]:
    yield f"## schemalint: {result.outcome}"
    for part in result.parts:
        yield from ("", *body(part))
