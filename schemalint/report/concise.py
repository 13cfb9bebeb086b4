"""One line for each finding or change, as compilers write them: for `grep`, and for an editor's list of errors."""

from schemalint.lint.finding import CheckResult
from schemalint.report.annotations import Annotation, annotate
from schemalint.report.annotations.model import from_viewpoint
from schemalint.report.check_summary import coverage, tally
from schemalint.report.finding_groups import group_findings
from schemalint.report.terminal import printable
from schemalint.result import Result
from schemalint.schema import Location


def render(result: Result) -> str:
    annotations = sorted(annotate(result), key=lambda annotation: annotation.location or Location(""))
    lines = [_line(annotation, result) for annotation in annotations]
    if isinstance(result, CheckResult) and result.schemas:
        lines += [tally(result, group_findings(result.findings)), coverage(result)]
    return "".join(f"{printable(line)}\n" for line in lines)


def _line(annotation: Annotation, result: Result) -> str:
    at = annotation.location
    place = f"{from_viewpoint(result.tree, at)}:{at.line}:{at.column}: " if at else ""
    return f"{place}{annotation.severity}[{annotation.rule}]: {annotation.message}"
