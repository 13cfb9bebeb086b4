"""Make a repair in Python source, keeping its comments and layout."""

from schemalint.schema.repair import AddMember, MoveField, Repair
from schemalint.sources.base import Declined, Patch
from schemalint.sources.python.editing.dicts import patch_literal
from schemalint.sources.python.editing.members import add_member
from schemalint.sources.python.editing.moving import move_field
from schemalint.sources.python.editing.nullable import make_nullable
from schemalint.sources.python.index import ModuleIndex
from schemalint.sources.python.origins import Origin
from schemalint.sources.python.reading.code import Unreadable
from schemalint.sources.python.reading.reader import Reader


def patch(index: ModuleIndex, origin: Origin, repair: Repair) -> Patch:
    """Raises `Declined`."""
    try:
        reading = Reader(index).read(origin)
        if reading.is_literal:
            return patch_literal(reading, repair)
        if isinstance(repair, MoveField):
            return move_field(reading, repair)
        return add_member(reading, repair) if isinstance(repair, AddMember) else make_nullable(reading, repair)
    except Unreadable as error:
        raise Declined(str(error)) from None
