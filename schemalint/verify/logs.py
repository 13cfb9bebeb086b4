"""Read a file of recorded outputs, and refuse one whose lines are in some other form."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from schemalint.contracts.cases import Case, parse_case
from schemalint.contracts.inputs import whole_text
from schemalint.contracts.records import as_record, output_text, parse_output
from schemalint.errors import SchemalintError
from schemalint.schema import Schema
from schemalint.schema.pointer import Json
from schemalint.tree import Tree
from schemalint.verify.data.exchanges import Said, amount
from schemalint.verify.data.layout import Layout
from schemalint.verify.data.reading import read_data
from schemalint.verify.decoding.request import Completion, Ending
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
        return self.id is None and not whole_text(self.case.input).strip()


@dataclass(frozen=True)
class Log:
    path: str
    variant: Variant
    records: list[Record]
    remarks: Sequence[str] = ()


def read_log(tree: Tree, path: str, variant: Variant, layout: Layout) -> Log:
    """A line is an output, or a record that holds one and may name its case."""
    data = read_data(tree, path, layout, "output")
    if not (lines := data.lines):
        raise SchemalintError("the file holds no outputs", path)
    _check_understood(lines, variant.schema, path)
    return Log(path, variant, [_record(value, variant.schema, path, line) for line, value in lines], data.remarks)


def _record(value: Json, schema: Schema, path: str, line: int) -> Record:
    record = as_record(value, schema)
    # Exports from tables write null or nothing for an empty cell.
    stated = {key: record[key] for key in _CASE_KEYS if record.get(key) not in (None, "")}
    case = parse_case({"input": "", **stated}, f"line {line}", path, line)
    return Record(case.id if "id" in stated else None, case, _completion(record, schema))


def _completion(record: dict[str, Json], schema: Schema) -> Completion:
    # A call that failed wrote nothing, which is not the same as writing null.
    text = "" if record["output"] is None and record.get("error") else output_text(record, schema)
    written = amount(record, "tokens", "output_tokens", "completion_tokens")
    read = amount(record, "input_tokens", "prompt_tokens")
    milliseconds = amount(record, "latency_ms", "duration_ms")
    return Completion(
        text,
        _ending(record),
        None if written is None else round(written),
        input_tokens=None if read is None else round(read),
        seconds=amount(record, "latency_s") if milliseconds is None else milliseconds / 1000,
    )


def _ending(record: dict[str, Json]) -> Ending:
    stop = Said(stop=str(record.get("finish_reason")).lower())
    if record.get("truncated") is True or stop.is_cut:
        return "truncated"
    return "refused" if record.get("refused") is True or stop.is_refused else "complete"


def _check_understood(lines: Sequence[tuple[int, Json]], schema: Schema, path: str) -> None:
    """A model may write a stray object now and then. Where strays outnumber the bare outputs, it is the log's form."""
    own = {field.name for branch in schema.outline.root.branches for field in declared_fields(branch)}
    objects = ((line, value) for line, value in lines if isinstance(value, dict))
    bare = [(line, value) for line, value in objects if as_record(value, schema)["output"] is value]
    strays = [(line, value) for line, value in bare if _is_stray(value, own, schema)]
    if 2 * len(strays) > len(bare):
        line, value = strays[0]
        keys = listing([f"`{key}`" for key in value])
        raise SchemalintError(
            f"a line with the keys {keys} is neither an output of `{schema.short_name}` nor a record of one; "
            'write each as {"input": ..., "output": ...}, or say which key is which, as in --column KEY=output',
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
