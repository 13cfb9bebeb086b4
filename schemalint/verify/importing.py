"""The job behind `cases import`: a table or a log becomes cases of a contract."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from schemalint.cache import digest
from schemalint.contracts.case_book import CaseBook
from schemalint.contracts.cases import CASES_FILE, Case
from schemalint.contracts.inputs import input_key
from schemalint.contracts.store import Contracts
from schemalint.errors import SchemalintError
from schemalint.project import Project
from schemalint.records import replace
from schemalint.schema import Schema
from schemalint.schema.pointer import Json
from schemalint.targets.delivery import Planner
from schemalint.verify.paths import paths_as_typed
from schemalint.verify.planning import Preparer
from schemalint.verify.subjects import Subject


@dataclass
class Imported:
    path: str
    duplicates: int = 0
    not_sampled: int = 0
    added: int = 0
    # Of the inputs that were there already: how many, the labels that they gained, and those that differ and stay.
    known: int = 0
    labels_added: int = 0
    labels_kept: int = 0


def contract_book(project: Project, schema: Schema) -> CaseBook:
    contracts = Contracts(project.tree, project.config)
    contract = contracts.of(schema) or contracts.new_for(schema, project.discover().schemas)
    return CaseBook(project.tree, f"{contract.folder}/{CASES_FILE}")


def check_labels(project: Project, subject: Subject, cases: Sequence[Case]) -> None:
    """Refuse now what `verify` would refuse later."""
    Preparer(project, project.config.verify, Planner(project.tree, project.config)).trials(subject.variants, cases)


def import_cases(project: Project, subject: Subject, sample: int, seed: int, dry_run: bool = False) -> Imported:
    """`sample` is the most inputs to take, and 0 is all."""
    with paths_as_typed(project.tree):
        given = subject.cases or ()
        unique = _without_duplicates(given)
        chosen = _sampled(unique, sample, seed)
        check_labels(project, subject, chosen)
        book = contract_book(project, subject.variants[-1].schema)
        done = Imported(book.path, len(given) - len(unique), len(unique) - len(chosen))
        for case in chosen:
            if (known := book.find(case)) is None:
                book.add(case)
                done.added += 1
                continue
            done.known += 1
            for path, value in _labels(case).items():
                if book.label(known, path, value):
                    done.labels_added += 1
                elif _labels(known).get(path, value) != value:
                    done.labels_kept += 1
        if not dry_run:
            book.save()
        return done


def _labels(case: Case) -> dict[str, Json]:
    return dict.fromkeys(case.absent) | case.expected


def _without_duplicates(cases: Sequence[Case]) -> list[Case]:
    """The first of each input, with the labels of all."""
    unique: dict[tuple[str, str | None], Case] = {}
    for case in cases:
        first = unique.setdefault(key := (input_key(case.input), case.version), case)
        for path, value in _labels(case).items():
            if _labels(first).get(path, value) != value:
                cause = f"line {first.line} has this input too, with another label for `{path}`; correct one of them"
                raise SchemalintError(cause, case.path, case.line)
        absent = tuple(dict.fromkeys((*first.absent, *case.absent)))
        unique[key] = replace(first, expected=first.expected | case.expected, absent=absent)
    return list(unique.values())


def _sampled(cases: list[Case], size: int, seed: int) -> list[Case]:
    """Labelled cases first. Each input's own hash ranks it, so the file's order does not change the sample."""
    ranked = sorted(cases, key=lambda case: (not _labels(case), digest(str(seed), json.dumps(input_key(case.input)))))
    chosen = set(ranked[: size or None])
    return [case for case in cases if case in chosen]
