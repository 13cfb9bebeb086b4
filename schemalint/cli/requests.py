"""From the options that choose schemas to a project and a request."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from schemalint.project import Project
    from schemalint.project.listing import Imports, Request


def open_request(
    paths: Sequence[str],
    config: Path | None,
    no_cache: bool,
    *,
    everything: bool = False,
    hook: bool = False,
    imports: "Imports | None" = None,
    compares: bool = True,
    forks: bool = False,
) -> tuple["Project", "Request"]:
    from schemalint.discovery.model import Scope
    from schemalint.project import open_project
    from schemalint.project.listing import Request

    # A hook's config must not depend on which files a commit happens to touch.
    start = Path.cwd() if hook else None
    project, inside = open_project(paths, config_file=config, use_cache=not no_cache, start=start, compares=compares)
    if forks:
        project.allow_forking()
    scope = Scope.EVERYTHING if everything else Scope.OUTPUTS if hook else None
    return project, Request([] if imports and not paths else inside, scope, imports, may_be_empty=hook)


def imports_from(specs: Sequence[str], interpreter: str | None, seconds: float) -> "Imports | None":
    from schemalint.project.listing import Imports

    return Imports(tuple(specs), interpreter, seconds) if specs else None
