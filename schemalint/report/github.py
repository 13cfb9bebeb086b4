"""GitHub Actions workflow commands, which show as annotations on a pull request."""

from schemalint.report.annotations import Annotation, annotate
from schemalint.report.terminal import printable
from schemalint.result import Result

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render(result: Result) -> str:
    return "".join(map(_command, annotate(result)))


def _command(annotation: Annotation) -> str:
    properties: dict[str, object] = {"title": f"schemalint ({annotation.rule})"}
    if spot := annotation.location:
        properties |= {"file": spot.path, "line": spot.line, "col": spot.column, "endColumn": spot.column + spot.length}
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    return f"::{_COMMANDS[annotation.severity]} {listed}::{_data(annotation.full_message)}\n"


def _data(text: str) -> str:
    return "%0A".join(printable(line).replace("%", "%25") for line in text.split("\n"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
