"""Hold a format-1 snapshot against a reading that has fingerprints.

Such a snapshot gives each unread part as its code and a digest that can no longer be made, so the code alone counts.
"""

import re

from schemalint.records import replace
from schemalint.schema import Schema, Unknown

# `code  # digest` in Python, and `code [digest]` in TypeScript.
_DIGEST = re.compile(r"  # [0-9a-f]{16}$| \[[0-9a-f]{12}\]$")
_BARE_DIGEST = re.compile(r"[0-9a-f]{16,}")


def on_equal_terms(old: Schema, new: Schema) -> tuple[Schema, Schema]:
    """The two versions, each with only what the other can know of its unread parts."""
    if _may_be_format_1(old) and _has_fingerprints(new):
        return _levelled(old, new)
    if _may_be_format_1(new) and _has_fingerprints(old):
        return _levelled(new, old)[::-1]
    return old, new


def is_format_1(schema: Schema) -> bool:
    """Whether this is a snapshot whose unread parts have no fingerprints."""
    return schema.partial and _may_be_format_1(schema)


def _has_fingerprints(schema: Schema) -> bool:
    return any(one.behind for one in schema.unknowns)


def _may_be_format_1(schema: Schema) -> bool:
    """A snapshot is read as a JSON file with no name."""
    return schema.language == "json" and schema.name is None and not _has_fingerprints(schema)


def _levelled(recorded: Schema, read: Schema) -> tuple[Schema, Schema]:
    # Where the record holds only a digest, or the reading no code, the two have only the place in common.
    blind = {_place(one) for one in recorded.unknowns if _BARE_DIGEST.fullmatch(one.source)}
    blind |= {_place(one) for one in read.unknowns if not one.source}

    def level(schema: Schema) -> Schema:
        # Format 1 knew one definition of each name.
        known = (one for one in schema.unknowns if one.affects != "variant")
        plain = (Unknown(one.pointer, one.reason, _code(one, blind), one.affects) for one in known)
        return replace(schema, unknowns=tuple({(_place(one), one.source): one for one in plain}.values()))

    return level(recorded), level(read)


def _place(unknown: Unknown) -> tuple[str, str]:
    return unknown.pointer, unknown.affects


def _code(unknown: Unknown, blind: set[tuple[str, str]]) -> str:
    if _place(unknown) in blind:
        return "..."
    return unknown.source if unknown.behind else _DIGEST.sub("", unknown.source)
