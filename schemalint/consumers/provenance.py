"""Walk back from a value that is validated, to tell whether it is an old output."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from schemalint.consumers.model import Source

Code = TypeVar("Code", bound=Hashable)
_MAX_STEPS = 300
_GRAVEST_FIRST: tuple[Source, ...] = ("storage", "model", "unknown")


def source_of(values: Iterable[Code], behind: Callable[[Code], Iterable[Code | Source]]) -> Source:
    """`behind` takes one step back towards where a value was made."""
    pending, found = list(values), set[str]()
    for node in pending:
        for lead in behind(node) if len(pending) < _MAX_STEPS else ():
            if isinstance(lead, str):
                found.add(lead)
            elif lead not in pending:
                pending.append(lead)
    return next((one for one in _GRAVEST_FIRST if one in found), "code")
