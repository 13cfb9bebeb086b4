"""The edits that a fix can ask for, stated on the schema. Each source turns them into edits of its own text."""

from dataclasses import dataclass
from typing import Literal

from schemalint.schema.pointer import Json


@dataclass(frozen=True)
class MoveField:
    """Declare the field at `pointer` directly before its sibling at `before`."""

    pointer: str
    before: str
    # Some targets generate optional keys last, wherever they are declared.
    make_required: bool = False


@dataclass(frozen=True)
class AddMember:
    """Add a value to the `enum` of the node at `pointer`."""

    pointer: str
    value: Json


@dataclass(frozen=True)
class MakeNullable:
    """Let the field at `pointer` be null. It stays required."""

    pointer: str
    # How a literal schema writes it; a class has only one way.
    spelling: Literal["type-list", "any-of", "nullable"] = "type-list"


Repair = MoveField | AddMember | MakeNullable
