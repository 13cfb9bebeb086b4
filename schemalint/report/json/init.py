"""The JSON report of `init`."""

from typing import Any

from schemalint.adoption.setup import InitResult


def document(result: InitResult) -> dict[str, Any]:
    return {
        "schemas": len(result.checked.schemas) if result.checked else 0,
        "config": {"path": result.tree.display(result.config), "written": result.wrote_config},
        "baseline": {"path": result.tree.display(result.baseline), "recorded": result.recorded},
        "snippets": [{"file": snippet.file, "text": snippet.text} for snippet in result.snippets],
        "cautions": list(result.cautions),
    }
