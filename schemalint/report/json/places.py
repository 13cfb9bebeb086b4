"""How every JSON report writes a place in the source."""

from collections.abc import Iterable
from typing import Any

from schemalint.calls.model import UnresolvedCall
from schemalint.schema import Location
from schemalint.tree import Tree


def position(location: Location | None, tree: Tree) -> dict[str, Any]:
    if location is None:
        return dict.fromkeys(("path", "line", "column"))
    return {"path": tree.display(location.path), "line": location.line, "column": location.column}


def unresolved_calls(calls: Iterable[UnresolvedCall], tree: Tree) -> list[dict[str, Any]]:
    return [{**position(call.location, tree), "reason": call.reason} for call in calls]
