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

_CASE_KEYS = ("id", "input", "expected", "absent", "version", "format_version")


def read_outputs(tree: Tree, path: str, schema: Schema, cases: Sequence[Case] | None) -> tuple[list[Output], list[str]]:
    """The outputs, and warnings. A line is an output, or a record that holds one and may name its case."""
    records = [(line, as_record(value, schema)) for line, value in read_records(tree, path)]
    if not records:
        raise SchemalintError("the file holds no outputs", path)
    scored, warnings = [case for case in cases or () if not case.shot], []
    if len(records) == len(scored) and not any("id" in record or "input" in record for _, record in records):
        records = [(line, {**record, "id": case.id}) for (line, record), case in zip(records, scored, strict=True)]
        warnings.append("The outputs have no `id` or `input`, so they were paired with the cases in order.")
    outputs = _matched(records, cases or (), schema, path)
    if unanswered := {case.id for case in scored} - {output.case.id for output in outputs}:
        form = '{"id": ..., "output": ...}'
        warnings.append(f"{len(unanswered):,} of {len(scored):,} cases have no output. One names its case as {form}.")
    return outputs, warnings


def _matched(records: Sequence[tuple[int, Json]], cases: Sequence[Case], schema: Schema, path: str) -> list[Output]:
    """A record that matches no case is a case of its own. Several for one case are its repeats."""
    known = {key: case for case in reversed(cases) for key in (("id", case.id), ("input", case.input))}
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
