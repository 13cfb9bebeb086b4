"""Outputs that were recorded elsewhere, each matched with its case."""

from collections import Counter
from collections.abc import Sequence

from schemalint.contracts.cases import Case, parse_case
from schemalint.contracts.records import as_record, output_text, read_records
from schemalint.errors import SchemalintError
from schemalint.schema import Schema
from schemalint.schema.pointer import Json
from schemalint.tree import Tree
from schemalint.verify.decoding.request import Completion, Ending
from schemalint.verify.model import Output

_CASE_KEYS = ("id", "input", "expected", "absent", "version")


def read_outputs(tree: Tree, path: str, schema: Schema, cases: Sequence[Case] | None) -> list[Output]:
    """A line is an output, or a record that holds one under `output` and may say which case it answers."""
    records = [(line, as_record(value, schema)) for line, value in read_records(tree, path)]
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
            ending: Ending = "truncated" if record.get("truncated") is True else "complete"
            outputs.append(Output(case, repeats[case.id], Completion(output_text(record, schema), ending)))
            repeats[case.id] += 1
    return outputs


def _in_order(records: list[tuple[int, Json]], cases: Sequence[Case], path: str) -> list[tuple[int, Json]]:
    if len(records) == len(cases):
        return [(line, {**record, "id": case.id}) for (line, record), case in zip(records, cases, strict=True)]
    counts = (
        f"its {len(records):,} outputs have no `id` or `input`, and cannot be paired in order with {len(cases):,} cases"
    )
    raise SchemalintError(f'{counts}; write each as {{"id": ..., "output": ...}}', path)
