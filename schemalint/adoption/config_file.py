"""Write a first config, without disturbing what a project already has."""

import json
import tomllib
from collections.abc import Sequence

from schemalint.config.loading import OWN_FILE, PYPROJECT
from schemalint.tree import Tree
from schemalint.tree.writing import write_text

_GATE = """\
# Fail a break only if code is left behind, stored outputs stop loading, or its consumers are outside the repository.
fail-on = "harm"
"""


def write_config(tree: Tree, targets: Sequence[str]) -> str:
    """Append a table to `pyproject.toml` if that works, or else create `schemalint.toml`. Returns the path."""
    settings = "version = 1\n# The providers or engines to judge a schema against when its call does not say.\n"
    settings += f"targets = {json.dumps(list(targets))}\n"
    if tree.is_file(PYPROJECT):
        before = tree.read_text(PYPROJECT)
        gap = "" if not before or before.endswith("\n\n") else "\n" if before.endswith("\n") else "\n\n"
        if _parses(after := f"{before}{gap}[tool.schemalint]\n{settings}\n[tool.schemalint.diff]\n{_GATE}"):
            write_text(tree, PYPROJECT, after)
            return PYPROJECT
    write_text(tree, OWN_FILE, f"{settings}\n[diff]\n{_GATE}")
    return OWN_FILE


def _parses(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True
