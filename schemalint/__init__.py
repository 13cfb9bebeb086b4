"""Lint, diff and verify the schemas that language models decode against."""

import importlib

# The first import of a subpackage binds its name here, which would replace the function of that name. So it comes now.
importlib.import_module("schemalint.diff")
importlib.import_module("schemalint.verify")

from schemalint.errors import SchemalintError  # noqa: E402
from schemalint.library.functions import check, diff, load, render, verify  # noqa: E402
from schemalint.version import __version__  # noqa: E402

__all__ = ["SchemalintError", "__version__", "check", "diff", "load", "render", "verify"]
