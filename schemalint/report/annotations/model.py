"""One located message for a CI service."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from schemalint.config.lint import Severity
from schemalint.report.terminal import printable
from schemalint.schema import Location
from schemalint.tree import Tree
from schemalint.tree.paths import nearest_with, relative_path


class _InNotebook(Location):
    """Services show a notebook's JSON, so the line is one of that, and the message names the cell."""

    cell = ""


@dataclass(frozen=True)
class Annotation:
    rule: str
    # What the rule is about: a summary line, and perhaps more in Markdown.
    explanation: str
    severity: Severity
    message: str
    help: str
    # Relative to the top of the repository.
    location: Location | None
    schema: str
    # What tells it from the schema's other annotations of this rule.
    identity: str
    fails: bool
    fingerprint: str = ""
    sources: tuple[str, ...] = ()
    # Other places, each with a label.
    related: tuple[tuple[Location, str], ...] = ()

    @property
    def full_message(self) -> str:
        """A line break in a name must not start a line of its own in a CI log."""
        cell = f"{self.location.cell}: " if isinstance(self.location, _InNotebook) else ""
        return cell + printable(self.message) + (f"\nhelp: {printable(self.help)}" if self.help else "")


def in_repository(tree: Tree, location: Location) -> Location:
    """CI services want paths from the top of the repository, with links resolved."""
    path = relative_path(os.path.realpath(tree.root / location.path), _top(tree))
    if cell := tree.cell_line(location.path, location.line):
        saved = _InNotebook(path, cell.saved)
        saved.cell = f"cell {cell.cell}, line {cell.line}"
        return saved
    return location._replace(path=path)


def from_viewpoint(tree: Tree, location: Location) -> str:
    """The path of a location in the repository, as the user would type it."""
    return relative_path(_top(tree) / location.path, tree.viewpoint.resolve())


@lru_cache(maxsize=4)
def _top(tree: Tree) -> Path:
    return nearest_with(tree.root.resolve(), ".git") or tree.viewpoint.resolve()
