"""What tracing hands to the reader: the things that models fill in, and the calls that send them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from schemalint.schema import Send
from schemalint.sources.base import UnresolvedCall
from schemalint.sources.python.symbols import Definition


@dataclass(frozen=True, order=True)
class Inline:
    """A schema written as an expression, at the `lineno` and `col_offset` of its syntax node."""

    path: str
    name: str
    line: int
    column: int


Origin = Definition | Inline


@dataclass(frozen=True)
class Traced:
    outputs: Mapping[Origin, Sequence[Send]] = field(default_factory=dict)
    unresolved: Sequence[UnresolvedCall] = ()
