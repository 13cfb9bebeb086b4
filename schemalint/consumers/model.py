"""What is known about the readers of a schema's fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from schemalint.schema import Location
from schemalint.schema.pointer import Json


class State(Enum):
    READ = "read"
    UNREAD = "unread"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Read:
    """One place where code takes a field's value."""

    location: Location
    # The value is used in a way that fails on null (a method call, arithmetic, a loop) with no test before it.
    fails_on_null: bool = False


@dataclass(frozen=True)
class Branch:
    """A comparison, `if` chain, `match`, `switch` or table look-up on a field's value."""

    location: Location
    # The constants that it tests for, each with the place of its test.
    values: tuple[tuple[Json, Location], ...]
    # Some arm takes every other value.
    has_default: bool = False


@dataclass(frozen=True)
class FieldUsage:
    state: State = State.UNKNOWN
    reads: tuple[Read, ...] = ()
    branches: tuple[Branch, ...] = ()


@dataclass(frozen=True)
class Usage:
    """Keyed by the pointer of each field. A field that is not listed is unknown."""

    fields: Mapping[str, FieldUsage] = field(default_factory=dict)

    def of(self, pointer: str) -> FieldUsage:
        return self.fields.get(pointer) or FieldUsage()

    @property
    def unread(self) -> set[str]:
        return {pointer for pointer, one in self.fields.items() if one.state is State.UNREAD}
