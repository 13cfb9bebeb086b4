"""From what the versions wrote for bare inputs to cases with labels.

Every version has the same say in which cases are made. If one alone chose them, it would be right on the untouched
inputs by construction, and any other would seem worse.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from schemalint.contracts.cases import Case
from schemalint.contracts.inputs import input_key
from schemalint.records import replace
from schemalint.schema.pointer import Json
from schemalint.verify.derived.removing import is_copied, text_of, without
from schemalint.verify.labels import Present, read_label
from schemalint.verify.model import DerivedCase, Run
from schemalint.verify.planning import Trial
from schemalint.verify.slots import Slot

# Each derived case costs a decoding in every version.
MOST_FIELDS = 6
MOST_INPUTS = 100


def has_labels(trials: Sequence[Trial]) -> bool:
    return any(case.expected or case.absent for trial in trials for case in trial.cases)


def derive(trials: Sequence[Trial], runs: Sequence[Run]) -> list[DerivedCase]:
    """`runs` are one for each trial. Fields that gained or lost an escape come first, then those with most cases."""
    versions = [{slot.path: slot for slot in trial.root.fields()} for trial in trials]
    groups = []
    for path in versions[-1]:
        slots = [version[path] for version in versions if path in version]
        if all(path in version for version in versions[-2:]) and all(map(_can_lack_an_answer, slots)):
            cases = _distinct(_of_field(slots, runs))[:MOST_INPUTS]
            groups.append((len({slot.has_escape for slot in slots}), cases))
    groups.sort(key=lambda group: (not group[1], -group[0], -len(group[1])))
    return [case for _, cases in groups[:MOST_FIELDS] for case in cases]


def add_derived(trials: Sequence[Trial], derived: Sequence[DerivedCase]) -> None:
    """Each derived case lacks its field, and the input that it was made from has it."""
    roots = [trial.root for trial in reversed(trials)]
    present: dict[str, dict[str, Json]] = defaultdict(dict)
    for case in derived:
        present[case.origin][case.field] = Present()
    for trial in trials:
        originals = [case for case in trial.cases if case.id in present]
        known = {case.id for case in originals}
        trial.derived = [case for case in derived if case.origin in known]
        trial.labels |= {case: read_label(case, roots) for case in trial.derived}
        trial.labels |= {case: read_label(replace(case, expected=present[case.id]), roots) for case in originals}


def _can_lack_an_answer(slot: Slot) -> bool:
    if slot.children or slot.is_list or "[]" in slot.path or slot.is_working:
        return False
    if slot.members is None:
        return not slot.is_own_work
    return sum(isinstance(member, str) and not slot.is_escape(member) for member in slot.members) > 1


def _distinct(cases: Iterator[DerivedCase]) -> list[DerivedCase]:
    """Inputs that differed only in the value are now one input, and would count one answer many times."""
    first: dict[str, DerivedCase] = {}
    for case in cases:
        first.setdefault(input_key(case.input), case)
    return list(first.values())


def _of_field(slots: Sequence[Slot], runs: Sequence[Run]) -> Iterator[DerivedCase]:
    path = slots[-1].path
    answers: dict[Case, list[Json]] = defaultdict(list)
    for output in (output for run in runs for output in run.outputs):
        answers[output.case] += (one.value for one in output.written.get(path, ()) if not one.abstained)
    make = _withholding if all(slot.members for slot in slots) else _removing
    for case, values in answers.items():
        plain = DerivedCase(
            f"{case.id} without {path}", case.input, {}, (path,), path=case.path, line=case.line, made_from=case.id
        )
        if values and (made := make(plain, values, slots[-1])):
            yield made


def _withholding(case: DerivedCase, values: Sequence[Json], _: Slot) -> DerivedCase | None:
    is_agreed = isinstance(values[0], str) and all(value == values[0] for value in values)
    return replace(case, withheld=values[0]) if is_agreed else None


def _removing(case: DerivedCase, values: Sequence[Json], slot: Slot) -> DerivedCase | None:
    copied = [one for one in values if is_copied(one, case.input) and (isinstance(one, str) or not slot.is_computed)]
    if not copied or not text_of(rest := without(copied, case.input)).strip():
        return None
    return replace(case, input=rest)
