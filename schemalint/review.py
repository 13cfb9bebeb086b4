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
from schemalint.project.listing import Request
from schemalint.result import Result
from schemalint.verify.options import VerifyOptions
from schemalint.verify.run import verify
from schemalint.verify.subjects import cases_path, in_project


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
    """With `verify_options`, the changed schemas that have cases are verified against the same base.

    A part that cannot be done, such as a diff in a shallow clone, does not hide the others.
    """
    parts: list[Result] = [audit(project, request, check_options)]
    errors: list[Failure] = []
    try:
        parts.append(compared := diff(project, request, diff_options))
        if verify_options and (changed := _changed_with_cases(project, compared)):
            parts.append(verify(project, in_project(project, changed, against=compared.base_commit), verify_options))
    except SchemalintError as error:
        errors.append(error.failure)
    errors += (error for part in parts for error in part.errors)
    return ReviewResult(tree=project.tree, parts=tuple(parts), errors=tuple(dict.fromkeys(errors)))


def _changed_with_cases(project: Project, compared: DiffResult) -> list[str]:
    contracts = Contracts(project.tree, project.config)
    return [
        one.id
        for one in compared.schemas
        if one.new and one.status != "unchanged" and cases_path(contracts.of(one.new))
    ]
