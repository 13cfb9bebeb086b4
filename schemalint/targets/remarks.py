"""What `show` says beside the schema that it prints."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from schemalint.records import replace

# `lost`: a constraint is gone. `changed`: the output is narrowed or respelt. `unenforced`: a constraint is still there
# and a target ignores it. `obstacle`: a target refuses the schema. `unchecked`: it could not be told.
RemarkKind = Literal["obstacle", "lost", "unenforced", "changed", "unchecked"]


class Remark(Struct, frozen=True):
    """`pointer` is as declared."""

    kind: RemarkKind
    pointer: str
    keyword: str | None
    message: str
    targets: tuple[str, ...] = ()


def merged(remarks: Iterable[Remark]) -> list[Remark]:
    """Equal remarks as one, naming all their targets, in order of pointer."""
    targets: dict[Remark, tuple[str, ...]] = {}
    for remark in sorted(remarks, key=lambda remark: remark.pointer):
        bare = replace(remark, targets=())
        targets[bare] = tuple(dict.fromkeys((*targets.get(bare, ()), *remark.targets)))
    return [replace(bare, targets=names) for bare, names in targets.items()]
