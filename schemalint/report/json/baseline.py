"""The JSON report of `baseline`."""

from typing import Any

from schemalint.lint.baselining import BaselineResult


def document(result: BaselineResult) -> dict[str, Any]:
    counts = {"recorded": result.recorded, "added": result.added, "removed": result.removed}
    return {"path": result.tree.display(result.path), **counts}
