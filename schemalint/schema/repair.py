"""The edits that a fix can ask for, stated on the schema. Each source turns them into edits of its own text."""

from typing import Literal

from msgspec import Struct

from schemalint.schema.pointer import Json


class MoveField(Struct, frozen=True):
    """Declare the field at `pointer` directly before its sibling at `before`."""

    pointer: str
    before: str
    # Some targets generate optional keys last, wherever they are declared.
    make_required: bool = False


class Describe(Struct, frozen=True):
    """End the description of the field at `pointer` with a sentence, which holds no quote or backslash."""

    pointer: str
    sentence: str

    def after(self, description: str) -> str:
        """What to add to a description."""
        if not description or description[-1].isspace():
            return self.sentence
        return f"{'' if description[-1] in '.!?' else '.'} {self.sentence}"


class AddMember(Struct, frozen=True):
    """Add a value to the `enum` of the node at `pointer`."""

    pointer: str
    value: Json
    hint: Describe | None = None


class MakeNullable(Struct, frozen=True):
    """Let the field at `pointer` be null. It stays required."""

    pointer: str
    # How a literal schema writes it; a class has only one way.
    spelling: Literal["type-list", "any-of", "nullable"] = "type-list"
    hint: Describe | None = None


Repair = MoveField | AddMember | MakeNullable | Describe


def hint_of(repair: Repair | None) -> Describe | None:
    """What tells the model when to use the value that a repair allows."""
    return repair.hint if isinstance(repair, AddMember | MakeNullable) else None
