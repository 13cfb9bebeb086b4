"""One self-contained page, with no script. Each command has a template here, and a module that feeds it."""

import importlib
import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from schemalint.report.terminal import printable
from schemalint.result import Result
from schemalint.version import __version__


def render(result: Result) -> str:
    return _templates.get_template("page.html").render(result=result, body=body(result), version=__version__)


def body(result: Result) -> Markup:
    view = importlib.import_module(f"{__name__}.{result.command}").view(result)
    return Markup(_templates.get_template(f"{result.command}.html").render(result=result, **view))


def _prose(message: str) -> Markup:
    """A message whose backticks mark code."""
    pieces = re.split(r"`([^`]+)`", printable(message))
    return Markup().join(Markup("<code>{}</code>").format(p) if index % 2 else p for index, p in enumerate(pieces))


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_templates = Environment(
    loader=PackageLoader(__name__),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_shown,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["prose"] = _prose
