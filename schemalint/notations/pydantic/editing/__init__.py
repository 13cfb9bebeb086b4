"""Make a repair in Python source, keeping its comments and layout."""

from schemalint.languages.editing.patch import Patch
from schemalint.notations.pydantic.editing.describing import describe
from schemalint.notations.pydantic.editing.dicts import patch_literal
from schemalint.notations.pydantic.editing.members import add_member
from schemalint.notations.pydantic.editing.moving import move_field
from schemalint.notations.pydantic.editing.nullable import make_nullable
from schemalint.notations.python.reading import Reading
from schemalint.schema.repair import AddMember, Describe, MoveField, Repair


def patch(reading: Reading, repair: Repair) -> Patch:
    """Raises `Declined` or `Unreadable`."""
    if reading.is_literal:
        return patch_literal(reading, repair)
    if isinstance(repair, Describe):
        return describe(reading, repair)
    if isinstance(repair, MoveField):
        return move_field(reading, repair)
    return add_member(reading, repair) if isinstance(repair, AddMember) else make_nullable(reading, repair)
