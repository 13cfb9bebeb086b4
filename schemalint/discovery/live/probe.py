"""Run as a script by `--import`, under an interpreter that may have nothing but Pydantic installed.

Usage: probe.py RESULT_FILE MODULE NAME FOLDER...     It keeps to syntax that old interpreters read.
"""

from __future__ import annotations

import importlib
import json
import os
import sys
from typing import Any


def describe(subject: Any) -> dict[str, Any]:
    """The JSON Schema of a class, a type or a dict, and where a class says that it was defined."""
    if isinstance(subject, dict):
        return {"document": subject, "is_literal": True}
    if isinstance(subject, type) and hasattr(subject, "model_json_schema"):
        document = subject.model_json_schema()
    elif isinstance(subject, type) and hasattr(subject, "__fields__") and hasattr(subject, "schema"):
        document = subject.schema()
    else:
        from pydantic import TypeAdapter

        if subject is None or isinstance(subject, (str, int, float, list, tuple)):
            raise TypeError(f"it is a value of type {type(subject).__name__}, not a class or a dict")
        document = (subject if isinstance(subject, TypeAdapter) else TypeAdapter(subject)).json_schema()
    module = sys.modules.get(getattr(subject, "__module__", ""))
    name = getattr(subject, "__qualname__", "").replace(".<locals>", "")
    return {"document": document, "is_literal": False, "file": getattr(module, "__file__", None), "name": name}


def _load(module_name: str, name: str) -> dict[str, Any]:
    subject = module = importlib.import_module(module_name)
    for attribute in name.split("."):
        if not hasattr(subject, attribute):
            return {"missing": attribute, "names": [known for known in dir(subject) if not known.startswith("_")]}
        subject = getattr(subject, attribute)
    return {**describe(subject), "module_file": getattr(module, "__file__", None)}


def main(result_file: str, module_name: str, name: str, *folders: str) -> None:
    # This script's own folder must not shadow the user's modules.
    sys.path[:] = [*folders, *(entry for entry in sys.path if entry != os.path.dirname(__file__))]  # noqa: PTH120
    del sys.argv[1:]
    try:
        result = json.dumps(_load(module_name, name), allow_nan=False)
    except BaseException as error:  # A module may call `sys.exit` as it is imported.
        result = json.dumps({"error": f"{type(error).__name__}: {error}"})
    with open(result_file, "w", encoding="utf-8") as file:  # noqa: PTH123
        file.write(result)
    # Threads that the module started must not keep the process alive.
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
