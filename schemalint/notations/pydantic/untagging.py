"""Take the markers out of a generated schema, and keep what they say about its nodes."""

from typing import Any

from schemalint.languages.python.constants.evaluation import plain
from schemalint.notations.pydantic.blueprint import Blueprint, Choices, FieldPlan
from schemalint.notations.pydantic.tags import Carried, reveal_pattern
from schemalint.notations.python.gaps import Gap
from schemalint.notations.python.reading import Reading
from schemalint.schema import Location, Part
from schemalint.schema.pointer import Json, join, split


def untag(tagged: dict[str, Any], location: Location) -> Reading:
    reading = Reading(locations={"": location})
    reading.document = _strip(tagged, "", None, reading)
    reading.unknowns = list(dict.fromkeys(reading.unknowns))
    reading.paths.update(place.path for place in reading.locations.values())
    return reading


def _strip(value: Any, pointer: str, owner: Blueprint | None, reading: Reading) -> Json:
    if isinstance(value, str):
        return reveal_pattern(plain(value))
    if isinstance(value, list | tuple):
        return [_strip(item, join(pointer, index), owner, reading) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return plain(value)
    subjects = [held.subject for held in value.values() if isinstance(held, Carried)]
    inner = next((subject for subject in subjects if isinstance(subject, Blueprint)), owner)
    names = {key: reveal_pattern(str(plain(key))) for key, held in value.items() if not isinstance(held, Carried)}
    node = {name: _strip(value[key], join(pointer, name), inner, reading) for key, name in names.items()}
    if subjects:
        reading.subjects[pointer] = subjects
    for subject in subjects:
        _record(subject, pointer, node, owner, reading)
    return node


def _record(subject: object, pointer: str, node: Json, owner: Blueprint | None, reading: Reading) -> None:
    match subject:
        case Gap():
            reading.unknowns.append(subject.at(pointer))
        case Choices():
            _record_members(subject, pointer, node, reading)
        case FieldPlan():
            reading.locations[pointer] = subject.location
            if subject.demands:
                reading.demands[pointer] = subject.demands
            *_, keyword, key = split(pointer)
            if keyword == "properties" and key != subject.name:
                reading.attributes[pointer] = subject.name
            if owner and subject.owner is not owner:
                reading.inherited[pointer] = subject.owner.name
        case Blueprint():
            reading.paths |= subject.paths
            if pointer:
                reading.locations.setdefault(pointer, subject.location)
                reading.parts.append(Part(pointer, subject.location.path, subject.name))
            for inner in (*subject.gaps, subject.choices):
                _record(inner, pointer, node, owner, reading)


def _record_members(choices: Choices, pointer: str, node: Json, reading: Reading) -> None:
    places = {repr(plain(value)): place for value, place in reversed(choices.members)}
    members = node.get("enum")
    for position, member in enumerate(members if isinstance(members, list) else ()):
        if place := places.get(repr(member)):
            reading.locations[join(pointer, "enum", position)] = place
