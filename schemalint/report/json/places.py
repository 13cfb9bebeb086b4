"""How every JSON report writes a place in the source."""

from collections.abc import Iterable
from typing import Any

from schemalint.calls.model import UnresolvedCall
from schemalint.schema import Location
from schemalint.tree import Tree


def position(location: Location | None, tree: Tree) -> dict[str, Any]:
    if location is None:
        return dict.fromkeys(("path", "line", "column"))
    return {
        "path": tree.display(location.path),
        **line_keys(location.path, location.line, tree),
        "column": location.column,
    }


def line_keys(path: str, line: int, tree: Tree) -> dict[str, int | None]:
    """`line` is always that of the file as it is saved."""
    cell = tree.cell_line(path, line)
    return {"line": cell.saved, "cell": cell.cell, "cell_line": cell.line} if cell else {"line": line or None}


def unresolved_calls(calls: Iterable[UnresolvedCall], tree: Tree) -> list[dict[str, Any]]:
    return [{**position(call.location, tree), "reason": call.reason} for call in calls]
