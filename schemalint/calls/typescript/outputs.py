"""The schemas that are a model's output: traced to a call, marked, or listed in the config."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from schemalint.calls.model import UnresolvedCall
from schemalint.calls.typescript.declared import declared_schemas
from schemalint.calls.typescript.markers import Marker, markers
from schemalint.calls.typescript.sink_finder import SinkFinder
from schemalint.calls.typescript.tracing import Route, Tracer
from schemalint.config.discovery import DiscoverySettings
from schemalint.errors import Failure
from schemalint.languages.paths import is_test_path
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import Syntax
from schemalint.languages.typescript.values import Function
from schemalint.notations.zod.types import Zod
from schemalint.schema import Send
from schemalint.tree.ignore import globs

TOO_DEEP = "the code is nested too deeply to read"


@dataclass
class Outputs:
    # By the expression that declares the schema.
    routes: dict[Syntax, list[Route]] = field(default_factory=dict)
    unresolved: list[UnresolvedCall] = field(default_factory=list)


class OutputSearch:
    def __init__(self, evaluator: Evaluator, references: References, settings: DiscoverySettings) -> None:
        self._evaluator = evaluator
        self._finder = SinkFinder(evaluator, settings)
        self._tracer = Tracer(evaluator, references)
        self._modules = globs(settings.modules)
        self._declared: list[Route] = []
        self._disowned: dict[str, list[Syntax]] = {}

    def run(self, paths: Iterable[str], *, in_tests: bool = False) -> Outputs:
        files = self._evaluator.files
        for path in paths:
            try:
                self._search(path, files.text(path) or "", in_tests)
            except RecursionError:
                files.failures[path] = Failure(path, TOO_DEEP)
        return self._settled()

    def _search(self, path: str, text: str, in_tests: bool) -> None:
        has_calls = (in_tests or not is_test_path(path)) and self._finder.may_hold_one(text)
        is_listed = self._modules.match(path)
        script = self._evaluator.files.script(path) if has_calls or is_listed or "schemalint:" in text else None
        if script is None:
            return
        for sink in self._finder.sinks(script) if has_calls else ():
            self._tracer.follow(sink)
        for marker in markers(script):
            self._obey(marker)
        for schema in declared_schemas(script, self._evaluator) if is_listed else ():
            send = Send("in a file that `discovery.modules` lists", schema.site.location)
            self._declared.append(Route(schema, schema.site, (send,)))

    def _obey(self, marker: Marker) -> None:
        if not marker.is_output:
            self._disowned.setdefault(marker.subject.script.path, []).append(marker.subject)
            return
        value = self._evaluator.value(marker.expression)
        options = (value.result if isinstance(value, Function) else value).options
        schemas = [each for each in options if isinstance(each, Zod)]
        self._declared += [Route(schema, schema.site, (marker.send,)) for schema in schemas]
        if not schemas:
            problem = UnresolvedCall(marker.comment.location, "the marker is not on a Zod schema")
            self._tracer.traced.unresolved.append((marker.comment, problem))

    def _is_disowned(self, node: Syntax | None) -> bool:
        return node is not None and any(each.contains(node) for each in self._disowned.get(node.script.path, ()))

    def _settled(self) -> Outputs:
        """A guess about a call gives way to a traced route, and answers for a call that is otherwise unresolved."""
        traced, outputs = self._tracer.traced, Outputs()
        proven = {route.entry for route in traced.routes if not route.is_guess}
        guessed = {route.entry for route in traced.routes} - proven
        found = [route for route in traced.routes if not route.is_guess or route.entry in guessed]
        for route in (*self._declared, *found):
            if not self._is_disowned(route.home) and not self._is_disowned(route.entry):
                outputs.routes.setdefault(route.home, []).append(route)
        outputs.unresolved = [call for at, call in traced.unresolved if at not in guessed and not self._is_disowned(at)]
        return outputs
