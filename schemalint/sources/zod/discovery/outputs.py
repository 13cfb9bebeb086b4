"""Every schema of a project that is a model's output, whichever files were asked about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from schemalint.config.discovery import DiscoverySettings
from schemalint.errors import Failure
from schemalint.schema import Send
from schemalint.sources.base import UnresolvedCall
from schemalint.sources.paths import is_test_path
from schemalint.sources.zod.discovery.markers import Marker, markers
from schemalint.sources.zod.discovery.sinks import SinkFinder
from schemalint.sources.zod.discovery.tracing import Route, Tracer
from schemalint.sources.zod.reading.types import Zod
from schemalint.sources.zod.script.evaluation import Evaluator
from schemalint.sources.zod.script.references import References
from schemalint.sources.zod.script.scopes import is_export
from schemalint.sources.zod.script.syntax import FUNCTIONS, Script, Syntax
from schemalint.sources.zod.script.values import Function
from schemalint.tree.ignore import globs

_DECLARATION = re.compile(rb"\b(?:const|let|var|default|exports)\b")
_ASSIGNMENT = frozenset({"assignment_expression"})
TOO_DEEP = "the code is nested too deeply to read"


@dataclass
class Outputs:
    routes: dict[Syntax, list[Route]] = field(default_factory=dict)
    unresolved: list[UnresolvedCall] = field(default_factory=list)


def declared_schemas(script: Script, evaluator: Evaluator) -> Iterator[Zod]:
    """The schemas that a file's variables and exports hold, less the plain values that only serve as parts."""
    for expression, name in _declarations(script):
        schema = evaluator.value(name or expression)
        if not isinstance(schema, Zod) or schema.site is not expression.inner:
            continue
        uses = evaluator.scopes.uses(name) if name else []
        if _is_structured(schema) or all(is_export(use) or use.under("type_query") for use in uses):
            yield schema


def _is_structured(schema: Zod) -> bool:
    return any(each.core.shape for each in (schema, *schema.core.held))


def _declarations(script: Script) -> Iterator[tuple[Syntax, Syntax | None]]:
    for node in script.search(_DECLARATION):
        holder = node.parent
        if holder and holder.kind in ("lexical_declaration", "variable_declaration"):
            values = ((each.field("value"), each.children[0]) for each in holder.children if each.children)
            yield from ((value, name) for value, name in values if value and name.kind == "identifier")
        elif holder and holder.kind == "export_statement" and (value := holder.field("value")):
            yield value, None
        elif node.text == "exports" and (assignment := node.enclosing(_ASSIGNMENT)):
            yield assignment.children[-1], None


def find_outputs(evaluator: Evaluator, references: References, settings: DiscoverySettings) -> Outputs:
    files, outputs = evaluator.files, Outputs()
    finder, tracer = SinkFinder(evaluator, settings), Tracer(evaluator, references)
    marks: list[Marker] = []
    listed: list[Route] = []
    for path, text in files.texts.items():
        has_calls = not is_test_path(path) and finder.may_hold_one(text)
        is_listed = globs(settings.modules).match(path)
        if not (has_calls or is_listed or "schemalint:" in text) or not (script := files.script(path)):
            continue
        try:
            for sink in finder.sinks(script) if has_calls else ():
                tracer.follow(sink)
            marks += markers(script)
            for schema in declared_schemas(script, evaluator) if is_listed else ():
                send = Send("in a file that `discovery.modules` lists", schema.site.location)
                listed.append(Route(schema, schema.site, (send,)))
        except RecursionError:
            files.failures[path] = Failure(path, TOO_DEEP)
    _collect(outputs, tracer, marks, listed, evaluator)
    return outputs


def _collect(outputs: Outputs, tracer: Tracer, marks: list[Marker], listed: list[Route], evaluator: Evaluator) -> None:
    excluded = [mark.subject for mark in marks if not mark.is_output]

    def is_excluded(*nodes: Syntax | None) -> bool:
        return any(subject.contains(node) for subject in excluded for node in nodes if node)

    traced = tracer.traced
    proven = {route.entry for route in traced.routes if route.site and not route.site.sink.is_guess}
    found = [r for r in traced.routes if r.site and not (r.site.sink.is_guess and r.entry in proven)]
    for route in (*_marked(marks, evaluator, outputs), *found, *listed):
        if not is_excluded(route.home, route.entry):
            outputs.routes.setdefault(route.home, []).append(route)
    settled = {route.entry for route in traced.routes if route.site and route.site.sink.is_guess} - proven
    outputs.unresolved += [call for node, call in traced.unresolved if node not in settled and not is_excluded(node)]


def _marked(marks: list[Marker], evaluator: Evaluator, outputs: Outputs) -> Iterator[Route]:
    for mark in marks:
        if not mark.is_output:
            continue
        expression = mark.expression
        value = evaluator.value(expression.field("name") or expression if expression.kind in FUNCTIONS else expression)
        schemas = [
            each for each in (value.result if isinstance(value, Function) else value).options if isinstance(each, Zod)
        ]
        yield from (Route(schema, schema.site, (mark.send,)) for schema in schemas)
        if not schemas:
            outputs.unresolved.append(UnresolvedCall(mark.comment.location, "the marker is not on a Zod schema"))
