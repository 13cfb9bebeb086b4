"""A tree, its config and its sources, put together for the commands."""

from schemalint.project.opening import open_project
from schemalint.project.project import Project

__all__ = ["Project", "open_project"]
