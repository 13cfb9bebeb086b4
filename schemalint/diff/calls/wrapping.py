"""The whole shape that a call sends: its schemas inside their wrappers."""

from collections.abc import Sequence

from schemalint.calls.model import Wrapper
from schemalint.records import replace
from schemalint.schema import Location, Schema
from schemalint.schema.location import TableMap
from schemalint.schema.pointer import Json


def whole(members: Sequence[Schema], wrappers: Sequence[Wrapper], place: Location) -> Schema:
    """Several members make a union. It has the id of the first, and every node is shown at `place`."""
    homes = {f"/$defs/{index}": member for index, member in enumerate(members)}
    definitions = {str(index): _moved(member.document, home) for index, (home, member) in enumerate(homes.items())}
    options: list[Json] = [{"$ref": f"#{home}"} for home in homes]
    root: dict[str, Json] = {"anyOf": options} if len(options) > 1 else {"$ref": "#/$defs/0"}
    for wrapper in reversed(wrappers):
        if wrapper == "list":
            root = {"type": "array", "items": root}
        elif wrapper == "map":
            root = {"type": "object", "additionalProperties": root}
        elif wrapper == "partial":
            definitions = {name: _with_nothing_required(value) for name, value in definitions.items()}
        elif wrapper != "union":
            root = {"anyOf": [root, {"type": wrapper.removeprefix("or ")}]}
    return replace(
        members[0],
        document={**root, "$defs": definitions},
        source_map=TableMap({"": place}),
        parts=(),
        unknowns=tuple(
            replace(gap, pointer=home + gap.pointer) for home, member in homes.items() for gap in member.unknowns
        ),
        attributes={home + at: name for home, member in homes.items() for at, name in member.attributes.items()},
        inherited={},
    )


def spelled(names: Sequence[str], wrappers: Sequence[Wrapper]) -> str:
    text = " or ".join(f"`{name}`" for name in names)
    for wrapper in reversed(wrappers):
        if wrapper in ("list", "map"):
            text = f"a {wrapper} of {text}"
        elif wrapper != "union":
            text = f"any part of {text}" if wrapper == "partial" else f"{text} {wrapper}"
    return text


def _moved(value: Json, home: str) -> Json:
    if isinstance(value, list):
        return [_moved(item, home) for item in value]
    if not isinstance(value, dict):
        return value
    moved = {key: _moved(item, home) for key, item in value.items()}
    if isinstance(reference := value.get("$ref"), str) and reference.partition("/")[0] == "#":
        moved["$ref"] = f"#{home}{reference[1:]}"
    return moved


def _with_nothing_required(value: Json) -> Json:
    if not isinstance(value, dict):
        return value
    return {
        key: _with_nothing_required(item)
        for key, item in value.items()
        if not (key == "required" and isinstance(item, list))
    }
