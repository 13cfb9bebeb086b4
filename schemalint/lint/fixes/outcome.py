"""What `check --fix` and `check --diff` return."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from schemalint.lint.finding import CheckResult, Finding
from schemalint.schema import Location

Status = Literal["fixed", "unsafe", "declined"]


class Fix(Struct, frozen=True):
    """What became of one finding's repair. `reason` says why it is unsafe, or was declined."""

    finding: Finding
    status: Status
    action: str
    reason: str = ""
    # What is left for the user to edit, each place with what to do there.
    by_hand: tuple[tuple[Location, str], ...] = ()


class FileChange(Struct, frozen=True):
    path: str
    before: str
    after: str


@dataclass(frozen=True, kw_only=True)
class FixResult(CheckResult):
    """The findings are those of the files as they now stand. A fix's finding is located in the text before any edit."""

    fixes: tuple[Fix, ...] = ()
    changes: tuple[FileChange, ...] = ()
    # Nothing was written.
    is_preview: bool = False
    # The findings that have a repair, and were left alone because the baseline accepts them.
    fixable_in_baseline: int = 0
