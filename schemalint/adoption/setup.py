"""Inspect a project and set it up."""

from dataclasses import dataclass, field
from typing import ClassVar

from schemalint.adoption.config_file import write_config
from schemalint.adoption.snippets import Snippet, snippets
from schemalint.errors import SchemalintError
from schemalint.lint.baselining import update_baseline
from schemalint.lint.engine import audit
from schemalint.lint.finding import CheckResult
from schemalint.lint.options import CheckOptions
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.result import Result


@dataclass(frozen=True, kw_only=True)
class InitResult(Result):
    command: ClassVar[str] = "init"

    checked: CheckResult | None = field(default=None, repr=False)
    config: str = ""
    wrote_config: bool = False
    baseline: str = ""
    had_baseline: bool = False
    recorded: int = 0
    snippets: tuple[Snippet, ...] = ()


def initialise(project: Project, targets: tuple[str, ...] = ()) -> InitResult:
    """An existing config or baseline is left as it is, so a second run changes nothing."""
    if project.config_path and targets and targets != project.config.targets:
        raise SchemalintError("there is a config already; set `targets` in it instead", project.config_path)
    if not (targets or project.config_path):
        routes = (send.route for schema in project.discover().schemas for send in schema.sends)
        targets = tuple(sorted({route.target for route in routes if route.target and route.inferred}))
    if targets:
        project = Project(
            project.tree, project.config.model_copy(update={"targets": targets}), project.cache, project.config_path
        )
    request, options = Request(may_be_empty=True), CheckOptions(use_baseline=False)
    checked = audit(project, request, options)
    had_baseline = project.tree.is_file(project.config.baseline)
    return InitResult(
        tree=project.tree,
        errors=checked.errors,
        checked=checked,
        config=project.config_path or write_config(project.tree, targets),
        wrote_config=not project.config_path,
        baseline=project.config.baseline,
        had_baseline=had_baseline,
        recorded=0 if had_baseline else update_baseline(project, request, options, checked).recorded,
        snippets=snippets(project.tree),
    )
