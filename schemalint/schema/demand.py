"""What code asks of a value after it is parsed, over and above the schema."""

from msgspec import Struct

from schemalint.schema.location import Location
from schemalint.schema.pointer import Json

_BOUNDS = {">=": "minimum", ">": "exclusiveMinimum", "<=": "maximum", "<": "exclusiveMaximum"}
_LENGTHS = {">=": ("minLength", 0), ">": ("minLength", 1), "<=": ("maxLength", 0), "<": ("maxLength", -1)}
MIRRORED = {">=": "<=", ">": "<", "<=": ">=", "<": ">", "==": "=="}
OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">=", "==": "!=", "!=": "=="}


class Demand(Struct, frozen=True):
    """One test of a validator or a reader, as the keyword that would say it. A list's length is a `Length` too."""

    keyword: str
    value: Json
    location: Location


def comparison(sign: str, limit: object, location: Location, *, of_length: bool) -> list[Demand]:
    """The demand that a value, or its length, stand so to a limit."""
    if not isinstance(limit, int | float) or isinstance(limit, bool):
        return []
    if sign == "==" and of_length:
        return [Demand(keyword, limit, location) for keyword in ("minLength", "maxLength")]
    if sign not in _BOUNDS:
        return []
    if of_length:
        return [Demand(_LENGTHS[sign][0], limit + _LENGTHS[sign][1], location)]
    return [Demand(_BOUNDS[sign], limit, location)]


def membership(values: object, location: Location) -> list[Demand]:
    if not isinstance(values, list | tuple | dict):
        return []
    members = [value for value in values if value is not None]
    is_plain = members and all(type(member) in (str, int) for member in members)
    return [Demand("enum", members, location)] if is_plain else []
