"""A session's result as diagnostics."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from lsprotocol import types

from schemalint.errors import Failure
from schemalint.report.annotations import NOT_DONE
from schemalint.report.finding_groups import FindingGroup, group_findings
from schemalint.schema import Location
from schemalint.server.session import Session
from schemalint.tree.notebooks import is_notebook

SOURCE = "schemalint"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
    "hint": types.DiagnosticSeverity.Hint,
}


def diagnostics(session: Session) -> dict[str, list[types.Diagnostic]]:
    """By URI. A file that is not open has some where an open one sends its schema."""
    found = defaultdict(list)
    buffer = cache(session.buffer)
    for group in group_findings(session.result.findings):
        at = group.lead.location
        diagnostic = _of_finding(group, buffer(at.path).range_of(at))
        diagnostic.related_information = [
            types.DiagnosticRelatedInformation(
                types.Location(session.uri(spot.path), buffer(spot.path).range_of(spot)), label
            )
            for spot, label in group.lead.related
            if not is_notebook(spot.path)
        ]
        found[at.path].append(diagnostic)
    for at, code, reason in dict.fromkeys(_unknowns(session)):
        if at.path in session.files:
            found[at.path].append(_diagnostic(buffer(at.path).range_of(at), "hint", code, reason))
    # An error with no place in an open file is shown in those that it may bear on.
    bearers = {path for path, file in session.files.items() if file.is_relevant} or session.files.keys()
    for path, file in session.files.items():
        for error in session.result.errors:
            line = error.line if error.path == path else 1
            if error.path == path or (error.path not in session.files and path in bearers):
                found[path].append(not_done(error, file.buffer.range_of_line(line), is_here=error.path == path))
        if file.is_relevant and file.buffer.is_half_typed and (fault := file.buffer.fault):
            message = f"{fault.message}; the findings are those of the last text that parsed"
            found[path].append(_diagnostic(file.buffer.range_of_line(fault.line), "hint", "half-typed", message))
    return {session.uri(path): own for path, own in found.items() if not is_notebook(path)}


def not_done(error: Failure, span: types.Range, *, is_here: bool = False) -> types.Diagnostic:
    message = error.message if is_here else str(error)
    return _diagnostic(span, "error", NOT_DONE, message)


def _of_finding(group: FindingGroup, span: types.Range) -> types.Diagnostic:
    message = group.message + (f"\nhelp: {group.help}" if group.help else "")
    diagnostic = _diagnostic(span, group.lead.severity, group.lead.rule, message)
    if group.sources:
        diagnostic.code_description = types.CodeDescription(group.sources[0])
    return diagnostic


def _unknowns(session: Session) -> Iterator[tuple[Location, str, str]]:
    schemas = {schema.id: schema for schema in session.result.schemas}
    for gap in session.result.unchecked:
        yield schemas[gap.schema].locate(gap.pointer), "unchecked", f"not checked: {gap.reason}"
    for call in session.result.unresolved:
        yield call.location, "unresolved", f"the schema of this model call is not checked: {call.reason}"


def _diagnostic(span: types.Range, severity: str, code: str, message: str) -> types.Diagnostic:
    return types.Diagnostic(span, message, severity=_SEVERITIES[severity], code=code, source=SOURCE)
