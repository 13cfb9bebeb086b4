"""Read a file of recorded outputs, and refuse one whose lines are in some other form."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from schemalint.contracts.cases import Case, parse_case
from schemalint.contracts.records import as_record, output_text, parse_output, read_records
from schemalint.errors import SchemalintError
from schemalint.schema import Schema
from schemalint.schema.pointer import Json
from schemalint.tree import Tree
from schemalint.verify.decoding.request import Completion
from schemalint.verify.slots import declared_fields
from schemalint.verify.variants import Variant
from schemalint.wording import listing

_CASE_KEYS = ("id", "input", "expected", "absent", "version", "format_version")


@dataclass(frozen=True)
class Record:
    """`case` holds what the line itself says. Where that is no `id`, the case is named for its line."""

    id: str | None
    case: Case
    completion: Completion

    @property
    def is_nameless(self) -> bool:
        return self.id is None and not self.case.input.strip()


@dataclass(frozen=True)
class Log:
    path: str
    variant: Variant
    records: list[Record]


def read_log(tree: Tree, path: str, variant: Variant) -> Log:
    """A line is an output, or a record that holds one and may name its case."""
    lines = list(read_records(tree, path))
    if not lines:
        raise SchemalintError("the file holds no outputs", path)
    _check_understood(lines, variant.schema, path)
    return Log(path, variant, [_record(value, variant.schema, path, line) for line, value in lines])


def _record(value: Json, schema: Schema, path: str, line: int) -> Record:
    record = as_record(value, schema)
    # Exports from tables write null or nothing for an empty cell.
    stated = {key: record[key] for key in _CASE_KEYS if record.get(key) not in (None, "")}
    case = parse_case({"input": "", **stated}, f"line {line}", path, line)
    return Record(case.id if "id" in stated else None, case, _completion(record, schema))


def _completion(record: dict[str, Json], schema: Schema) -> Completion:
    # A call that failed wrote nothing, which is not the same as writing null.
    text = "" if record["output"] is None and record.get("error") else output_text(record, schema)
    if record.get("truncated") is True or record.get("finish_reason") == "length":
        return Completion(text, "truncated")
    return Completion(text, "refused" if record.get("refused") is True else "complete")


def _check_understood(lines: Sequence[tuple[int, Json]], schema: Schema, path: str) -> None:
    """A model may write a stray object now and then. Where strays outnumber the bare outputs, it is the log's form."""
    own = {field.name for branch in schema.outline.root.branches for field in declared_fields(branch)}
    objects = ((line, value) for line, value in lines if isinstance(value, dict))
    # A reply of OpenAI's Responses API has an `output`, which is a list of messages.
    bare = [
        (line, value)
        for line, value in objects
        if as_record(value, schema)["output"] is value or value.get("object") == "response"
    ]
    strays = [(line, value) for line, value in bare if _is_stray(value, own, schema)]
    if 2 * len(strays) > len(bare):
        line, value = strays[0]
        keys = listing([f"`{key}`" for key in value])
        raise SchemalintError(
            f"a line with the keys {keys} is neither an output of `{schema.short_name}` nor a record of one; "
            'write each as {"input": ..., "output": ...}',
            path,
            line,
        )


def _is_stray(value: dict[str, Json], own: set[str], schema: Schema) -> bool:
    root = schema.outline.root
    if not own:
        return bool(root.types) and "object" not in root.types
    shared = len(own & value.keys())
    if not shared:
        is_map = any(
            isinstance(extra.value, dict) and extra.value
            for branch in root.branches
            for extra in branch.under("additionalProperties", "patternProperties")
        )
        if value and not is_map:
            return True
    # A log may share a key such as `id` with the schema, and hold the real output further in.
    return shared < len(own) and any(_most_shared(value[key], own) > shared for key in value.keys() - own)


def _most_shared(value: Json, own: set[str]) -> int:
    """The most fields of the schema that any object inside a value has, be it written as text."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError):
            value = parse_output(value)
    if isinstance(value, dict):
        return max([len(own & value.keys()), *(_most_shared(held, own) for held in value.values())])
    return max((_most_shared(held, own) for held in value), default=0) if isinstance(value, list) else 0
