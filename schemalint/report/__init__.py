"""Output formats. Each is a module or package here whose `render` turns a result into text."""

import importlib
from enum import StrEnum

from schemalint.errors import SchemalintError, unknown_name
from schemalint.report.terminal import Terminal
from schemalint.result import Result


class Format(StrEnum):
    TEXT = "text"
    CONCISE = "concise"
    JSON = "json"
    GITHUB = "github"
    SARIF = "sarif"
    GITLAB = "gitlab"
    JUNIT = "junit"
    MARKDOWN = "markdown"
    HTML = "html"


def render(result: Result, output_format: str = "text", terminal: Terminal | None = None) -> str:
    if output_format not in list(Format):
        raise SchemalintError(unknown_name("format", output_format, list(Format)))
    # Imported by name, so that a run loads only the format that it prints.
    module = importlib.import_module(f"{__name__}.{output_format}")
    rendered: str = module.render(result, terminal or Terminal()) if output_format == "text" else module.render(result)
    return rendered
