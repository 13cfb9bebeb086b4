"""Output formats. Each is a module or package here whose `render` turns a result into text."""

import importlib

from schemalint.report.terminal import Terminal
from schemalint.result import Result


def render(result: Result, output_format: str = "text", terminal: Terminal | None = None) -> str:
    # Imported by name, so that a run loads only the format that it prints.
    module = importlib.import_module(f"{__name__}.{output_format}")
    rendered: str = module.render(result, terminal or Terminal()) if output_format == "text" else module.render(result)
    return rendered
