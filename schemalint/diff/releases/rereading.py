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
        self._known: dict[tuple[str, str | None], Schema | None] = {}

    @cached_property
    def _lineage(self) -> Lineage:
        return Lineage(Contracts(self._project.tree, self._project.config))

    def source_of(self, path: str, heir: str | None = None) -> Schema | None:
        """The schema in the commit that wrote the snapshot at `path`, if that was then its newest version.

        `heir` is the id of the one that is wanted, where the recorded id now stands for several.
        """
        if (path, heir) not in self._known:
            self._known[path, heir] = None
            with suppress(SchemalintError):
                self._known[path, heir] = self._read(path, heir)
        return self._known[path, heir]

    def _read(self, path: str, heir: str | None) -> Schema | None:
        then = self._lineage.tree_when_written(path)
        if then is None or then.read_text(path) != self._project.tree.read_text(path):
            return None
        contract = Contracts(then, self._project.config).recorded.get(path.split("/")[-2])
        if contract is None or contract.path(contract.versions[-1]) != path:
            return None
        project, source = self._over(then), contract.snapshot(contract.versions[-1]).source
        found = project.discover([source.partition("::")[0]]).schemas
        return project.find(heir or min((one.id for one in found if one.former_id == source), default=source))
