"""Print an earlier report again, while the files, the options and the installation are as they were."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from schemalint import rules
from schemalint.cache import digest, sources
from schemalint.cli.running import Printed
from schemalint.project import Project
from schemalint.report import render
from schemalint.report.terminal import Terminal
from schemalint.result import Result
from schemalint.tree.recording import RecordingTree, gives_again

_KIND = "reports"


def replayed(
    project: Project, job: Callable[[Project], Result], options: object, output_format: str, verbose: bool
) -> Printed:
    """`options` are all that the job depends on, besides the project."""
    tree, terminal = project.tree, Terminal.detect(verbose)
    key = digest(repr((options, terminal, tree.viewpoint, project.config_path, project.config)), *_installation())
    # A hook names other files each time, so a project has sixteen places for reports and no more.
    place = digest(str(tree.root), key[0])
    match project.cache.get(_KIND, place):
        case (stored, answers, report, code) if stored == key and gives_again(tree, answers):
            return Printed(tree=tree, report=report, code=code)
    recording = RecordingTree(tree)
    result = job(project.over(recording))
    report = render(result, output_format, terminal)
    if _rests_on_the_tree_alone(project) and not (result.errors or recording.is_torn):
        project.cache.put(_KIND, place, (key, recording.answers, report, result.exit_code))
    return Printed(tree=tree, report=report, code=result.exit_code)


def _rests_on_the_tree_alone(project: Project) -> bool:
    """A team's rule may read anything, and an old baseline is read against the commit that holds it."""
    from schemalint.lint.registry import all_rules

    return project.versions_read <= 1 and not any(rule.file for rule in all_rules().values())


def _installation() -> Iterator[str | bytes]:
    """Installing or removing a package changes the time of the folder that holds it."""
    for folder in sys.path:
        with suppress(OSError):
            yield f"{folder} {os.stat(folder).st_mtime_ns}"  # noqa: PTH116
    yield from sources(Path(rules.__path__[0]))
