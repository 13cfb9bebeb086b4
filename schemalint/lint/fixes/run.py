"""The job behind `check --fix` and `check --diff`."""

from dataclasses import fields

from schemalint.errors import Failure, SchemalintError
from schemalint.lint.engine import audit
from schemalint.lint.finding import CheckResult
from schemalint.lint.fixes.draft import Draft
from schemalint.lint.fixes.fixer import Fixer
from schemalint.lint.fixes.outcome import FileChange, Fix, FixResult
from schemalint.lint.options import CheckOptions
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.records import replace
from schemalint.tree import Tree
from schemalint.tree.encoding import decode
from schemalint.tree.memory import MemoryTree
from schemalint.tree.writing import write_text


def fix(
    project: Project, request: Request, options: CheckOptions, *, unsafe: bool = False, preview: bool = False
) -> FixResult:
    """Check, make the repairs that hold up, and report what is left. With `preview`, no file is written."""
    result = audit(project, request, options)
    fixes, draft = _worked_out(project, request, result, options, unsafe)
    changes = [FileChange(path, project.tree.read_text(path), text) for path, text in sorted(draft.texts.items())]
    if changes and not preview:
        failures = [failure for change in changes if (failure := _write(project.tree, change))]
        unwritten = {failure.path: failure.message for failure in failures}
        changes = [change for change in changes if change.path not in unwritten]
        fixes = [_unless_unwritten(one, unwritten) for one in fixes]
        written = MemoryTree({change.path: change.after for change in changes}, project.tree)
        # The last trial has already traced the edited project.
        result = audit(project.over(written) if failures else draft.project, request, options)
        result = replace(result, errors=tuple(sorted({*result.errors, *failures})))
    checked = {field.name: getattr(result, field.name) for field in fields(CheckResult)}
    held = _fixable_in_baseline(project, request, options) if result.baselined and not fixes else 0
    return FixResult(
        **checked, fixes=tuple(fixes), changes=tuple(changes), is_preview=preview, fixable_in_baseline=held
    )


def _fixable_in_baseline(project: Project, request: Request, options: CheckOptions) -> int:
    findings = audit(project, request, replace(options, use_baseline=False)).findings
    return len({(finding.location, finding.rule) for finding in findings if finding.repair})


def _worked_out(
    project: Project, request: Request, result: CheckResult, options: CheckOptions, unsafe: bool
) -> tuple[list[Fix], Draft]:
    findings = [finding for finding in result.findings if finding.repair]
    fixer = Fixer(
        Draft(project, options, {schema.id: schema for schema in result.schemas}, {}), request.paths, unsafe=unsafe
    )
    fixer.run(findings)
    # A class that several schemas share has a finding in each, and one fix.
    fixes = {(f.location, f.rule, fixer.fixes[f].status): fixer.fixes[f] for f in findings}
    return list(fixes.values()), fixer.draft


def _write(tree: Tree, change: FileChange) -> Failure | None:
    try:
        if decode(tree.read_bytes(change.path), change.path) != change.before:
            return Failure(change.path, "the file changed while it was being checked; run --fix again")
        write_text(tree, change.path, change.after)
    except SchemalintError as error:
        return error.failure
    return None


def _unless_unwritten(one: Fix, unwritten: dict[str, str]) -> Fix:
    cause = unwritten.get(one.finding.location.path)
    return replace(one, status="declined", reason=cause) if cause and one.status == "fixed" else one
