"""What a call says about the provider, the mode and strictness."""

import re
from dataclasses import dataclass, replace

from schemalint.calls.typescript.helpers import PROVIDERS
from schemalint.calls.typescript.sinks import Sink
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import Call, Syntax
from schemalint.languages.typescript.values import UNDEFINED, External, Frame, Record, Value, constant
from schemalint.schema import Route, Send

_LITERALS = frozenset({"pair", "object", "array"})
_OTHER_SERVER = ("baseURL", "baseUrl", "configuration")
# From this major version on, the AI SDK asks OpenAI for strict outputs unless told not to.
_STRICT_AI_SDK = 6
_STRICT_OPTION = "strictJsonSchema"


def request_around(expression: Syntax, evaluator: Evaluator) -> list[Call]:
    """The calls whose options hold an expression, directly or by way of one variable."""

    def outermost(node: Syntax) -> Syntax:
        node = node.outer
        while node.parent and node.parent.kind in _LITERALS:
            node = node.parent.outer
        return node

    declarator = outermost(expression).under("variable_declarator", "value")
    places = evaluator.scopes.uses(declarator.children[0]) if declarator else [expression]
    return [call for place in places if (call := Call.taking(outermost(place)))]


def _provider(model: Value) -> str | None:
    """The one target that a model or a client stands for."""
    names = {_provider_of(option) for option in model.options}
    return names.pop() if len(names) == 1 else None


def _provider_of(model: Value) -> str | None:
    if isinstance(name := constant(model), str):
        return PROVIDERS.get(re.split("[/:]", name)[0])
    if not isinstance(model, External):
        return None
    settings = [argument.value for argument in model.arguments]
    if any(isinstance(each, Record) and not each.entries.keys().isdisjoint(_OTHER_SERVER) for each in settings):
        return None
    if any("Azure" in name for name in model.names):
        return "azure"
    scope, _, name = model.package.partition("/")
    if scope in ("@ai-sdk", "@langchain"):
        return PROVIDERS.get(name)
    return {"openai": "openai", "@anthropic-ai": "anthropic" if name == "sdk" else None}.get(scope)


@dataclass(frozen=True)
class CallSite:
    """A sink, seen with the arguments that one chain of callers gives to the functions around it."""

    sink: Sink
    frame: Frame | None
    evaluator: Evaluator

    def option(self, call: Call | None, *keys: str, position: int = 0) -> Value:
        if call is None or len(call.arguments) <= position:
            return UNDEFINED
        value = self.evaluator.value(call.arguments[position], self.frame)
        for key in keys:
            value = value if value is UNDEFINED else value.member(key, call.syntax)
        return value

    @property
    def requests(self) -> list[Call]:
        """The calls that make the request."""
        call, helper = self.sink.call, self.sink.helper
        if call and (helper.in_request or helper.mode == "tool" or helper.via == "zod"):
            return request_around(call.syntax, self.evaluator)
        return [call] if call else []

    def sends(self) -> list[Send]:
        return [Send(self.sink.reason, self.sink.site.location, route) for route in self._routes()]

    def _routes(self) -> list[Route]:
        helper = self.sink.helper
        route = Route(helper.target, helper.via, helper.mode, helper.strict)
        if isinstance(own := constant(self.option(self.sink.call, "strict", position=helper.position)), bool):
            route = replace(route, strict=own) if helper.mode == "tool" and helper.via != "openai" else route
        if helper.via == "langchain":
            return [self._langchain(route)]
        refine = {"ai-sdk": self._ai_sdk, "openai": self._client, "anthropic": self._client, "zod": self._client}
        if helper.via not in refine:
            return [route]
        return list(dict.fromkeys(refine[helper.via](route, request) for request in self.requests)) or [route]

    def _client(self, route: Route, request: Call) -> Route:
        """A vendor's client may be pointed at another server."""
        client = self.evaluator.value(request.callee, self.frame)
        if not any(isinstance(option, External) for option in client.options) or (route.via == "zod" and route.target):
            return route
        is_ollama = isinstance(client, External) and client.package.partition("/")[0] == "ollama"
        return replace(route, target="ollama" if is_ollama else _provider(client))

    def _ai_sdk(self, route: Route, request: Call) -> Route:
        target = _provider(self.option(request, "model"))
        if route.mode == "tool":
            return replace(route, target=target, strict=route.strict or False)
        if constant(self.option(request, "mode")) == "tool":
            return replace(route, target=target, mode="tool", is_output=True, strict=False)
        is_array = self.sink.helper.name == "Output.array" or constant(self.option(request, "output")) == "array"
        strict = self._asks_for_strict(request) if target in (None, "openai", "azure") else None
        return replace(route, target=target, strict=strict, via="ai-sdk-array" if is_array else route.via)

    def _asks_for_strict(self, request: Call) -> bool | None:
        asked = self.option(request, "providerOptions", "openai", _STRICT_OPTION)
        if isinstance(stated := constant(asked), bool):
            return stated
        # Options that cannot be read, or a wrapper or middleware, can only set it if the project names it somewhere.
        if self.evaluator.files.paths_with(_STRICT_OPTION) and (asked is not UNDEFINED or self.sink.is_guess):
            return None
        major = self.evaluator.modules.packages.major_version("ai", request.syntax.script.path)
        return major is None or major >= _STRICT_AI_SDK

    def _langchain(self, route: Route) -> Route:
        call = self.sink.call
        if self.sink.helper.name != "withStructuredOutput" or not call or not call.receiver:
            is_strategy = self.sink.helper.name == "toolStrategy"
            target = _provider(self.option(call, "model")) or _provider(self.option(call, "llm"))
            return replace(route, target=target if route.mode == "output" else None, is_output=is_strategy)
        method = constant(self.option(call, "method", position=1))
        strict = constant(self.option(call, "strict", position=1))
        route = replace(route, target=_provider(self.evaluator.value(call.receiver, self.frame)))
        if method == "jsonMode":
            return replace(route, mode="json-mode")
        if method == "functionCalling":
            return replace(route, mode="tool", is_output=True, strict=strict is True)
        return replace(route, strict=strict if isinstance(strict, bool) else method == "jsonSchema" or None)
