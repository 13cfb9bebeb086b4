"""The text report of `review`."""

from collections.abc import Iterator

from schemalint.report.terminal import Terminal
from schemalint.report.text import body
from schemalint.review import ReviewResult


def lines(result: ReviewResult, terminal: Terminal) -> Iterator[str]:
    for index, part in enumerate(result.parts):
        yield from [""] if index else []
        yield from (terminal.paint(f"== {part.command}", "bold"), "", *body(part, terminal))
