"""Derived cases as worked examples, since a small model seldom uses an escape that it has not seen used."""

from collections.abc import Iterator

from schemalint.contracts.cases import Case
from schemalint.contracts.inputs import Input
from schemalint.contracts.records import parse_output
from schemalint.records import replace
from schemalint.schema.pointer import Json
from schemalint.verify.data.exchanges import decoded
from schemalint.verify.derived.removing import is_copied
from schemalint.verify.model import Output, Run
from schemalint.verify.planning import Trial
from schemalint.verify.prompting.template import Template
from schemalint.verify.scoring import Answer, written
from schemalint.verify.slots import Slot

_MOST_FIELDS = 3


def offered(before: Trial, after: Trial, template: Template, run: Run) -> list[Case]:
    """For each escape that `after` adds and no example shows, an input without the value.

    `template` and `run` are `after`'s. An untouched input comes last, or the model learns to give nothing else.
    Each has the id of its input.
    """
    had_escape = {slot.path for slot in before.root.fields() if slot.has_escape}
    given = (*(answer for _, answer in after.shots.values()), *map(decoded, template.answers))
    answers = (Answer.whole(after.root, answer) for answer in given if not isinstance(answer, str))
    shown = {one.field for answer in answers for one in written(answer, "") if one.abstained}
    removed = [case for case in after.derived if case.withheld is None]
    slots = [slot for slot in after.root.fields() if slot.escapes and slot.path in {case.field for case in removed}]
    # The outputs with the most values from their inputs are likeliest to be right.
    outputs = sorted(
        (one for one in run.outputs if one.valid), key=lambda one: -len([*_copied(one, one.case.input, slots)])
    )
    examples: dict[str, Case] = {}
    for slot in [slot for slot in slots if slot.path not in had_escape | shown][:_MOST_FIELDS]:
        inputs = {case.origin: case.input for case in removed if case.field == slot.path}
        if output := next((one for one in outputs if one.case.id in inputs.keys() - examples.keys()), None):
            examples[output.case.id] = _example(output, inputs[output.case.id], slots)
    whole = next((one for one in outputs if one.case.id not in examples), None)
    if not examples or not whole:
        return []
    made = (*examples.values(), _example(whole, whole.case.input, slots))
    return [case for case in made if after.validate(case.expected)[0]]


def with_examples(trial: Trial, examples: list[Case]) -> Trial:
    """The inputs that they were made from are no longer scored."""
    shots = {case.id: (case.input, case.expected) for case in examples}
    return replace(
        trial,
        cases=[case for case in trial.cases if case.id not in shots],
        derived=[case for case in trial.derived if case.origin not in shots],
        shots=trial.shots | shots,
        shots_offered=trial.shots_offered + len(shots),
    )


def _copied(output: Output, given: Input, slots: list[Slot]) -> Iterator[Slot]:
    return (slot for slot in slots if any(is_copied(one.value, given) for one in output.written.get(slot.path, ())))


def _example(output: Output, given: Input, slots: list[Slot]) -> Case:
    """The model's own answer, with the escape for each value that the input does not hold."""
    answer = parse_output(output.completion.text)
    kept = set(_copied(output, given, slots))
    for slot in slots:
        if slot not in kept:
            _put(answer, slot.own_path, slot.escapes[0])
    return Case(output.case.id, given, answer, shot=True)


def _put(answer: Json, path: str, value: Json) -> None:
    if not isinstance(answer, dict):
        return
    if outer := next((key for key in answer if path.startswith(f"{key}.")), None):
        _put(answer[outer], path[len(outer) + 1 :], value)
    elif path in answer:
        answer[path] = value
