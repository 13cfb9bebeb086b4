"""Read again the source that a format-1 snapshot records, since its digests can no longer be made."""

from contextlib import suppress
from functools import cache, cached_property

from schemalint.contracts.store import Contracts
from schemalint.diff.releases.lineage import Lineage
from schemalint.errors import SchemalintError
from schemalint.project import Project
from schemalint.schema import Schema


class Rereader:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._over = cache(project.over)
        self._known: dict[str, Schema | None] = {}

    @cached_property
    def _lineage(self) -> Lineage:
        return Lineage(Contracts(self._project.tree, self._project.config))

    def source_of(self, path: str) -> Schema | None:
        """The schema in the commit that wrote the snapshot at `path`, if that was then its newest version."""
        if path not in self._known:
            self._known[path] = None
            with suppress(SchemalintError):
                self._known[path] = self._read(path)
        return self._known[path]

    def _read(self, path: str) -> Schema | None:
        then = self._lineage.tree_when_written(path)
        if then is None or then.read_text(path) != self._project.tree.read_text(path):
            return None
        contract = Contracts(then, self._project.config).recorded.get(path.split("/")[-2])
        if contract is None or contract.path(contract.versions[-1]) != path:
            return None
        return self._over(then).find(contract.snapshot(contract.versions[-1]).source)
