"""Any result as a flat list of located messages, which is what every CI format is made from."""

import importlib
from collections import Counter
from collections.abc import Iterator

from schemalint.cache import digest
from schemalint.lint.finding import SEVERITY_RANK
from schemalint.records import replace
from schemalint.report.annotations.model import Annotation, in_repository
from schemalint.result import Result
from schemalint.schema import Location

__all__ = ["Annotation", "annotate"]

NOT_DONE = "could-not-be-done"


def annotate(result: Result) -> list[Annotation]:
    """The worst first, since services cut long lists. Each has a fingerprint that is unique and ignores lines."""
    seen: Counter[str] = Counter()
    numbered = []
    # Schema ids start at a project's root, and one repository can hold several projects.
    folder = in_repository(result.tree, Location("")).path
    project = () if folder in ("", ".") else (folder,)
    for annotation in (*_errors(result), *body(result)):
        key = digest(*project, annotation.rule, annotation.schema, annotation.identity)
        seen[key] += 1
        numbered.append(replace(annotation, fingerprint=digest(key, str(seen[key]))))
    return sorted(numbered, key=lambda annotation: -SEVERITY_RANK[annotation.severity])


def body(result: Result) -> Iterator[Annotation]:
    yield from importlib.import_module(f"{__name__}.{result.command}").annotations(result)


def _errors(result: Result) -> Iterator[Annotation]:
    for error in result.errors:
        location = in_repository(result.tree, Location(error.path, error.line or 1)) if error.path else None
        about = "A part of the job could not be done."
        yield Annotation(NOT_DONE, about, "error", error.message, "", location, "", error.path, fails=True)
