"""The two versions of a project that are compared."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from schemalint.errors import SchemalintError
from schemalint.project import Project
from schemalint.tree import Tree
from schemalint.tree.base import SOURCE_SUFFIXES
from schemalint.tree.git import GitTree, Repository, choose_base, pushed_commit

# A `$ref` can name a file that a walk would not list.
_REFERENCED_SUFFIXES = ("", ".schema")


@dataclass(frozen=True)
class Sides:
    old: Project
    new: Project
    # The old side in words.
    label: str
    # The tree whose recorded versions can no longer change.
    settled: Tree
    commit: str | None = None
    # Tracked files that a sparse checkout leaves out, and which are therefore not deleted.
    absent: frozenset[str] = frozenset()

    @cached_property
    def changed(self) -> list[str]:
        """The files that could bear on a schema, and are not the same on both sides."""
        old, new = self.old.tree, self.new.tree
        listed = filter(_could_matter, old.tracked()) if isinstance(old, GitTree) else old.files()
        return sorted(path for path in {*listed, *new.files()} - self.absent if not is_same_file(path, old, new))


def _could_matter(path: str) -> bool:
    return PurePosixPath(path).suffix.lower() in SOURCE_SUFFIXES + _REFERENCED_SUFFIXES


def is_same_file(path: str, old: Tree, new: Tree) -> bool:
    if not (old.is_file(path) and new.is_file(path)):
        return old.is_file(path) == new.is_file(path)
    try:
        # A checkout may convert line ends, so other bytes can still be the same text.
        has_same_bytes = isinstance(old, GitTree) and old.has_same_bytes(path, new)
        return has_same_bytes or old.read_text(path) == new.read_text(path)
    except SchemalintError:
        return False


def git_sides(project: Project, against: str | None = None, *, staged: bool = False, hook: bool = False) -> Sides:
    """The base, and the work tree, the index or, in a hook that is given a range of commits, the end of that."""
    disk = project.tree
    repository = Repository.around(disk.root)
    head = pushed_commit(repository) if hook else None
    base = choose_base(repository, against, head)
    old = GitTree.at(disk, repository, base.commit)
    settled = old if base.settled == base.commit else GitTree.at(disk, repository, base.settled)
    if head or staged:
        new = GitTree.at(disk, repository, head) if head else GitTree.index(disk, repository)
        return Sides(project.over(old), project.over(new), base.label, settled, base.commit)
    absent = frozenset(repository.not_checked_out(disk.root))
    return Sides(project.over(old), project, base.label, settled, base.commit, absent)
