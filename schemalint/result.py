"""What every command's result has in common."""

from dataclasses import dataclass, field
from typing import ClassVar

from schemalint.errors import Failure
from schemalint.tree import Tree


@dataclass(frozen=True, kw_only=True)
class Result:
    """Paths and ids in a result are relative to `tree.root`; reports pass them through `tree.display`."""

    command: ClassVar[str]

    tree: Tree = field(repr=False, compare=False)
    errors: tuple[Failure, ...] = ()

    @property
    def schema_ids(self) -> list[str]:
        """The schemas that were judged."""
        return []

    @property
    def failed(self) -> bool:
        """Whether the job found something that should stop a merge."""
        return False

    @property
    def exit_code(self) -> int:
        return 2 if self.errors else int(self.failed)

    @property
    def outcome(self) -> str:
        return ("passed", "failed", "incomplete")[self.exit_code]
