"""A request to an SDK, and what it says about the provider, the mode and strictness."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from schemalint.calls.typescript.arguments import SchemaArgument
from schemalint.calls.typescript.clients import Destination, destinations
from schemalint.calls.versions import with_version
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import Call, Syntax
from schemalint.languages.typescript.values import UNDEFINED, Choice, Frame, Value, constant
from schemalint.schema import Route

_LITERALS = frozenset({"pair", "object", "array"})
# From this major version on, the AI SDK asks OpenAI for strict outputs unless told not to.
_STRICT_AI_SDK = 6
_STRICT_OPTION = "strictJsonSchema"

# The wrappers between an SDK and a schema, innermost first, each with the call of it.
Chain = tuple[tuple[Syntax, Call], ...]


def _outermost(node: Syntax) -> Syntax:
    node = node.outer
    while node.parent and node.parent.kind in _LITERALS:
        node = node.parent.outer
    return node


def calls_around(argument: SchemaArgument, evaluator: Evaluator) -> list[Call]:
    """The calls that make a request with a schema: its own, or those whose options hold it, if by one variable."""
    call, spelling = argument.call, argument.spelling
    if call and not (spelling.in_request or spelling.route.mode == "tool" or spelling.route.via == "zod"):
        return [call]
    expression = call.syntax if call else argument.expression
    declarator = _outermost(expression).under("variable_declarator", "value")
    places = evaluator.scopes.uses(declarator.children[0]) if declarator else [expression]
    return [around for place in places if (around := Call.taking(_outermost(place)))]


@dataclass(frozen=True)
class SdkRequest:
    """One SDK call that sends a schema, seen with what one chain of callers gives to the functions around it."""

    argument: SchemaArgument
    # The call that makes the request. None for a tool or a format whose request is not in sight.
    call: Call | None
    chain: Chain
    evaluator: Evaluator

    @cached_property
    def frame(self) -> Frame | None:
        frame = None
        for function, call in reversed(self.chain):
            frame = Frame(function, self.evaluator.arguments(call, frame), frame)
        return frame

    @property
    def entry(self) -> Syntax:
        """The call or the literal to which the schema is first handed."""
        call = self.chain[-1][1] if self.chain else self.argument.call
        return call.syntax if call else self.argument.expression

    @property
    def model_call(self) -> Syntax:
        """The expression that a `ModelCall` stands for."""
        return self.call.syntax if self.call and not self.chain else self.entry

    def value(self, expression: Syntax | None) -> Value:
        return self.evaluator.value(expression, self.frame) if expression else UNDEFINED

    def option(self, call: Call | None, *keys: str, position: int = 0) -> Value:
        if call is None or len(call.arguments) <= position:
            return UNDEFINED
        value = self.value(call.arguments[position])
        for key in keys:
            value = value if value is UNDEFINED else value.member(key, call.syntax)
        return value

    @property
    def is_list(self) -> bool:
        """Whether the AI SDK asks for a list of what the schema describes."""
        via = self.argument.spelling.route.via
        return via == "ai-sdk-array" or (via == "ai-sdk" and constant(self.option(self.call, "output")) == "array")

    @property
    def routes(self) -> tuple[Route, ...]:
        spelling = self.argument.spelling
        route = spelling.route
        own = constant(self.option(self.argument.call, "strict", position=spelling.position or 0))
        if isinstance(own, bool) and route.mode == "tool" and route.via != "openai":
            route = replace(route, strict=own)
        if route.via == "langchain":
            return self._langchain(route)
        if self.call is None:
            return (route,)
        model = self.option(self.call, "model")
        if route.via in ("ai-sdk", "ai-sdk-array"):
            return tuple(map(self._ai_sdk, self._towards(route, destinations(model))))
        if route.via in ("openai", "anthropic") or (route.via in ("zod", "none") and not route.target):
            return self._towards(route, destinations(self.value(self.call.callee), model, route.target))
        return self._towards(route, ((route.target, name) for _, name in destinations(model)))

    def _towards(self, route: Route, found: Iterable[Destination]) -> tuple[Route, ...]:
        routes = (replace(route, target=target, model=name) for target, name in found)
        return tuple(dict.fromkeys(routes))

    def _ai_sdk(self, route: Route) -> Route:
        route = with_version(route, self.evaluator.files.store, self.argument.site.script.path)
        if route.mode == "tool":
            return replace(route, strict=route.strict or False)
        if constant(self.option(self.call, "mode")) == "tool":
            return replace(route, mode="tool", is_output=True, strict=False)
        strict = self._asks_for_strict(route) if route.target in (None, "openai", "openai-finetuned", "azure") else None
        return replace(route, strict=strict, via="ai-sdk-array" if self.is_list else route.via)

    def _asks_for_strict(self, route: Route) -> bool | None:
        asked = self.option(self.call, "providerOptions", "openai", _STRICT_OPTION)
        if isinstance(stated := constant(asked), bool):
            return stated
        # Options that cannot be read, or a wrapper or middleware, can only set it if the project names it somewhere.
        if (asked is not UNDEFINED or self.argument.is_guess) and self.evaluator.files.paths_with(_STRICT_OPTION):
            return None
        return not route.is_before(_STRICT_AI_SDK)

    def _langchain(self, route: Route) -> tuple[Route, ...]:
        call = self.argument.call
        if call is None or route.mode != "output":
            return (route,)
        if call.name != "withStructuredOutput":
            model = Choice.of(call.syntax, (self.option(call, key) for key in ("model", "llm")))
            return self._towards(route, destinations(model))
        method = constant(self.option(call, "method", position=1))
        strict = constant(self.option(call, "strict", position=1))
        if method == "jsonMode":
            route = replace(route, mode="json-mode")
        elif method == "functionCalling":
            route = replace(route, mode="tool", is_output=True, strict=strict is True)
        else:
            route = replace(route, strict=strict if isinstance(strict, bool) else method == "jsonSchema" or None)
        return self._towards(route, destinations(self.value(call.receiver)))
