"""The outputs behind the figures: confusion tables, examples and traces."""

import json
from collections.abc import Iterator, Sequence

from schemalint.contracts.inputs import question
from schemalint.report.terminal import Terminal
from schemalint.report.text.verify.grid import grid
from schemalint.report.verify_derived import OFFER, example_record
from schemalint.report.verify_summary import columns_of
from schemalint.verify.model import NO_ANSWER, Example, FieldResult, Run, Verification
from schemalint.wording import shown

# Past this a confusion table is mostly zeros, and its largest mistakes are listed instead.
_MOST_LABELS = 12


def detail_lines(verification: Verification, terminal: Terminal) -> Iterator[str]:
    for run in verification.runs:
        yield from _invalid(run, terminal)
        for field in run.fields.values():
            yield from _confusion(field, run, terminal)
            title = f"`{field.path}` in {run.label}: inputs that land in the escape, which may lack a label"
            yield from _examples(title, field.escape_examples, terminal)
            title = f"`{field.path}` in {run.label}: values that appear nowhere in the input"
            yield from _examples(title, field.not_in_input_examples, terminal)
    for found in verification.disagreements:
        title = f"`{found.field}`: {found.old} and {found.new} disagree on {found.rate.hits} of {found.rate.total}"
        yield from _examples(title, found.examples, terminal)
    if verification.examples:
        yield terminal.wrap("", OFFER, "bold")
        yield from (json.dumps(example_record(case)) for case in verification.examples)


def _examples(title: str, examples: Sequence[Example], terminal: Terminal) -> Iterator[str]:
    if examples:
        yield terminal.wrap("", title, "bold")
    for example in examples:
        values = " -> ".join(shown(value, 40) for value in example.values)
        text = f"  {shown(question(example.case.input), 60)}" if example.case.input else ""
        yield terminal.wrap(f"  {values}{text}", example.case.id, "dim", indent=2)


def _invalid(run: Run, terminal: Terminal) -> Iterator[str]:
    if invalid := [output for output in run.outputs if output.problem and output.valid is False]:
        yield terminal.wrap("", f"Outputs of {run.label} that are not valid", "bold")
    for output in invalid:
        yield terminal.wrap(f"  {output.problem}", output.case.id, "dim", indent=2)


def _confusion(field: FieldResult, run: Run, terminal: Terminal) -> Iterator[str]:
    table = field.confusion
    if not table:
        return
    answers = sorted(columns_of(table), key=lambda answer: answer == NO_ANSWER)
    if len(answers) <= _MOST_LABELS:
        yield terminal.wrap("", f"`{field.path}` in {run.label}: expected (rows) and answered (columns)", "bold")
        counts = (
            [expected[:24], *(str(row.get(answer, ".")) for answer in answers)] for expected, row in table.items()
        )
        yield from grid([["", *(answer[:24] for answer in answers)], *counts], terminal, indent=2)
    elif mistakes := [(-n, wanted, got) for wanted, row in table.items() for got, n in row.items() if got != wanted]:
        yield terminal.wrap("", f"`{field.path}` in {run.label}: the commonest mistakes", "bold")
        listed = ([wanted, got, str(-n)] for n, wanted, got in sorted(mistakes)[:_MOST_LABELS])
        yield from grid([["expected", "answered", "times"], *listed], terminal, indent=2)


def trace_lines(verification: Verification, terminal: Terminal) -> Iterator[str]:
    traced = ((run, output) for run in verification.runs for output in run.outputs if output.completion.steps)
    for run, output in traced:
        yield terminal.wrap(
            f" {shown(question(output.case.input), 200)}", f"Trace of {output.case.id} in {run.label}:", "bold"
        )
        steps = (
            [
                shown(step.token, 30),
                "forced" if step.forced else "chosen",
                f"{step.probability:.3f}",
                f"{step.kept:.3f}",
                ", ".join(f"{shown(token, 30)} {probability:.3f}" for token, probability in step.vetoed),
            ]
            for step in output.completion.steps
        )
        yield from grid([["token", "", "P", "P kept", "vetoed"], *steps], terminal, indent=2)
