"""Ask a person for labels, a keypress for each."""

import sys
from collections.abc import Sequence

import click

from schemalint.cli.running import emit
from schemalint.contracts.case_book import CaseBook
from schemalint.contracts.inputs import question
from schemalint.errors import SchemalintError
from schemalint.project import Project
from schemalint.records import replace
from schemalint.report.terminal import Terminal
from schemalint.schema.pointer import Json
from schemalint.verify.data.case_files import layout_for
from schemalint.verify.data.cells import Cells, Unreadable
from schemalint.verify.importing import check_labels
from schemalint.verify.labelling import Dispute
from schemalint.verify.subjects import Subject
from schemalint.wording import shown

_OTHER_KEYS = "n  the input has no answer    t  type another    s  skip    q  quit"


class Interview:
    def __init__(self, project: Project, subject: Subject, book: CaseBook) -> None:
        self._project = project
        self._subject = subject
        self._book = book
        self._fields = layout_for(project, [variant.schema for variant in subject.variants], {}).fields
        self._terminal = Terminal.detect()

    def run(self, disputes: Sequence[Dispute]) -> int:
        """How many were labelled. Each is saved at once, so stopping loses nothing."""
        labelled = 0
        try:
            for number, dispute in enumerate(disputes, 1):
                self._show(dispute, f"{number} of {len(disputes)}")
                labelled += self._settle(dispute)
        except (EOFError, KeyboardInterrupt):
            emit("\n")
        return labelled

    def _show(self, dispute: Dispute, place: str) -> None:
        wrap = self._terminal.wrap
        lines = [
            wrap(f"  {dispute.case.id}", place, "bold"),
            *(wrap(line, indent=2) for line in question(dispute.case.input).split("\n")),
            wrap("", f"What is `{dispute.field}`?", "bold"),
            *(wrap(f"{key}  {shown(value, 400)}", indent=2) for key, value in enumerate(dispute.choices, 1)),
            wrap(_OTHER_KEYS, indent=2),
        ]
        emit("".join(f"\n{line}" for line in lines) + "\n")

    def _settle(self, dispute: Dispute) -> bool:
        choices = {str(key): value for key, value in enumerate(dispute.choices, 1)} | {"n": None}
        while (key := _keypress()) != "s":
            if key not in (*choices, "t"):
                continue
            try:
                value = self._typed(dispute) if key == "t" else choices[key]
                trial = replace(dispute.case, expected={dispute.field: value}, absent=())
                check_labels(self._project, self._subject, [trial])
            except (Unreadable, SchemalintError) as error:
                cause = error.failure.message if isinstance(error, SchemalintError) else f"that {error}"
                emit(self._terminal.wrap(cause, "not taken: ", "error", indent=2) + "\n")
                continue
            is_new = self._book.label(dispute.case, dispute.field, value)
            self._book.save()
            return is_new
        return False

    def _typed(self, dispute: Dispute) -> Json:
        emit("  value: ")
        if not (text := sys.stdin.readline().strip()):
            raise Unreadable("is empty")
        return Cells(self._fields.get(dispute.field, ()), [text], ",").value(text)


def _keypress() -> str:
    key = (click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower()
    if key in ("", "q"):
        raise EOFError
    return key
