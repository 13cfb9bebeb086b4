"""Outputs that were recorded elsewhere, each with its own labels, and under one id with its peers in other files."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from schemalint.contracts.cases import Case
from schemalint.contracts.inputs import input_key
from schemalint.errors import SchemalintError
from schemalint.records import replace
from schemalint.verify.logs import Log, Record
from schemalint.verify.model import Output
from schemalint.verify.variants import Variant
from schemalint.wording import count

_FORM = '{"id": ..., "input": ..., "output": ...}'


@dataclass(frozen=True)
class _Identity:
    """What makes two records answers to one case. The last two tell apart what id and input do not."""

    id: str | None
    input: str
    labels: str = ""
    occurrence: int = 0


def _labels(case: Case) -> str:
    """As text that is empty when there are none."""
    return json.dumps([case.expected, sorted(case.absent)], sort_keys=True) if case.expected or case.absent else ""


def _boilerplate(cases: Iterable[Case]) -> set[tuple[str, str]]:
    """The messages before the last that all conversations have: instructions and worked examples."""
    conversations = (case.input[:-1] for case in cases if isinstance(case.input, list))
    held = [{(one["role"], one["content"]) for one in messages} for messages in conversations]
    return set.intersection(*held) if held else set()


class Matcher:
    """Gives each record of some logs its case. Several records of one log for one case are its repeats."""

    def __init__(self, logs: Sequence[Log], cases: Sequence[Case], cases_were_named: bool) -> None:
        self.warnings = [remark for log in logs for remark in log.remarks]
        self._boilerplate = _boilerplate(cases).union(*(_boilerplate(one.case for one in log.records) for log in logs))
        self._cases_were_named = cases_were_named
        self._scored = [case for case in cases if not case.shot]
        self._by_id = {case.id: case for case in cases}
        self._by_input = defaultdict[str, list[Case]](list)
        for case in cases:
            self._by_input[self._words(case)].append(case)
        self._inputs, self._ids = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        for record in (record for log in logs for record in log.records):
            if record.id is not None and (words := self._words(record.case)):
                self._inputs[record.id].add(words)
                self._ids[words].add(record.id)
        self._names: dict[_Identity, str] = {}
        self._uses = Counter(case.id for case in cases)
        self._logs = logs

    def _words(self, case: Case) -> str:
        """What tells an input from others, whichever version's instructions came with it."""
        if not isinstance(given := case.input, list):
            return input_key(given)
        own = [one for one in given[:-1] if (one["role"], one["content"]) not in self._boilerplate]
        return input_key([*own, given[-1]] if own else given[-1]["content"])

    def outputs(self) -> list[list[Output]]:
        """For each log."""
        found = [self._known_cases(log) for log in self._logs]
        own = [
            [record for record, case in zip(log.records, cases, strict=True) if case is None]
            for log, cases in zip(self._logs, found, strict=True)
        ]
        self._check_nameless(own)
        matched = []
        for log, known, strangers in zip(self._logs, found, self._own_cases(own), strict=True):
            cases = (
                next(strangers) if case is None else _with_own_labels(case, record)
                for record, case in zip(log.records, known, strict=True)
            )
            matched.append(self._for_its_version(list(_numbered(log, cases)), log))
        self._check_shared(matched)
        return matched

    def _for_its_version(self, outputs: list[Output], log: Log) -> list[Output]:
        claimed = [output for output in outputs if log.variant.is_claimed_by(output.case)]
        if not claimed:
            cause = "its case is a worked example, or has a `version` that leaves this one out"
            raise SchemalintError(f"no output is for {log.variant.described}: for each, {cause}", log.path)
        if left_out := len(outputs) - len(claimed):
            self.warnings.append(f"{count(left_out, 'output')} of {log.variant.label} left out as for other versions.")
        return claimed

    def _check_shared(self, matched: Sequence[Sequence[Output]]) -> None:
        if len(matched) < 2:
            return
        old, new = ({output.case.id for output in outputs} for outputs in matched[-2:])
        if not old & new:
            raise SchemalintError(
                "there is nothing to compare: no output here has the id and the input of one in the older file; "
                "record the same cases with each version, and leave out an `id` that names a request and not a case",
                self._logs[-1].path,
            )
        if old != new:
            self.warnings.append(f"Only {len(old & new):,} of {len(old | new):,} cases are in both files.")

    def _known_cases(self, log: Log) -> list[Case | None]:
        records, scored = log.records, self._scored
        if len(records) == len(scored) and all(one.is_nameless and not _labels(one.case) for one in records):
            self.warnings.append("The outputs have no `id` or `input`, so they were paired with the cases in order.")
            return list(scored)
        found = [self._known_case(record, log.variant) for record in records]
        if self._cases_were_named and not any(found) and not any(_labels(record.case) for record in records):
            cause = "no output matches a case, by the id and the input that it gives"
            raise SchemalintError(f"there is nothing to score: {cause}; a record is {_FORM}", log.path)
        if others := [one for one, case in zip(records, found, strict=True) if one.id in self._by_id and not case]:
            self.warnings.append(
                f"{len(others):,} of {len(records):,} outputs have the id of a case with another input, such as "
                f"`{others[0].id}`, and do not get its labels."
            )
        if unanswered := {case.id for case in scored} - {case.id for case in found if case}:
            self.warnings.append(f"{len(unanswered):,} of {len(scored):,} cases have no output. A record is {_FORM}.")
        return found

    def _known_case(self, record: Record, variant: Variant) -> Case | None:
        words, named = self._words(record.case), self._by_id.get(record.id or "")
        if named and words in ("", self._words(named)):
            return named
        alike = self._by_input.get(words, []) if words else []
        alike = [case for case in alike if case.input == record.case.input] or alike
        alike = [case for case in alike if not case.shot and variant.is_claimed_by(case)] or alike
        if len(alike) > 1 and (labels := _labels(record.case)):
            return next((case for case in alike if _labels(case) == labels), None)
        if other := next((case for case in alike if _labels(case) != _labels(alike[0])), None):
            cause = f"the cases `{alike[0].id}` and `{other.id}` both have this input, with different labels"
            raise SchemalintError(f"{cause}; give the record its case's `id`", record.case.path, record.case.line)
        return next(iter(alike), None)

    def _check_nameless(self, own: Sequence[Sequence[Record]]) -> None:
        """Records with equal labels can stand in for each other, as long as both files hold as many of them."""
        groups = [Counter(_labels(record.case) for record in records if record.is_nameless) for records in own]
        if len(groups) < 2 or not all(groups[-2:]):
            return
        if groups[-2] != groups[-1]:
            cause = "these outputs have no `id` or `input`, and differ from the older file's in number or labels"
            raise SchemalintError(f"{cause}, so they cannot be paired; a record is {_FORM}", self._logs[-1].path)
        self.warnings.append("The outputs have no `id` or `input`, so those with equal labels were paired in order.")

    def _own_cases(self, own: Sequence[Sequence[Record]]) -> list[Iterator[Case]]:
        """For the records that match no case. One with no labels takes those on which its peers agree."""
        named = [[(self._identity(record), record) for record in records] for records in own]
        labelled = defaultdict[_Identity, dict[str, Case]](dict)
        split = set()
        for records in named:
            in_file: dict[_Identity, str] = {}
            for identity, record in records:
                if labels := _labels(record.case):
                    labelled[identity][labels] = record.case
                    if in_file.setdefault(identity, labels) != labels:
                        split.add(identity)

        def cases(records: list[tuple[_Identity, Record]]) -> Iterator[Case]:
            seen = Counter[str]()
            for identity, record in records:
                case, labels = record.case, _labels(record.case)
                if record.is_nameless:
                    seen[labels] += 1
                    identity = replace(identity, labels=labels, occurrence=seen[labels])
                elif identity in split:
                    identity = replace(identity, labels=labels)
                elif len(peers := labelled[identity]) == 1 and not labels:
                    [peer] = peers.values()
                    case = replace(peer, input=case.input or peer.input, version=case.version)
                yield replace(case, id=self._name(identity, record.case.id))

        return list(map(cases, named))

    def _identity(self, record: Record) -> _Identity:
        """A record that gives only one of id and input has the other from its peers, if they leave no choice."""
        case_id, words = record.id, self._words(record.case)
        if case_id is None and len(ids := self._ids[words]) == 1:
            [case_id] = ids
        elif case_id is not None and not words and len(inputs := self._inputs[case_id]) == 1:
            [words] = inputs
        return _Identity(case_id, words)

    def _name(self, identity: _Identity, stated: str) -> str:
        if identity not in self._names:
            name = wished = identity.id or stated
            while self._uses[name]:
                self._uses[wished] += 1
                name = f"{wished} ({self._uses[wished]})"
            self._uses[name] += 1
            self._names[identity] = name
        return self._names[identity]


def _with_own_labels(case: Case, record: Record) -> Case:
    own = record.case
    return replace(own, id=case.id, input=case.input, shot=case.shot) if _labels(own) else case


def _numbered(log: Log, cases: Iterator[Case]) -> Iterator[Output]:
    repeats = Counter[str]()
    for record, case in zip(log.records, cases, strict=True):
        if not case.shot:
            yield Output(case, repeats[case.id], record.completion)
            repeats[case.id] += 1
