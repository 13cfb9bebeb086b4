"""What one script sends to a model, marks or declares, as plain data that the store can keep."""

from collections.abc import Hashable, Iterator

from msgspec import Struct, field

from schemalint.calls.model import Payload
from schemalint.calls.typescript.markers import Marker, markers
from schemalint.calls.typescript.naming import scope_name
from schemalint.calls.typescript.recognition import schema_arguments
from schemalint.calls.typescript.requests import SdkRequest
from schemalint.calls.typescript.tracing import SentValue, WrapperTracer
from schemalint.calls.typescript.trails import Trail
from schemalint.config.discovery import DiscoverySettings
from schemalint.discovery.script_schemas import Declaration, declaration_of, declared_in, schemas_in
from schemalint.errors import Failure
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.modules import Lookup
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import Call, Extent, Script, Syntax
from schemalint.languages.typescript.unread import UnreadCode, extents_of, unread_code
from schemalint.languages.typescript.values import Function, Record, SchemaValue, constant
from schemalint.records import replace
from schemalint.schema import Location, Route, Schema, Send

_REWRITTEN = "the code rewrites the schema before it is sent"


class ScriptOutput(Struct, frozen=True):
    """One schema that is sent or declared, or one thing that is sent and cannot be read."""

    declaration: Declaration | None
    payload: Payload
    reason: str = ""
    # The model call: its expression, its place and the name around it.
    call: tuple[Extent, Location, str] | None = None
    entry: Extent | None = None
    trail: Trail | None = None
    is_guess: bool = False
    # The name that an MCP tool is registered under.
    tool: str | None = None
    # What the payload is to hold as unread.
    unread: UnreadCode | None = None

    @property
    def is_example(self) -> bool:
        schema = self.declaration.schema if self.declaration else None
        return isinstance(schema, Schema) and schema.library == "prompt"

    @property
    def route_paths(self) -> set[str]:
        """The files of the call and of the wrappers behind it."""
        return {self.payload.location.path, *(wrapper.path for wrapper, _ in (self.trail.chain if self.trail else ()))}

    def sends(self, call_id: str | None) -> list[Send]:
        place, routes = self.payload.location, self.payload.routes
        return [
            Send(self.reason, place, one, call_id, request=None if one.asks_for_answer else call_id, tool=self.tool)
            for one in routes
        ]


class ScriptOutputs(Struct):
    outputs: list[ScriptOutput] = field(default_factory=list)
    # Code that a marker declares to be no output.
    disowned: list[Extent] = field(default_factory=list)
    # The broken files that stood in the way.
    failures: list[Failure] = field(default_factory=list)


class OutputSearch:
    def __init__(self, script: Script, evaluator: Evaluator, settings: DiscoverySettings) -> None:
        self._script = script
        self._evaluator = evaluator
        self._settings = settings
        self._declarations: dict[Hashable, Declaration] = {}

    def sent(self) -> Iterator[ScriptOutput]:
        tracer = WrapperTracer(References(self._evaluator))
        arguments = schema_arguments(self._script, self._evaluator, self._settings)
        found = [sent for argument in arguments for sent in tracer.follow(argument)]
        read = extents_of(call.syntax for sent in found if sent.schema for _, call in sent.request.chain)
        yield from (self._delivered(sent, tracer.routes(sent), read) for sent in found)

    def declared(self, reason: str = "") -> Iterator[ScriptOutput]:
        for schema in declared_in(self._script, self._evaluator):
            payload = Payload(None, schema.site.location, (Route(),) if reason else ())
            yield ScriptOutput(self._declaration(schema, schema.site), payload, reason)

    def marked(self) -> Iterator[ScriptOutput]:
        for marker in (marker for marker in markers(self._script) if marker.is_output):
            payload = Payload(None, marker.comment.location, (marker.route,))
            schemas = marked_schemas(marker, self._evaluator)
            yield from (
                ScriptOutput(self._declaration(each, each.site), payload, "marked as an output") for each in schemas
            )
            if not schemas:
                unread = unread_code("the marker is not on a schema", [Lookup(marker.expression)])
                yield ScriptOutput(None, payload, "", _place(marker.comment), marker.comment.extent, unread=unread)

    def _declaration(self, schema: SchemaValue, home: Syntax, *use: Hashable) -> Declaration:
        """Only the first reading of a schema counts, and a wrapper may send it in many ways."""
        if (home, use) not in self._declarations:
            self._declarations[home, use] = declaration_of(schema, home, self._evaluator)
        return self._declarations[home, use]

    def _delivered(self, sent: SentValue, routes: tuple[Route, ...], read: tuple[Extent, ...]) -> ScriptOutput:
        request, argument = sent.request, sent.request.argument
        site, reason = argument.site, argument.reason
        if request.chain:
            site = request.chain[-1][1].name_node
            reason = f"passed to {site.text}(), and from there {reason}"
        payload = Payload(None, site.location, routes, ("list",) if request.is_list else ())
        declaration, unread = None, None
        if sent.schema and sent.home:
            declaration = self._declaration(sent.schema, sent.home, request.entry, argument.is_guess)
            if argument.is_secondary:
                declaration = replace(declaration, naming=replace(declaration.naming, is_secondary=True))
        if declaration is None or sent.given.rewriter:
            sites = [Lookup(argument.expression, (key,)) for key in argument.spelling.keywords]
            callers = [call.syntax for _, call in request.chain]
            unread = unread_code(sent.problem or _REWRITTEN, sites or [Lookup(argument.expression)], callers, read)
        place, entry, trail = _place(request.model_call), request.entry.extent, Trail.of(request)
        tool = _mcp_name(request)
        return ScriptOutput(declaration, payload, reason, place, entry, trail, argument.is_guess, tool, unread)


def marked_schemas(marker: Marker, evaluator: Evaluator) -> list[SchemaValue]:
    value = evaluator.value(marker.expression)
    return schemas_in(value.result if isinstance(value, Function) else value)


def _place(expression: Syntax) -> tuple[Extent, Location, str]:
    call = Call.at(expression)
    return expression.extent, (call.name_node if call else expression).location, scope_name(expression)


def _mcp_name(request: SdkRequest) -> str | None:
    call = request.argument.call
    if request.argument.spelling.route.via != "mcp" or not (call and call.arguments):
        return None
    first = request.value(call.arguments[0])
    name = constant(first.member("name", call.syntax) if isinstance(first, Record) else first)
    return name if isinstance(name, str) else None
