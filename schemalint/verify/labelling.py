"""The questions behind `cases label`: where two runs wrote different values, and no label says which is right."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from schemalint.contracts.case_book import CaseBook, has_label
from schemalint.contracts.cases import Case
from schemalint.contracts.inputs import spelt, whole_text
from schemalint.errors import SchemalintError
from schemalint.project import Project
from schemalint.schema import Schema
from schemalint.schema.pointer import Json
from schemalint.verify.importing import contract_book
from schemalint.verify.model import Verification
from schemalint.verify.paths import inside


@dataclass(frozen=True)
class Dispute:
    """`choices` are sorted, so that their order does not tell which version wrote which."""

    case: Case
    field: str
    choices: tuple[Json, ...]


def book_for(project: Project, schema: Schema, named: Path | None) -> CaseBook:
    """Labels go into the file that the user named if that is a file of cases, and else into the contract's."""
    if named and named.suffix.lower() in (".jsonl", ".ndjson"):
        with suppress(SchemalintError):
            return CaseBook(project.tree, inside(project.tree, named))
    return contract_book(project, schema)


def disputes(verification: Verification, book: CaseBook) -> Iterator[Dispute]:
    """A case's fields come together."""
    found: dict[Case, dict[str, dict[str, Json]]] = {}
    labelled = {(one.case.id, path) for run in verification.runs for one in run.outputs for path in one.marks}
    for disagreement in verification.disagreements:
        for example in disagreement.examples:
            values = found.setdefault(example.case, {}).setdefault(disagreement.field, {})
            values |= {spelt(value): value for value in example.values if value is not None}
    for case, fields in found.items():
        known = book.find(case) or case
        for path, values in fields.items():
            if whole_text(case.input).strip() and (case.id, path) not in labelled and not has_label(known, path):
                yield Dispute(case, path, tuple(values[text] for text in sorted(values))[:9])
