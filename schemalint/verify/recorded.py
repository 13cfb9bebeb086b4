"""Outputs that were recorded elsewhere, each matched with its case."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from schemalint.contracts.cases import Case, parse_case
from schemalint.contracts.records import read_records
from schemalint.errors import SchemalintError
from schemalint.schema import Schema
from schemalint.schema.pointer import Json
from schemalint.tree import Tree
from schemalint.verify.decoding.request import Completion
from schemalint.verify.model import Output

_CASE_KEYS = ("id", "input", "expected", "absent", "version")


def read_outputs(tree: Tree, path: str, schema: Schema, cases: Sequence[Case] | None) -> list[Output]:
    """A line is an output, or a record that holds one under `output` and may say which case it answers."""
    own_keys = {field.name for branch in schema.outline.root.branches for field in branch.fields}
    records = [(line, _as_record(value, own_keys)) for line, value in read_records(tree, path)]
    if not records:
        raise SchemalintError("the file holds no outputs", path)
    scored = [case for case in cases or () if not case.shot]
    if scored and not any("id" in record or "input" in record for _, record in records):
        records = _in_order(records, scored, path)
    known = {key: case for case in reversed(cases or ()) for key in (("id", case.id), ("input", case.input))}
    outputs, repeats = [], Counter[str]()
    for line, record in records:
        stated = {key: record[key] for key in _CASE_KEYS if record.get(key) is not None}
        case = parse_case({"input": "", **stated}, f"line {line}", path, line)
        case = known.get(("id", case.id)) or (known.get(("input", case.input)) if case.input else None) or case
        known["id", case.id] = case
        if not case.shot:
            outputs.append(Output(case, repeats[case.id], _completion(record, schema)))
            repeats[case.id] += 1
    return outputs


def _as_record(value: Json, own_keys: set[str]) -> dict[str, Json]:
    """A schema may have a field called `output` too, so a record also needs a key that the schema lacks."""
    if isinstance(value, dict) and value.keys() - own_keys:
        if "output" in value and ("output" not in own_keys or not own_keys.issuperset(value.keys() & {"id", "input"})):
            return value
        # As the JSON report writes them.
        if {"id", "text"} <= value.keys() and "text" not in own_keys and not own_keys & value.keys() - {"id", "input"}:
            return {**value, "output": value["text"]}
    return {"output": value}


def _in_order(records: list[tuple[int, Json]], cases: Sequence[Case], path: str) -> list[tuple[int, Json]]:
    if len(records) == len(cases):
        return [(line, {**record, "id": case.id}) for (line, record), case in zip(records, cases, strict=True)]
    counts = (
        f"its {len(records):,} outputs have no `id` or `input`, and cannot be paired in order with {len(cases):,} cases"
    )
    raise SchemalintError(f'{counts}; write each as {{"id": ..., "output": ...}}', path)


def _completion(record: dict[str, Json], schema: Schema) -> Completion:
    """A string is the model's raw text, unless a string is what the schema asks for."""
    output = record["output"]
    is_raw = isinstance(output, str) and (output.startswith('"') or "string" not in schema.outline.root.types)
    completion = Completion(output if is_raw else json.dumps(output, ensure_ascii=False))
    return replace(completion, ending="truncated") if record.get("truncated") is True else completion
