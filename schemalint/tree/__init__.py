"""Read-only file trees: a folder, a git index or ref, or files held in memory."""

from schemalint.tree.base import Tree
from schemalint.tree.folder import FolderTree
from schemalint.tree.memory import MemoryTree

__all__ = ["FolderTree", "MemoryTree", "Tree"]
