"""The annotations of every part of a review."""

from collections.abc import Iterator

from schemalint.report.annotations import Annotation, body
from schemalint.review import ReviewResult


def annotations(result: ReviewResult) -> Iterator[Annotation]:
    for part in result.parts:
        yield from body(part)
