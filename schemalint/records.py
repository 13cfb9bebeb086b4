"""Copy a record with some of its fields changed, as `copy.replace` does from Python 3.13 on."""

import dataclasses
from typing import TYPE_CHECKING

from msgspec import Struct, structs

if TYPE_CHECKING:
    # mypy takes a struct for a dataclass, and then checks the changes against its fields.
    from dataclasses import replace as replace  # noqa: TID251
else:

    def replace(record, /, **changes):
        copy = structs.replace if isinstance(record, Struct) else dataclasses.replace  # noqa: TID251
        return copy(record, **changes)
