"""Files that hold many JSON values, such as cases and recorded outputs: JSON Lines, indented objects, or one array."""

import json
import re
from collections.abc import Iterable, Iterator

from schemalint.errors import SchemalintError
from schemalint.languages.documents.json_text import parse_json, read_json
from schemalint.schema import Schema
from schemalint.schema.pointer import Json
from schemalint.tree import Tree
from schemalint.wording import as_json

_BETWEEN_OBJECTS = re.compile(r"(?<=\n\})(?=\s*\n\{)")


def read_records(tree: Tree, path: str) -> Iterator[tuple[int, Json]]:
    """Each value of a file with the line on which it starts. A file that is one array yields its elements."""
    text = tree.read_text(path)
    lines = list(record_lines(text.split("\n")))
    if lines and lines[0][1].rstrip() == "{":
        lines = _spread_objects(text)
    elif lines and _is_one_document(lines):
        return _elements(text, path)
    return ((number, parse_json(line, path, number)) for number, line in lines)


def record_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, each with its number."""
    # Joining files that each begin with a byte order mark leaves marks at the start of lines.
    for number, line in enumerate((line.lstrip("\ufeff") for line in lines), 1):
        if line.strip() and not line.lstrip().startswith("//"):
            yield number, line


def _spread_objects(text: str) -> list[tuple[int, str]]:
    """One indented object after another, as `jq` prints them."""
    objects, number = [], 1
    for part in _BETWEEN_OBJECTS.split(text):
        body = part.lstrip()
        objects.append((number + part.count("\n", 0, len(part) - len(body)), body))
        number += part.count("\n")
    return objects


def _is_one_document(lines: list[tuple[int, str]]) -> bool:
    first = lines[0][1].strip()
    if not first.startswith(("[", "/*")) and first != "{":
        return False
    try:
        parse_json(first, "")
    except SchemalintError:
        return True
    return len(lines) == 1


def _elements(text: str, path: str) -> Iterator[tuple[int, Json]]:
    document = read_json(text, path)
    if not isinstance(document.value, list):
        yield document.locate("").line, document.value
        return
    for index, value in enumerate(document.value):
        yield document.locate(f"/{index}").line, value


def parse_output(text: str) -> Json:
    """What a model wrote, read as a program would: no comments or trailing commas. Raises `ValueError`."""
    try:
        value = parse_json(text, "")
    except SchemalintError as error:
        raise ValueError(error.failure.message if text.strip() else "it is empty") from None
    json.loads(text)
    return value


def as_record(value: Json, schema: Schema) -> dict[str, Json]:
    """A line of a file of outputs as a record with the key `output`. The line may be that, or the bare output."""
    own = {field.name for branch in schema.outline.root.branches for field in branch.fields}
    if not isinstance(value, dict):
        return {"output": value}
    # A schema may have a field called `output` too, and then only a key that the schema lacks tells a record.
    if "output" in value and ("output" not in own or (value.keys() & {"id", "input"}) - own):
        return value
    # As the JSON report of `verify` writes them.
    if {"id", "text"} <= value.keys() and "text" not in own and own & value.keys() <= {"id", "input"}:
        return {**value, "output": value["text"]}
    return {"output": value}


def output_text(record: dict[str, Json], schema: Schema) -> str:
    """A string under `output` is the model's raw text, unless a string is what the schema asks for."""
    output = record["output"]
    if isinstance(output, str) and (output.startswith('"') or "string" not in schema.outline.root.types):
        return output
    return as_json(output)
