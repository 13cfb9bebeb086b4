"""Cases, prompts and outputs may lie outside the project, and errors name them as the user typed them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from schemalint.errors import SchemalintError
from schemalint.tree import Tree
from schemalint.tree.paths import relative_path


def inside(tree: Tree, path: Path) -> str:
    """A path from the current folder as the tree names it, which may begin with `..`."""
    return relative_path(path.parent.resolve() / path.name, tree.root.resolve())


@contextmanager
def paths_as_typed(tree: Tree) -> Iterator[None]:
    try:
        yield
    except SchemalintError as error:
        raise SchemalintError(error.failure.message, tree.display(error.failure.path), error.failure.line) from None
