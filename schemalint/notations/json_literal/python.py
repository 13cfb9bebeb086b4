"""Read a JSON Schema that is written as a dict, keeping the place of every key."""

import ast

from msgspec import Struct

from schemalint.calls.spellings import catalog
from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.constants.evaluation import evaluate, plain
from schemalint.languages.python.nodes import assigned_to
from schemalint.languages.python.scopes import parent_of
from schemalint.limits import MAX_NESTING
from schemalint.notations.genai import objects as genai
from schemalint.notations.python.gaps import changes, gap
from schemalint.notations.python.reading import Reading
from schemalint.schema.keywords import ANNOTATIONS, SCHEMA_LISTS, SCHEMA_MAPS, SINGLE_SCHEMAS
from schemalint.schema.pointer import Json, join


class Written(Struct, frozen=True):
    """The display behind a node, and for an entry of a dict, its key and its value as they stand there."""

    display: Code
    key: Code | None = None
    value: Code | None = None


def literal_in(code: Code) -> Code | None:
    """The schema that an expression writes out, or that a helper builds for it, perhaps inside a tool's envelope."""
    source = code.followed() if isinstance(code.node, ast.Call) else code
    if source is code or not source.is_mapping:
        return source if source.is_mapping or genai.is_schema_object(source) else None
    while source.is_mapping and "properties" not in (held := source.named()):
        if (inner := next((held[key] for key in held if key in catalog().words["envelope-keys"]), None)) is None:
            break
        source = inner.followed()
    return source


def read_literal(literal: Code, code: Code) -> Reading:
    """`code` is the literal itself, or the call that has it built."""
    reading = Reading(is_literal=True)
    reading.document = _Literal(reading).schema(literal, "", None)
    reading.paths.add(literal.module.path)
    reading.locations[""] = code.location
    reading.paths.update(place.path for place in reading.locations.values())
    variable = assigned_to(parent_of(code.node))
    if isinstance(variable, ast.Name) and (uses := code.lookup.names.changes(variable)):
        reading.unknowns.append(changes(code, variable.id, uses, variable).at(""))
    return reading


def read_subschema(reading: Reading, code: Code, pointer: str, key: Code) -> Json:
    """One that stands in another notation. Its places and unknowns go into `reading`."""
    return _Literal(reading).schema(code, pointer, key)


class _Literal:
    """A subschema that is computed becomes `{}`, and a keyword that is computed is left out. Both are marked."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    def schema(self, code: Code, pointer: str, key: Code | None) -> Json:
        try:
            source = self._note(code, pointer, key)
            if not source.is_mapping and not genai.is_schema_object(source):
                return plain(evaluate(code))
            entries = source.entries() if source.is_mapping else genai.entries(source)
        except Unreadable as error:
            self._mark(pointer, code, error, is_text=False)
            return {}
        node = {}
        for name, (place, value) in entries.items():
            try:
                node[str(name)] = self._keyword(name, value, join(pointer, name), place)
            except Unreadable as error:
                self._mark(pointer, value, error, is_text=name in ANNOTATIONS)
        # The SDK takes a type's name in either case.
        if not source.is_mapping and isinstance(node.get("type"), str):
            node["type"] = node["type"].lower()
        return node

    def _keyword(self, name: str, code: Code, pointer: str, key: Code) -> Json:
        source = self._note(code, pointer, key)
        if name == "type" and (member := genai.type_name(source)):
            return member
        is_list = isinstance(source.node, ast.List | ast.Tuple)
        is_list = is_list and not any(isinstance(element.node, ast.Starred) for element in source.elements)
        if name in SCHEMA_MAPS and source.is_mapping:
            entries = source.entries().items()
            return {str(name): self.schema(value, join(pointer, name), place) for name, (place, value) in entries}
        if name in SCHEMA_LISTS and is_list:
            return [self.schema(element, join(pointer, index), None) for index, element in enumerate(source.elements)]
        if name in SINGLE_SCHEMAS:
            return self.schema(code, pointer, key)
        for index, element in enumerate(source.elements if is_list else ()):
            self._reading.locations[join(pointer, index)] = element.location
        return plain(evaluate(code))

    def _note(self, code: Code, pointer: str, key: Code | None) -> Code:
        self._reading.locations[pointer] = (key or code).location
        if pointer.count("/") > MAX_NESTING:
            raise Unreadable("it is nested too deeply")
        source = code.followed()
        self._reading.subjects[pointer] = [Written(source, key, code)]
        return source

    def _mark(self, pointer: str, code: Code, error: Unreadable, is_text: bool) -> None:
        self._reading.unknowns.append(gap(code, error, "text" if is_text else "shape").at(pointer))
