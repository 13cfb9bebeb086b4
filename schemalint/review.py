"""The job behind `review`: everything that a pull request needs to be told, in one result."""

from dataclasses import dataclass
from typing import ClassVar

from schemalint.contracts.store import Contracts
from schemalint.diff.model import DiffResult
from schemalint.diff.options import DiffOptions
from schemalint.diff.run import diff
from schemalint.errors import Failure, SchemalintError
from schemalint.lint.engine import audit
from schemalint.lint.options import CheckOptions
from schemalint.project import Project
from schemalint.project.listing import Request, list_schemas
from schemalint.result import Result
from schemalint.verify.options import VerifyOptions
from schemalint.verify.run import has_new_prompt, verify
from schemalint.verify.subjects import Subject, cases_path, in_project


@dataclass(frozen=True, kw_only=True)
class ReviewResult(Result):
    command: ClassVar[str] = "review"

    parts: tuple[Result, ...] = ()

    @property
    def schema_ids(self) -> list[str]:
        return sorted({schema_id for part in self.parts for schema_id in part.schema_ids})

    @property
    def failed(self) -> bool:
        return any(part.failed for part in self.parts)


def review(
    project: Project,
    request: Request,
    check_options: CheckOptions,
    diff_options: DiffOptions,
    verify_options: VerifyOptions | None = None,
) -> ReviewResult:
    """With `verify_options`, the schemas that have cases are verified against the same base, if they or their prompts
    changed.

    A part that cannot be done, such as a diff in a shallow clone, does not hide the others.
    """
    parts: list[Result] = [audit(project, request, check_options)]
    errors: list[Failure] = []
    try:
        parts.append(compared := diff(project, request, diff_options))
        if verify_options and (changed := _changed_with_cases(project, request, compared, verify_options)):
            parts.append(verify(project, changed, verify_options))
    except SchemalintError as error:
        errors.append(error.failure)
    errors += (error for part in parts for error in part.errors)
    return ReviewResult(tree=project.tree, parts=tuple(parts), errors=tuple(dict.fromkeys(errors)))


def _changed_with_cases(
    project: Project, request: Request, compared: DiffResult, options: VerifyOptions
) -> list[Subject]:
    contracts = Contracts(project.tree, project.config)
    if not any(map(cases_path, contracts.existing.values())):
        return []
    changed = {one.id for one in compared.schemas if one.new and one.status != "unchanged"}
    with_cases = [one.id for one in list_schemas(project, request).schemas if cases_path(contracts.of(one))]
    subjects = in_project(project, with_cases, against=compared.base_commit) if with_cases else []
    return [one for one in subjects if one.variants[-1].schema.id in changed or has_new_prompt(project, one, options)]
