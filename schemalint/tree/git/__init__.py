"""Git commits and the index as trees. Blobs are read in place: nothing is checked out, and nothing is written."""

from schemalint.tree.git.base_choice import Base, choose_base, pushed_commit
from schemalint.tree.git.repository import NoRepository, Repository
from schemalint.tree.git.trees import GitTree

__all__ = ["Base", "GitTree", "NoRepository", "Repository", "choose_base", "pushed_commit"]
