"""From each SDK's argument back to the schemas that reach it, through the project's own wrappers."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from schemalint.calls.typescript.arguments import SchemaArgument
from schemalint.calls.typescript.holders import calls_around, own_expression
from schemalint.calls.typescript.json_modes import example_sent
from schemalint.calls.typescript.requests import SdkRequest
from schemalint.calls.typescript.routing import routes_of
from schemalint.calls.typescript.unwrapping import STRATEGIES, Given, unwrapped
from schemalint.languages.typescript.json_schemas import JsonSchema
from schemalint.languages.typescript.literals import truth
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import CLASSES, Call, Syntax, keys_of
from schemalint.languages.typescript.values import (
    UNDEFINED,
    Choice,
    Constant,
    External,
    Opaque,
    Override,
    Record,
    SchemaValue,
    Value,
    items_of,
)
from schemalint.records import replace
from schemalint.schema import Route
from schemalint.tree.paths import is_test_path

_NO_FIELDS = re.compile(r"^[\w.]+\(\{\s*\}\)|^[^{}]*\{[^{}]*properties:\s*\{\s*\}")
_MAX_WRAPPERS = 6
_MAX_WRAPPERS_BY_HAND = {"output": 4, "json-mode": 3, "tool": 2}
_MAX_VISITS = 5_000
_MAX_VISITS_FOR_ROUTES = 30


class SentValue(Struct, frozen=True):
    """A schema in a request, or else the reason why what stands there cannot be read."""

    request: SdkRequest
    given: Given
    problem: str = ""

    @property
    def schema(self) -> SchemaValue | None:
        return self.given.value if isinstance(self.given.value, SchemaValue) and not self.problem else None

    @property
    def home(self) -> Syntax | None:
        """The expression that declares the schema. What a wrapper builds is a different schema for each caller."""
        site = self.schema.site if self.schema else None
        if self.request.argument.is_example:
            return site
        if site and site.under("rest_pattern"):
            argument = self.request.argument
            entries = (keys_of(argument.expression.inner).get(key) for key in argument.spelling.keywords)
            site = next((entry.field("value") or entry for entry in entries if entry), argument.expression)
        made_at = self.schema.record.returned_at if isinstance(self.schema, JsonSchema) else None
        # So is what a factory builds from constants.
        if (call := Call.at(made_at)) and any(truth(self.request.value(each)) is not None for each in call.arguments):
            site = call.syntax
        return self.request.entry if site and any(each.contains(site) for each, _ in self.request.chain) else site


class WrapperTracer:
    def __init__(self, references: References) -> None:
        self._evaluator = references.evaluator
        self._references = references
        self._visits = 0
        self._visits_for_routes = 0
        self._routes: dict[SdkRequest, tuple[Route, ...]] = {}

    def follow(self, argument: SchemaArgument) -> list[SentValue]:
        self._visits = 0
        found = list(self._visit(SdkRequest(argument, None, (), self._evaluator), is_sure=not argument.is_guess))
        # The requests that hold it may be far away, so they are not sought for one that comes to nothing.
        around = cache(lambda expression: calls_around(argument, expression, self._references))
        held = ((each, around(own_expression(argument, each.request.chain))) for each in found)
        return [
            placed
            for each, calls in held
            for placed in [replace(each, request=replace(each.request, call=call)) for call in calls] or [each]
        ]

    def routes(self, sent: SentValue) -> tuple[Route, ...]:
        if sent.request not in self._routes:
            self._visits_for_routes = 0
            self._routes[sent.request] = tuple(self._routes_for_callers(sent.request))
        return tuple(dict.fromkeys(_as_given(route, sent.given) for route in self._routes[sent.request]))

    def _routes_for_callers(self, request: SdkRequest) -> Iterator[Route]:
        """Where the client or the model is a parameter, the callers of that function decide."""
        routes, chain = routes_of(request), request.chain
        self._visits_for_routes += 1
        is_open = len(chain) < _MAX_WRAPPERS and self._visits_for_routes < _MAX_VISITS_FOR_ROUTES
        is_open &= request.argument.spelling.route.via != "mcp" and not all(route.target for route in routes)
        functions = [each.parameter_of for each in request.deciders if isinstance(each, Opaque)] if is_open else []
        function = next((one for one in functions if one and all(one is not each for each, _ in chain)), None)
        callers = (
            self._references.callers(function).certain if function and not self._references.is_common(function) else []
        )
        calls = [call for each in callers if not is_test_path(each.script.path) and (call := Call.at(each))]
        if function is None:
            yield from routes
            return
        # A function that only retries itself is first called from out of sight.
        if all(function.contains(call.syntax) for call in calls):
            by_default = routes_of(replace(request, uncalled=function)) if calls else ()
            yield from [route for route in by_default if route.target] or routes
        for call in calls:
            yield from self._routes_for_callers(replace(request, chain=(*chain, (function, call))))

    def _visit(self, request: SdkRequest, *, is_sure: bool) -> Iterator[SentValue]:
        self._visits += 1
        climbed = set()
        sent = list(values_sent(request))
        # A call that only has the wrapper's name, and passes no schema, is most likely of another function.
        for given in [one for one in sent if not _is_placeholder(one.value)] or (sent if is_sure else []):
            value = given.value
            wrapper = value.parameter_of if isinstance(value, Opaque | SchemaValue) else None
            if wrapper in climbed:
                continue
            is_built_here = isinstance(value, SchemaValue) and not value.is_blank
            found = self._climb(request, wrapper, is_sure=is_sure, is_built_here=is_built_here) if wrapper else None
            # What a call was given need not be a schema at all, as with `load(name)`.
            if found is not None and (given.rewriter is None or any(each.schema for each in found)):
                climbed.add(wrapper)
                yield from found
            elif isinstance(value, SchemaValue) and not (wrapper and value.is_blank):
                yield SentValue(request, given)
            elif is_sure and (problem := _why_unresolved(given, request.argument, wrapper)):
                yield SentValue(request, given, problem)

    def _climb(
        self, request: SdkRequest, wrapper: Syntax, *, is_sure: bool, is_built_here: bool
    ) -> list[SentValue] | None:
        """Visit the request once for each call of a wrapper. None if that tells nothing."""
        chain = request.chain
        if len(chain) >= _MAX_WRAPPERS or self._visits > _MAX_VISITS or any(wrapper is each for each, _ in chain):
            return None
        name = wrapper.field_text("name") or (wrapper.outer.parent or wrapper).field_text("name")
        if request.argument.is_faint and (chain or "tool" not in name.lower()):
            return None
        # An adapter that copies tools or whole requests by hand has the rest of the program behind it.
        route = request.argument.spelling.route
        if route.via == "none" and len(chain) >= _MAX_WRAPPERS_BY_HAND[route.mode]:
            return None
        if route.via == "none" and chain and self._references.is_common(wrapper):
            return None
        callers = self._references.callers(wrapper)
        if name == "constructor" and (owner := wrapper.enclosing(CLASSES)):
            name = owner.field_text("name")
        if is_sure and name:
            files = self._evaluator.files
            files.missed.update(files.broken_with(name, rf"{re.escape(name)}\s*[(<]"))
        certain = [
            each for each in callers.certain if not is_test_path(each.script.path) and not wrapper.contains(each)
        ]
        # A wrapper that builds a schema from any argument would make one of every `save()` in the project.
        by_name = () if is_built_here and self._references.is_common(wrapper) else callers.possible
        possible = [self._evaluator.files.at(each) for each in by_name if not is_test_path(each.path)]
        found: list[SentValue] = []
        for call in filter(None, map(Call.at, dict.fromkeys((*certain, *possible)))):
            longer = replace(request, chain=(*chain, (wrapper, call)))
            found += self._visit(longer, is_sure=is_sure and call.syntax in certain)
        return found if certain or found else None


def values_sent(request: SdkRequest) -> Iterator[Given]:
    spelling, expression = request.argument.spelling, request.argument.expression
    if request.argument.is_example:
        return iter([Given(example_sent(expression, request.chain, request.evaluator))])
    value = request.value(expression)
    if spelling.keywords:
        holders = items_of(value) if request.argument.is_envelope else [value]
        held = [each.member(key, expression) for each in holders for key in spelling.keywords]
        value = Choice.of(expression, held or [UNDEFINED])
    return unwrapped(Given(value), spelling)


def _is_placeholder(value: Value) -> bool:
    """The empty object that stands in for a missing schema: `given ?? z.object({})`."""
    if not isinstance(value, SchemaValue):
        return False
    return bool(value.site.outer.under("binary_expression", "right") and _NO_FIELDS.search(value.site.text))


def _as_given(route: Route, given: Given) -> Route:
    """A route as it is for one schema, which the code may have converted or rewritten."""
    if given.is_converted and route.via in (None, "none"):
        route = replace(route, via="google-genai" if route.target == "gemini-openapi" else "zod")
    return replace(route, is_rewritten=True) if given.rewriter else route


def _why_unresolved(given: Given, argument: SchemaArgument, wrapper: Syntax | None) -> str | None:
    spelling, value = argument.spelling, given.value
    if value is UNDEFINED or isinstance(value, Constant | Override):
        return None
    if isinstance(value, External) and not set(value.names).isdisjoint(STRATEGIES):
        return None
    if spelling.route.via == "mcp" and not spelling.keywords and not isinstance(value, Opaque):
        return None
    if isinstance(value, Record) and not value.entries and not value.gaps:
        return None
    taker = f"{spelling.name}()" if argument.call else f"`{spelling.name}`"
    if wrapper and given.rewriter is None:
        return f"{taker} is given a parameter, and no caller was found that passes a schema"
    if isinstance(value, Opaque):
        return f"{taker} is given a schema that is known only at run time"
    return f"{taker} is given something other than a Zod, TypeBox or JSON schema of this project"
