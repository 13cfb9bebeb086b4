"""Cases, prompts and outputs may lie outside the project, and errors name them as the user typed them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from schemalint.errors import SchemalintError
from schemalint.tree import MemoryTree, Tree
from schemalint.tree.paths import relative_path

# A file, or the values that its lines would hold.
Source = Path | list[object]


def inside(tree: Tree, path: Path) -> str:
    """A path from the current folder as the tree names it, which may begin with `..`."""
    return relative_path(path.parent.resolve() / path.name, tree.root.resolve())


def opened(tree: Tree, source: Source, noun: str) -> tuple[Tree, str]:
    if isinstance(source, Path):
        return tree, inside(tree, source)
    try:
        # As one array, since lines that are lists could be taken for that.
        text = "[" + ",\n".join(map(json.dumps, source)) + "]"
    except (TypeError, ValueError) as error:
        raise SchemalintError(f"each {noun} must be a dict of JSON values: {error}") from None
    return MemoryTree({f"<{noun}s>": text}), f"<{noun}s>"


@contextmanager
def paths_as_typed(tree: Tree) -> Iterator[None]:
    try:
        yield
    except SchemalintError as error:
        raise SchemalintError(error.failure.message, tree.display(error.failure.path), error.failure.line) from None
