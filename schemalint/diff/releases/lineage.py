"""What git knows of a recorded version: who else holds it, and which versions it was written after."""

from contextlib import suppress
from functools import cached_property

from schemalint.contracts.snapshot import is_same_record
from schemalint.contracts.store import Contract, Contracts
from schemalint.contracts.versions import Version
from schemalint.errors import SchemalintError
from schemalint.tree import Tree
from schemalint.tree.encoding import decode
from schemalint.tree.git import GitTree, NoRepository, Repository


class Lineage:
    """Outside git, nobody else holds a version, and each was written after all the lower ones."""

    def __init__(self, contracts: Contracts) -> None:
        self._tree, self._root, self._folder = contracts.tree, contracts.tree.root, contracts.folder
        self._trees: dict[str, Tree] = {}

    def holders(self, path: str, text: str) -> list[str]:
        """The tags and other branches that hold this record. One that only uses its number does not."""
        held = {ref: self.text_at(ref, path) for ref in self._other_refs}
        same = {theirs for theirs in set(held.values()) if theirs and is_same_record(theirs, text)}
        return [ref for ref, theirs in held.items() if theirs in same]

    def knew_of(self, contract: Contract, version: Version, earlier: Version) -> bool:
        """False for two versions that were recorded on separate branches."""
        path = contract.path(version)
        commit = self._last_writes.get(path)
        if commit is None or self.text_at(commit, contract.path(earlier)) is not None:
            return True
        return self.text_at(commit, path) != contract.text(version)

    def tree_when_written(self, path: str) -> Tree | None:
        """The project in the commit that last wrote a version's file, if one has."""
        commit = self._last_writes.get(path)
        if commit and self._repository and commit not in self._trees:
            self._trees[commit] = GitTree.at(self._tree, self._repository, commit)
        return self._trees.get(commit or "")

    def text_at(self, ref: str, path: str) -> str | None:
        repository = self._repository
        data = repository.read_at(ref, repository.path_of(self._root / path)) if repository else None
        return None if data is None else decode(data, path)

    @cached_property
    def _repository(self) -> Repository | None:
        with suppress(NoRepository):
            return Repository.around(self._root)
        return None

    @cached_property
    def _other_refs(self) -> list[str]:
        return self._repository.other_refs() if self._repository else []

    @cached_property
    def _last_writes(self) -> dict[str, str]:
        # `log` needs no git, so one that is missing or refuses is the same as none.
        with suppress(SchemalintError):
            if repository := self._repository:
                folder = repository.path_of(self._root / self._folder)
                commits = repository.last_commits_under(folder)
                return {self._folder + path.removeprefix(folder): commit for path, commit in commits.items()}
        return {}
