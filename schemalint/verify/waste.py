"""Fields that the outputs show to carry no information: the evidence for `constant-field` and `redundant-fields`."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from schemalint.config.lint import Severity
from schemalint.lint.context import Context
from schemalint.lint.finding import Finding
from schemalint.lint.options import CheckOptions
from schemalint.lint.rule import Problem
from schemalint.lint.runner import to_finding
from schemalint.lint.selection import Selection
from schemalint.lint.suppression import Suppressions
from schemalint.project import Project
from schemalint.records import replace
from schemalint.targets.delivery import Planner
from schemalint.verify.model import Run
from schemalint.verify.planning import Trial
from schemalint.verify.slots import Slot

# After 30 like values, a field that differs one time in ten is ruled out at the 5% level.
LEAST_CASES = 30
# Two fields must agree this often on values that are not their commonest, and that they have had before.
_LEAST_CONFIRMATIONS = 5

Column = dict[tuple[str, int, int], str]


def findings(project: Project, trial: Trial, run: Run) -> list[Finding]:
    """In decoded outputs they are notes: a stand-in model may be to blame, and not the schema."""
    selection = Selection(project.config, CheckOptions(), project.config_path)
    rules, schema = {rule.id: rule for rule in selection.rules}, trial.variant.schema
    suppressions = Suppressions(project, [Context(schema, project, Planner(project.tree, project.config))], selection)
    severity: Severity | None = None if run.mode == "recorded" else "note"
    problems = ((rules[name], problem) for name, problem in _problems(trial, run) if name in rules)
    found = (to_finding(replace(problem, severity=severity), rule, schema, selection) for rule, problem in problems)
    return [finding for finding in found if finding and not suppressions.covers(finding)]


def _problems(trial: Trial, run: Run) -> Iterator[tuple[str, Problem]]:
    """Each problem with the id of its rule."""
    columns = {slot: _column(slot, run) for slot in trial.root.fields() if len(slot.members or ()) != 1}
    columns = {slot: column for slot, column in columns.items() if _cases(column) >= LEAST_CASES}
    varying = [slot for slot, column in columns.items() if len(set(column.values())) > 1]
    for slot, column in columns.items():
        if slot not in varying and not _is_meant_to_be_constant(slot, run):
            value = next(iter(column.values()))[:60]
            message = f"`{slot.own_path}` is {value} in all {len(column):,} values, so it costs tokens and says nothing"
            advice = "drop the field, or describe when it should be something else"
            yield "constant-field", Problem(trial.pointer(slot), message, advice)
    repeated: set[Slot] = set()
    for first, second in combinations(varying, 2):
        if second not in repeated and _always_agree(columns[first], columns[second], first, second):
            repeated.add(second)
            message = (
                f"`{second.own_path}` always changes together with `{first.own_path}`, so one of them says nothing"
            )
            related = ((trial.pointer(first), "this decides it"),)
            yield "redundant-fields", Problem(trial.pointer(second), message, "keep one, and derive the other", related)


def _column(slot: Slot, run: Run) -> Column:
    """A field's values as JSON, by case, repeat and place in a list."""
    return {
        (output.case.id, output.repeat, index): json.dumps(entry.value, ensure_ascii=False, sort_keys=True)
        for output in run.outputs
        for index, entry in enumerate(output.written.get(slot.path, ()))
    }


def _cases(column: Column) -> int:
    return len({case_id for case_id, _, _ in column})


def _is_meant_to_be_constant(slot: Slot, run: Run) -> bool:
    """Where the labels say that the value is right every time, it is the cases that do not vary."""
    score = run.fields[slot.path].rates.get("score")
    return score is not None and score.hits == score.total


def _always_agree(first: Column, second: Column, *slots: Slot) -> bool:
    """Whether each value of one field goes with just one of the other. Unique values, such as ids, prove nothing."""
    if len({slot.path.rpartition("[]")[0] for slot in slots}) > 1:
        return False
    pairs = {(place[0], first[place], second[place]) for place in first.keys() & second.keys()}
    cases = Counter((one, other) for _, one, other in pairs)
    if len(pairs) < LEAST_CASES or any(len({pair[side] for pair in cases}) < len(cases) for side in (0, 1)):
        return False
    copies = all(one == other for one, other in cases)
    return sum(times - (not copies) for _, times in cases.most_common()[1:]) >= _LEAST_CONFIRMATIONS
