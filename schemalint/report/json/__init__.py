"""The JSON reports, a public interface. Each command has a module here with `document(result)`."""

import importlib
import json
from typing import Any

from schemalint.errors import Failure
from schemalint.report.json.places import line_keys
from schemalint.result import Result

FORMAT_VERSION = 1


def render(result: Result) -> str:
    return json.dumps(as_document(result), check_circular=False) + "\n"


def as_document(result: Result) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        **importlib.import_module(f"{__name__}.{result.command}").document(result),
        "errors": [_error(error, result) for error in result.errors],
    }


def _error(error: Failure, result: Result) -> dict[str, Any]:
    lines = line_keys(error.path, error.line, result.tree)
    return {"path": result.tree.display(error.path) or None, "message": error.message, **lines}
