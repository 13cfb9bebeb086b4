"""The text report of `baseline`."""

from collections.abc import Iterator

from schemalint.lint.baselining import BaselineResult
from schemalint.report.terminal import Terminal
from schemalint.wording import count


def lines(result: BaselineResult, terminal: Terminal) -> Iterator[str]:
    if result.recorded or result.removed:
        held = f"{result.tree.display(result.path)} holds {count(result.recorded, 'finding')}"
        yield terminal.wrap(f"{held} ({result.added:,} added, {result.removed:,} removed).")
    else:
        yield "No findings to record."
