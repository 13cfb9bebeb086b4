"""The JSON report of `show`."""

from typing import Any

from msgspec import to_builtins

from schemalint.targets.show import ShowResult


def document(result: ShowResult) -> dict[str, Any]:
    return {
        "id": result.tree.display(result.schema.id) if result.schema else None,
        "form": result.form,
        "targets": result.targets,
        "via": result.via,
        "schema": result.document,
        "grammar": result.grammar,
        "remarks": [to_builtins(remark) for remark in result.remarks],
    }
