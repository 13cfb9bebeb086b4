"""The verification page: rates with intervals as charts, the outputs that changed, and the mask trace."""

from collections.abc import Iterator
from typing import Any

from schemalint.contracts.inputs import question
from schemalint.report import verify_summary
from schemalint.report.verify_derived import proofs
from schemalint.report.verify_figures import MEANINGS, figures
from schemalint.report.verify_story import headline
from schemalint.verify.model import Output, Verification, VerifyResult
from schemalint.wording import as_json


def view(result: VerifyResult) -> dict[str, Any]:
    return {
        "words": verify_summary,
        "changed_outputs": _changed_outputs,
        "as_json": as_json,
        "question": question,
        "headline": headline,
        "proofs": proofs,
        "figures": figures,
        "meanings": MEANINGS,
    }


def _changed_outputs(verification: Verification) -> Iterator[tuple[list[str], list[tuple[Output, Output]]]]:
    """For each two runs that were compared, their labels and their outputs for the cases on which they disagree."""
    outputs = {run.label: run.outputs for run in verification.runs}
    changed: dict[tuple[str, str], set[str]] = {}
    for one in verification.disagreements:
        changed.setdefault((one.old, one.new), set()).update(example.case.id for example in one.examples)
    for (old, new), case_ids in changed.items():
        earlier = {(output.case.id, output.repeat): output for output in outputs[old] if output.case.id in case_ids}
        pairs = [
            (earlier[key], output) for output in outputs[new] if (key := (output.case.id, output.repeat)) in earlier
        ]
        yield [old, new], [pair for pair in pairs if pair[0].completion.text != pair[1].completion.text]
