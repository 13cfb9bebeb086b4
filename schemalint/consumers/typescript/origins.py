"""The places where a schema's outputs enter the code."""

import re
from collections.abc import Iterator

from schemalint.cache import digest
from schemalint.calls.spellings import CALLED
from schemalint.calls.typescript.naming import declared_name
from schemalint.calls.typescript.requests import SdkRequest
from schemalint.consumers.trace import EACH, Trace
from schemalint.consumers.typescript.following import Follower
from schemalint.consumers.typescript.held import Held
from schemalint.consumers.typescript.layout import layout_of
from schemalint.discovery.typescript import TypeScriptSource
from schemalint.discovery.zod_schemas import TracedSchema
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import IMPORTS, PARAMETERS, Call, Syntax
from schemalint.languages.typescript.values import Function, Record, constant
from schemalint.schema import Schema

_PARSERS = {"parse": (), "parseAsync": (), "safeParse": ("data",), "safeParseAsync": ("data",)}
_SDK_REQUESTS = ("generateText", "streamText", "parse")
# With any of these, code can see a tool's arguments outside the tool's own function.
_TOOL_CALL_READERS = (
    *("toolCalls", "toolResults", "tool_calls", "toolInvocation", "steps", "onStepFinish"),
    *("fullStream", "toUIMessageStream", "toUIMessageStreamResponse", "toDataStreamResponse", "useChat"),
)
_CALLBACK = re.compile(r"on[A-Z]|callbacks$")


def trace(source: TypeScriptSource, schema: Schema) -> Trace | None:
    """None when nothing is known of the schema's readers."""
    key = ("script trace", schema.id, digest(repr(schema.document)))
    return source.store.remember(key, lambda: _trace(source, schema))


def _trace(source: TypeScriptSource, schema: Schema) -> Trace | None:
    reading = source.traced(schema)
    if reading is None:
        return None
    follower = Follower(reading.evaluator, layout_of(reading, schema))
    is_whole = [_start_at_call(follower, request) for request in reading.requests]
    if not _start_at_other_uses(follower, reading) or reading.is_declared or not all(is_whole):
        follower.escape(Held())
    follower.run()
    return follower.recorder.trace()


def _start_at_call(follower: Follower, site: SdkRequest) -> bool:
    """False if some of the outputs of this route go where they cannot be followed."""
    helper, call = site.argument.spelling, site.argument.call
    if helper.handler is not None:
        _start_at_handler(follower, site)
        is_private = helper.route.via == "mcp" or not any(map(site.evaluator.files.paths_with, _TOOL_CALL_READERS))
        return is_private and not site.argument.is_guess
    if helper.result is None or call is None:
        # Nothing says where the output is in what a wrapper returns. Most return it bare.
        if call and helper.route.via is None and helper.route.mode == "output":
            follower.follow(call.syntax, Held(chain=site.chain))
        return False
    steps = tuple(helper.result)
    if constant(site.option(call, "output")) == "array":
        steps += (EACH,)
    if CALLED in steps and constant(site.option(call, "includeRaw", position=1)):
        steps += ("parsed",)
    if site.call:
        follower.follow(site.call.syntax, Held.result(steps, site.chain))
    return site.call is not None and not site.argument.is_guess and _is_plain(site, site.call)


def _is_plain(site: SdkRequest, request: Call) -> bool:
    """Whether a request hands its output to the caller alone."""
    options = site.option(request)
    if isinstance(options, Record) and any(map(_CALLBACK.match, options.entries)):
        return False
    is_own = isinstance(site.evaluator.value(request.callee), Function)
    return not site.argument.spelling.in_request or (request.name in _SDK_REQUESTS and not is_own)


def _start_at_handler(follower: Follower, site: SdkRequest) -> None:
    sink, place = site.argument, site.argument.spelling.handler
    if isinstance(place, str):
        handler = site.evaluator.value(sink.expression, site.frame).member(place, sink.expression)
    else:
        arguments = sink.call.arguments if sink.call else []
        given = arguments[place] if place is not None and place < len(arguments) else sink.site
        handler = site.evaluator.value(given, site.frame)
    follower.enter(handler, 0, Held())


def _start_at_other_uses(follower: Follower, reading: TracedSchema) -> bool:
    """Start from `parse` and from the inferred type. False if the schema is put to some further use."""
    if not declared_name(reading.home):
        return True
    uses = References(reading.evaluator).of_value(reading.home, reading.zod)
    entries = [request.entry for request in reading.requests]
    is_whole = uses.is_complete
    for use in uses.certain:
        call = (
            Call.of(use.outer.parent) if use.outer.under("member_expression", "object") and use.outer.parent else None
        )
        if call and call.name in _PARSERS:
            follower.follow(call.syntax, Held.result(_PARSERS[call.name]))
        elif query := use.under("type_query"):
            for pattern, held in _typed_by(query, reading.evaluator):
                follower.bind(pattern, held)
        else:
            is_whole &= any(entry.contains(use) for entry in entries)
    return is_whole


def _typed_by(query: Syntax, evaluator: Evaluator) -> Iterator[tuple[Syntax, Held]]:
    """The parameters and variables that are declared as `z.infer<typeof schema>`, or as an alias of that."""
    inferred = query.parent and query.parent.under("generic_type")
    if not inferred or not inferred.field_text("name").endswith(("infer", "output", "TypeOf")):
        return
    alias = inferred.under("type_alias_declaration", "value")
    for mention in _mentions_of_type(alias.children[0], evaluator) if alias else [inferred]:
        listed = mention.under("array_type")
        annotation = (listed or mention).under("type_annotation")
        holder = annotation and annotation.parent
        if holder and holder.kind in PARAMETERS | {"variable_declarator"}:
            yield holder.field("pattern") or holder.children[0], Held(wrap=(EACH,) if listed else ())


def _mentions_of_type(name: Syntax, evaluator: Evaluator) -> Iterator[Syntax]:
    packages = evaluator.modules.packages
    for script in evaluator.files.scripts_with(name.text):
        imported = evaluator.scopes.table(script.root).get(name.text)
        statement = imported and imported.enclosing(IMPORTS)
        origin = statement and statement.field("source")
        if script is name.script or (origin and packages.resolve(origin.key, script.path) == name.script.path):
            yield from script.occurrences(name.text)
