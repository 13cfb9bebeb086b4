"""Refuse a label that no valid output could match, which would score zero whatever the model wrote."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from schemalint.contracts.cases import Case
from schemalint.contracts.records import parse_output
from schemalint.errors import SchemalintError, unknown_name
from schemalint.schema.pointer import Json
from schemalint.schema.referee import Referee
from schemalint.verify.labels import Absent, Label, plain
from schemalint.verify.matching import same
from schemalint.verify.slots import Slot
from schemalint.wording import as_json, shown

# A place in one version, with the judge of that version's document.
Place = tuple[Slot, Referee]


def check_attainable(case: Case, label: Label, roots: Sequence[Place]) -> None:
    """`roots` are the versions that the case is for."""
    for value, slot in _unattainable(label, roots):
        message = f"`{slot.path}` is expected to be {shown(value, 80)}, which no version of the schema allows"
        if isinstance(value, str) and (members := [one for one in slot.members or () if isinstance(one, str)]):
            message += f" ({unknown_name('value', value[:80], members)})"
        raise SchemalintError(f"{message}; correct it, or list the field under `absent`", case.path, case.line)


def _unattainable(label: Label, places: Sequence[Place]) -> Iterator[tuple[Json, Slot]]:
    if not places or isinstance(label, Absent) or places[0][0].scorer:
        return
    if isinstance(label, dict) and any(slot.children for slot, _ in places):
        for name, held in label.items():
            yield from _unattainable(held, [(one, judge) for slot, judge in places if (one := slot.child_named(name))])
    elif isinstance(label, list) and (lists := [place for place in places if _has_room(place[0], len(label))]):
        if all(slot.item for slot, _ in lists):
            items = [(slot.item, judge) for slot, judge in lists if slot.item]
            yield from (found for item in label for found in _unattainable(item, items))
    elif not any(_can_match(plain(label), *place) for place in places):
        yield plain(label), places[0][0]


def _has_room(slot: Slot, length: int) -> bool:
    bounds = (branch.get("maxItems") for node in slot.nodes for branch in node.branches if "array" in branch.types)
    return any(most is None or length <= most for most in bounds)


def _can_match(value: Json, slot: Slot, referee: Referee) -> bool:
    settings = slot.settings
    if slot.members is not None:
        listed = (slot.spelling.get(one, one) if isinstance(one, str) else one for one in slot.members)
        return any(same(value, member, settings) for member in (*listed, slot.get("default")))
    # A map is compared whole and loosely, and a tolerance reaches values that no list of spellings has.
    types = {name for node in slot.nodes for name in node.types}
    if isinstance(value, dict) and "object" in types:
        return True
    if (settings.tolerance or settings.relative_tolerance) and type(value) in (int, float):
        return not types or bool(types & {"number", "integer", "string"})
    spellings = (one for one in _spellings(value) if one is value or same(value, one, settings))
    return any(referee.accepts(one, node.pointer) is not False for one in spellings for node in slot.nodes)


def _spellings(value: Json) -> Iterator[Json]:
    yield value
    if not isinstance(value, str):
        yield as_json(value)
        return
    text = " ".join(value.split())
    yield from (text, text.lower(), text.upper(), text.title(), text.capitalize())
    with suppress(ValueError):
        yield parse_output(text)
