"""What a language's tracer saw code do with an output, before it is matched against a schema."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from schemalint.consumers.model import Branch, ExitKind, Keys, Tested
from schemalint.schema import Location

# `unread` stops once no field can be unread. `exits` also follows plain values, and the text that is made of them.
Goal = Literal["unread", "reads", "exits"]


class Departure(NamedTuple):
    """An exit that may yet turn out to be a prompt. `calls` are those that it lies within, innermost first."""

    keys: Keys
    kind: ExitKind = "unknown"
    # None where the value was lost from sight.
    location: Location | None = None
    calls: tuple[Hashable, ...] = ()


@dataclass
class Trace:
    # Each read, to whether it fails on null.
    reads: dict[tuple[Keys, Location], bool] = field(default_factory=dict)
    branches: dict[tuple[Keys, Location], Branch] = field(default_factory=dict)
    # Values that were dumped, stored or handed to unresolved code: whatever they hold may be read.
    escapes: set[Keys] = field(default_factory=set)
    departures: set[Departure] = field(default_factory=set)
    # The calls whose arguments make this output's own prompt.
    requests: set[Hashable] = field(default_factory=set)

    def branch(self, keys: Keys, head: Location, values: Iterable[Tested], has_default: bool) -> None:
        """Add an arm to the chain, `match`, `switch` or look-up that starts at `head`."""
        known = self.branches.get((keys, head), Branch(head, ()))
        if tested := sorted({*known.values, *values}, key=lambda pair: (pair[1], repr(pair[0]))):
            self.branches[keys, head] = Branch(head, tuple(tested), known.has_default or has_default)
