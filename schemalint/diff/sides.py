"""The two versions of a project that are compared."""

from functools import cached_property
from typing import Any

from msgspec import Struct

from schemalint.config.loading import OWN_FILE, PYPROJECT, config_in
from schemalint.errors import SchemalintError
from schemalint.project import Project
from schemalint.records import replace
from schemalint.tree import FolderTree, Tree
from schemalint.tree.git import GitTree, Repository, choose_base, pushed_commit

_ANY_SUFFIX = ("",)


class Sides(Struct, frozen=True, dict=True):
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
        """The files that are not the same on both sides. One of any kind can lie behind a schema."""
        old, new = self.old.tree, self.new.tree
        listed = old.tracked() if isinstance(old, GitTree) else old.files("", _ANY_SUFFIX)
        paths = {*listed, *new.files("", _ANY_SUFFIX)} - self.absent
        return sorted(path for path in paths if not is_same_file(path, old, new))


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
        return Sides(_as_it_was(project, old), project.over(new), base.label, settled, base.commit)
    absent = frozenset(repository.not_checked_out(disk.root))
    # A file that only the base lists would look deleted, in every change.
    now = project.over(disk.with_tracked(old)) if isinstance(disk, FolderTree) else project
    return Sides(_as_it_was(project, old), now, base.label, settled, base.commit, absent)


def _as_it_was(project: Project, tree: Tree) -> Project:
    """The base's own config says what counted there, so that a change cannot hide its break by editing the config."""
    path = project.config_path
    is_usual = path in ("", OWN_FILE, PYPROJECT)
    if not (is_usual or (tree.holds(path) and tree.is_file(path))):
        return project.over(tree)
    try:
        then = config_in(tree, (OWN_FILE, PYPROJECT) if is_usual else (path,), project.cache)
    except SchemalintError:
        # This may be the change that mends it.
        return project.over(tree)
    now = project.config.discovery
    # What the config has only now learnt to find is found on both sides.
    settings = {key: (getattr(now, key), getattr(then.discovery, key)) for key in ("modules", "calls", "attributes")}
    merged: dict[str, Any] = {
        key: (*new, *(one for one in old if one not in new)) for key, (new, old) in settings.items()
    }
    config = replace(project.config, exclude=then.exclude, discovery=replace(now, **merged))
    if config.discovery != now:
        return Project(tree, config, project.cache, path)
    earlier = project.over(tree)
    earlier.config = config
    return earlier
