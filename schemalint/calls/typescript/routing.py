"""What a request says about the provider, the mode and strictness."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from schemalint.calls.typescript.clients import Destination, destinations, posted_to, settings_of, target_of
from schemalint.calls.typescript.requests import SdkRequest
from schemalint.calls.versions import is_older, with_version
from schemalint.languages.typescript.syntax import FUNCTIONS, keys_of
from schemalint.languages.typescript.values import (
    UNDEFINED,
    Choice,
    Constant,
    External,
    Record,
    Value,
    constant,
    items_of,
)
from schemalint.records import replace
from schemalint.schema import Route

# From this major version on, the AI SDK asks OpenAI and Groq for strict outputs unless told not to.
_STRICT_AI_SDK = 6
_TOOL_CHOICES = ("tool_choice", "toolChoice", "function_call")
_STRICT_OPTION = "strictJsonSchema"
# These write only the OpenAPI dialect.
_EARLY_PLUGINS = ("@genkit-ai/googleai", "@genkit-ai/vertexai")
_OPENAI_PACKAGES = ("@ai-sdk/openai", "@ai-sdk/azure")


def routes_of(request: SdkRequest) -> tuple[Route, ...]:
    return _Routing(request).routes


class _Routing:
    def __init__(self, request: SdkRequest) -> None:
        self._request, self._call = request, request.call

    @property
    def routes(self) -> tuple[Route, ...]:
        spelling = self._request.argument.spelling
        route = spelling.route
        own = constant(self._request.option(self._request.argument.call, "strict", position=spelling.position or 0))
        if isinstance(own, bool) and route.mode == "tool" and route.via != "openai":
            route = replace(route, strict=own)
        if self._request.argument.is_envelope and not route.strict:
            route = self._as_enveloped(route)
        if route.mode == "tool" and self._forces_a_tool:
            route = replace(route, is_output=True)
        if (
            route.via is None
            and route.mode == "tool"
            and self._call
            and self._call.name in ("generateText", "streamText")
        ):
            route = replace(route, via="ai-sdk")
        if self._call and self._call.name == "bindTools":
            return self._towards(
                replace(route, via="langchain"), destinations(self._request.value(self._call.receiver))
            )
        if route.via == "langchain":
            return self._langchain(route)
        if route.via == "openai":
            route = self._with_version(route)
        model = self._request.model
        if route.via in ("ai-sdk", "ai-sdk-array") and self._call:
            models = [each for each in model.options if each is not UNDEFINED] or [model]
            found = (self._ai_sdk(one, each) for each in models for one in self._towards(route, destinations(each)))
            return tuple(dict.fromkeys(found))
        if route.via == "ai-sdk":
            route = replace(route, is_rewritten=self._has_rewriting_middleware(route))
        if route.via == "genkit":
            return self._genkit(route, model)
        if route.via in ("openai", "anthropic") and self._call:
            return self._towards(route, destinations(self._request.value(self._call.callee), model, route.target))
        if route.via in (None, "none") and not spelling.callee:
            return self._by_hand(route, model)
        if model is UNDEFINED and self._call and self._call.name == "clone":
            model = self._request.value(self._call.receiver)
        return self._towards(route, ((route.target, name) for _, name in destinations(model)))

    def _as_enveloped(self, route: Route) -> Route:
        """With the `strict` that stands beside the schema."""
        envelope, (key,) = self._request.argument.expression, self._request.argument.spelling.keywords
        holders = (
            each for each in items_of(self._request.value(envelope)) if each.member(key, envelope) is not UNDEFINED
        )
        stated = (each.member("strict", envelope) for each in holders)
        flags = {route.strict if each is UNDEFINED else constant(each) for each in stated}
        return replace(route, strict=True in flags if flags in ({True}, {False}) else None)

    @property
    def _forces_a_tool(self) -> bool:
        """Naming the tool that must be called is how an output was asked for before APIs had a format."""
        around = takewhile(lambda node: node.kind not in FUNCTIONS, self._request.argument.expression.ancestors())
        stated = [
            self._request.value(node).member(key, node)
            for node in around
            for key in _TOOL_CHOICES
            if key in keys_of(node)
        ]
        position = 1 if self._call and self._call.name == "bindTools" else 0
        stated = stated or [self._request.option(self._call, key, position=position) for key in _TOOL_CHOICES]
        choices = [option for each in stated for option in each.options if option is not UNDEFINED]
        return bool(choices) and all(map(_names_a_tool, choices))

    def _genkit(self, route: Route, model: Value) -> tuple[Route, ...]:
        """With no model named, the app's plugins tell."""
        plugins = [
            each
            for listed in self._request.settings("plugins", self._request.argument.call)
            for each in items_of(listed)
        ]
        known = [each for each in (*model.options, *plugins) if isinstance(each, External) and target_of(each)]
        is_early = any(each.package in _EARLY_PLUGINS for each in known)
        named = list(destinations(model))
        found = [each for each in named if each[0]] or [(target_of(each), None) for each in known]
        routes = self._towards(self._with_version(route), found or named)
        return tuple(
            replace(one, target="gemini-openapi") if is_early and one.target == "gemini" else one for one in routes
        )

    def _by_hand(self, route: Route, model: Value) -> tuple[Route, ...]:
        """A request that no helper builds. Where neither a client nor an address shows, the model's name tells."""
        if self._call and self._request.is_posted:
            found = list(posted_to(self._request.option(self._call), model))
        else:
            found = (
                list(destinations(self._request.value(self._call.callee), model))
                if self._call and self._has_client
                else []
            )
        if route.target:
            # The keys are one provider's own, though a client can be that of a cloud which hosts it.
            names = [name for _, name in found or destinations(model)]
            return self._towards(route, ((route.target, name) for name in names))
        if found:
            return self._towards(route, found)
        if route.via is None and self._request.settings("model", self._call):
            # An agent's framework fits the schema to the model in a way of its own.
            route = replace(route, is_rewritten=True)
        routes = self._towards(route, destinations(model))
        is_named = any(isinstance(each, Constant) for each in model.options)
        return tuple(
            replace(each, inferred=f"the call names the model `{each.model}`", adapter_for=each.target)
            if each.target and is_named
            else each
            for each in routes
        )

    @property
    def _has_client(self) -> bool:
        callee = self._request.value(self._call.callee) if self._call else UNDEFINED
        return any(isinstance(each, External) and target_of(each) for each in callee.options)

    def _towards(self, route: Route, found: Iterable[Destination]) -> tuple[Route, ...]:
        routes = (replace(route, target=target, model=name) for target, name in found)
        return tuple(dict.fromkeys(routes))

    def _with_version(self, route: Route) -> Route:
        return with_version(route, self._request.evaluator.files.store, self._request.argument.site.script.path)

    def _ai_sdk(self, route: Route, model: Value) -> Route:
        route = replace(self._with_version(route), is_rewritten=self._has_rewriting_middleware(route))
        is_openai = route.target in (None, "openai", "openai-finetuned", "azure")
        by_model = is_openai and route.is_before(5) and self._is_strict_model(model, route.model)
        if route.mode == "tool":
            return replace(route, strict=route.strict or by_model)
        if self._is_in_tool_mode:
            return replace(route, mode="tool", is_output=True, strict=by_model)
        strict = by_model or (self._asks_for_strict(route) if is_openai else None)
        if route.target == "groq" and route.is_before(_STRICT_AI_SDK):
            strict = False
        return replace(route, strict=strict, via="ai-sdk-array" if self._request.is_list else route.via)

    def _has_rewriting_middleware(self, route: Route) -> bool:
        """Which models it wraps is seldom in sight, so it counts for all."""
        setting = r"inputSchema\s*[:=](?!=)" if route.mode == "tool" else r"responseFormat(?::\s*\{|\.schema\s*=(?!=))"
        return bool(
            self._request.evaluator.files.paths_with("transformParams", rf"transformParams[\s\S]{{,2000}}?{setting}")
        )

    def _is_strict_model(self, model: Value, name: str | None) -> bool:
        """Before version 5 the model decides, for tools and outputs alike."""
        if not isinstance(model, External) or model.package not in _OPENAI_PACKAGES:
            return False
        if "responses" in model.names:
            return not any(map(self._request.evaluator.files.paths_with, (_STRICT_OPTION, "strictSchemas")))
        stated = [constant(each) for each in settings_of(model, "structuredOutputs")]
        return all(one is True for one in stated) if stated else bool(name and re.match(r"o\d|gpt-5", name))

    @cached_property
    def _is_in_tool_mode(self) -> bool:
        return constant(self._request.option(self._call, "mode")) == "tool"

    @cached_property
    def _strict_option(self) -> Value:
        return self._request.option(self._call, "providerOptions", "openai", _STRICT_OPTION)

    def _asks_for_strict(self, route: Route) -> bool | None:
        asked = self._strict_option
        if isinstance(stated := constant(asked), bool):
            return stated
        # Options that cannot be read, or a wrapper or middleware, can only set it if the project names it somewhere.
        search = self._request.evaluator.files.paths_with
        if (asked is not UNDEFINED or self._request.argument.is_guess) and search(_STRICT_OPTION):
            return False if search(_STRICT_OPTION, rf"{_STRICT_OPTION}: false") else None
        return not route.is_before(_STRICT_AI_SDK)

    @property
    def _is_early_langchain(self) -> bool:
        """Until then, an output was asked of OpenAI as a tool."""
        return is_older(
            "@langchain/openai", (0, 4), self._request.evaluator.files.store, self._request.argument.site.script.path
        )

    def _langchain(self, route: Route) -> tuple[Route, ...]:
        call = self._request.argument.call
        call = call if route.mode == "output" else self._call
        if call is None:
            return (route,)
        if call.name != "withStructuredOutput":
            model = Choice.of(call.syntax, (self._request.option(call, key) for key in ("model", "llm")))
            return self._towards(route, destinations(model))
        method = constant(self._request.option(call, "method", position=1))
        strict = constant(self._request.option(call, "strict", position=1))
        if method == "jsonMode":
            route = replace(route, mode="json-mode")
        elif method == "functionCalling" or (method is None and self._is_early_langchain):
            route = replace(route, mode="tool", is_output=True, strict=strict is True)
        else:
            route = replace(route, strict=strict if isinstance(strict, bool) else method == "jsonSchema" or None)
        return self._towards(route, destinations(self._request.value(call.receiver)))


def _names_a_tool(choice: Value) -> bool:
    if isinstance(choice, Record):
        return not choice.entries.keys().isdisjoint(("name", "function", "toolName"))
    return isinstance(name := constant(choice), str) and name not in ("any", "auto", "none", "required")
