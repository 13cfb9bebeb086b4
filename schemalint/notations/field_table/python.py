"""Read a table of fields, which a project's own wrapper turns into a schema or writes into a prompt."""

import ast
import re

from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.constants.evaluation import evaluate
from schemalint.languages.type_words import leading_type
from schemalint.notations.json_literal.python import Written, read_subschema
from schemalint.notations.python.gaps import gap
from schemalint.notations.python.reading import Reading
from schemalint.schema.pointer import Json, join

_NULL = re.compile(r"(?:\bor|\|) ?(?:null|None)\b|\bnull (?:if|when)\b|\b(?:optional|nullable)\b")


def read_table(table: Code) -> Reading:
    """Every field counts as required. Only their order can be edited."""
    reading = Reading(is_literal=True, locations={"": table.location}, paths={table.module.path})
    fields = {}
    for name, (key, value) in table.entries().items():
        pointer = join("", "properties", name)
        if isinstance(value.node, ast.Dict):
            fields[name] = read_subschema(reading, value, pointer, key)
        else:
            reading.locations[pointer] = key.location
            fields[name] = _field(value, pointer, reading)
    reading.document = {"type": "object", "properties": fields, "required": [*fields]}
    reading.subjects["/properties"] = [Written(table, None, table)]
    reading.paths.update(place.path for place in reading.locations.values())
    return reading


def _field(value: Code, pointer: str, reading: Reading) -> Json:
    try:
        text = evaluate(value)
    except Unreadable as error:
        reading.unknowns.append(gap(value, error).at(pointer))
        return {}
    if not isinstance(text, str):
        reading.unknowns.append(gap(value, "it names no type").at(pointer))
        return {}
    kind, rest = leading_type(text) or ("string", text)
    node: dict[str, Json] = {"type": [kind, "null"] if _NULL.search(rest) else kind}
    return node | {"description": rest} if rest else node
