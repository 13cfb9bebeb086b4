"""What a language's tracer saw code do with an output, before it is matched against a schema."""

from dataclasses import dataclass, field

from schemalint.consumers.model import Branch, Read

# A step into any element of a list, or any value of a map.
EACH = "[]"

# Keys or attribute names from the output's root down to one value.
Route = tuple[str, ...]


@dataclass
class Trace:
    reads: list[tuple[Route, Read]] = field(default_factory=list)
    branches: list[tuple[Route, Branch]] = field(default_factory=list)
    # Values that were dumped, stored or handed to unresolved code: whatever they hold may be read.
    escapes: set[Route] = field(default_factory=set)
