"""Regressions, missed floors and findings in outputs as annotations."""

from collections.abc import Iterator

from schemalint.report.annotations.check import of_findings
from schemalint.report.annotations.model import Annotation, in_repository
from schemalint.report.verify_derived import is_derived
from schemalint.report.verify_summary import change_text, floor_text, subject_of
from schemalint.verify.model import Verification, VerifyResult


def annotations(result: VerifyResult) -> Iterator[Annotation]:
    for verification in result.schemas:
        for worse in verification.regressions:
            message = f"{subject_of(worse)} is worse in {worse.new} than in {worse.old}: {change_text(worse)}"
            message += ", on derived cases" * is_derived(verification)
            message += f", with {prompt}" if (prompt := verification.runs[-1].prompt) else ""
            about = "A model's outputs got worse by more than chance explains."
            yield _failure("regression", about, message, worse.field, verification, result)
        for check in verification.missed_floors:
            about = "A rate is below the floor that the config sets."
            yield _failure("missed-floor", about, floor_text(check), check.field, verification, result)
        schema = verification.schema
        for warning in verification.warnings:
            about = "Why a verification may mean less than it seems to."
            location = in_repository(result.tree, schema.locate(""))
            yield Annotation("weak-evidence", about, "note", warning, "", location, schema.id, "", fails=False)
    yield from of_findings(result.findings, result.tree, result.fail_on)


def _failure(
    rule: str, about: str, message: str, field: str | None, verification: Verification, result: VerifyResult
) -> Annotation:
    measured = verification.runs[-1].fields.get(field or "")
    location = in_repository(result.tree, measured.location if measured else verification.schema.locate(""))
    advice = "run `schemalint verify --format html` to see the outputs that changed"
    fails = result.fail_on != "never"
    return Annotation(rule, about, "error", message, advice, location, verification.schema.id, field or "", fails)
