"""Inspect a project and set it up."""

from dataclasses import dataclass, field
from typing import ClassVar

from schemalint.adoption.config_file import write_config
from schemalint.adoption.snippets import Snippet, Snippets
from schemalint.diff.options import DiffOptions
from schemalint.diff.run import diff
from schemalint.errors import SchemalintError
from schemalint.lint.baselining import update_baseline
from schemalint.lint.engine import audit
from schemalint.lint.finding import CheckResult
from schemalint.lint.options import CheckOptions
from schemalint.lint.registry import rule_packages
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.records import replace
from schemalint.result import Result
from schemalint.rule_folders import rule_folders
from schemalint.tree.git.repository import NoRepository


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
    cautions: tuple[str, ...] = ()


def initialise(project: Project, targets: tuple[str, ...] = ()) -> InitResult:
    """An existing config or baseline is left as it is, so a second run changes nothing."""
    if project.config_path and targets and targets != project.config.targets:
        raise SchemalintError("there is a config already; set `targets` in it instead", project.config_path)
    if not (targets or project.config_path):
        routes = (send.route for schema in project.discover().schemas for send in schema.sends)
        targets = tuple(sorted({route.target for route in routes if route.target and route.inferred}))
    if targets:
        project = Project(project.tree, replace(project.config, targets=targets), project.cache, project.config_path)
    request, options = Request(may_be_empty=True), CheckOptions(use_baseline=False)
    checked = audit(project, request, options)
    had_baseline = project.tree.is_file(project.config.baseline)
    config = project.config_path or write_config(project.tree, targets)
    packages = sorted({entry.dist.name for entry in rule_packages() if entry.dist})
    snippets, obstacle = Snippets(project, config, rule_folders(), packages), _obstacle_to_ci(project, checked)
    withheld = [f"No CI job is given, since it would exit 2: {obstacle}. Then run `schemalint init` again."]
    return InitResult(
        tree=project.tree,
        errors=checked.errors,
        checked=checked,
        config=config,
        wrote_config=not project.config_path,
        baseline=project.config.baseline,
        had_baseline=had_baseline,
        recorded=0 if had_baseline else update_baseline(project, request, options, checked).recorded,
        snippets=(snippets.hooks(),) if obstacle else (snippets.hooks(), snippets.job()),
        cautions=(*(withheld if obstacle else ()), *snippets.cautions()),
    )


def _obstacle_to_ci(project: Project, checked: CheckResult) -> str | None:
    """What `review` would fail on here, whatever a pull request held."""
    if checked.errors:
        return "mend the errors above"
    if not checked.schemas:
        return "add or mark a schema to check"
    try:
        errors = diff(project, Request(), DiffOptions(against="HEAD")).errors
    except NoRepository:
        return None
    except SchemalintError as error:
        errors = (error.failure,)
    return f"mend what `schemalint diff` reports ({errors[0]})" if errors else None
