"""A request to an SDK, and what it says about the provider, the mode and strictness."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from schemalint.calls.typescript.arguments import SchemaArgument
from schemalint.calls.typescript.clients import Destination, destinations, posted_to, settings_of, target_of
from schemalint.calls.versions import is_older, with_version
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import FUNCTIONS, Call, Syntax, keys_of
from schemalint.languages.typescript.values import (
    UNDEFINED,
    Choice,
    Constant,
    External,
    Frame,
    Opaque,
    Record,
    Value,
    constant,
    items_of,
)
from schemalint.schema import Route

# From this major version on, the AI SDK asks OpenAI and Groq for strict outputs unless told not to.
_STRICT_AI_SDK = 6
_TOOL_CHOICES = ("tool_choice", "toolChoice", "function_call")
_STRICT_OPTION = "strictJsonSchema"
# These write only the OpenAPI dialect.
_EARLY_PLUGINS = ("@genkit-ai/googleai", "@genkit-ai/vertexai")
_OPENAI_PACKAGES = ("@ai-sdk/openai", "@ai-sdk/azure")

# The wrappers between an SDK and a schema, innermost first, each with the call of it.
Chain = tuple[tuple[Syntax, Call], ...]


@dataclass(frozen=True)
class SdkRequest:
    """One SDK call that sends a schema, seen with what one chain of callers gives to the functions around it."""

    argument: SchemaArgument
    # The call that makes the request. None for a tool or a format whose request is not in sight.
    call: Call | None
    chain: Chain
    evaluator: Evaluator
    # A function around the chain that is taken to be given nothing, so that its defaults hold.
    uncalled: Syntax | None = None

    @cached_property
    def frame(self) -> Frame | None:
        frame = Frame(self.uncalled, (), None) if self.uncalled else None
        for function, call in reversed(self.chain):
            frame = self.evaluator.frame(function, call, frame)
        return frame

    @property
    def entry(self) -> Syntax:
        """The call or the literal to which the schema is first handed."""
        call = self.chain[-1][1] if self.chain else self.argument.call
        return call.syntax if call else self.argument.expression

    @property
    def model_call(self) -> Syntax:
        """The expression that a `ModelCall` stands for."""
        reply = self.argument.request
        is_elsewhere = reply and reply.syntax.enclosing(FUNCTIONS) is not self.entry.enclosing(FUNCTIONS)
        return self.call.syntax if self.call and not self.chain and not is_elsewhere else self.entry

    def value(self, expression: Syntax | None) -> Value:
        return self.evaluator.value(expression, self.frame) if expression else UNDEFINED

    def option(self, call: Call | None, *keys: str, position: int = 0) -> Value:
        if call is None or len(call.arguments) <= position:
            return UNDEFINED
        value = self.value(call.arguments[position])
        for key in keys:
            value = value if value is UNDEFINED else value.member(key, call.syntax)
        return value

    @cached_property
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
        if self.argument.is_envelope and not route.strict:
            route = self._as_enveloped(route)
        if route.mode == "tool" and self._forces_a_tool:
            route = replace(route, is_output=True)
        if (
            route.via is None
            and route.mode == "tool"
            and self.call
            and self.call.name in ("generateText", "streamText")
        ):
            route = replace(route, via="ai-sdk")
        if self.call and self.call.name == "bindTools":
            return self._towards(replace(route, via="langchain"), destinations(self.value(self.call.receiver)))
        if route.via == "langchain":
            return self._langchain(route)
        if route.via == "openai":
            route = self._with_version(route)
        model = self.model
        if route.via in ("ai-sdk", "ai-sdk-array") and self.call:
            models = [each for each in model.options if each is not UNDEFINED] or [model]
            found = (self._ai_sdk(one, each) for each in models for one in self._towards(route, destinations(each)))
            return tuple(dict.fromkeys(found))
        if route.via == "ai-sdk":
            route = replace(route, is_rewritten=self._has_rewriting_middleware(route))
        if route.via == "genkit":
            return self._genkit(route, model)
        if route.via in ("openai", "anthropic") and self.call:
            return self._towards(route, destinations(self.value(self.call.callee), model, route.target))
        if route.via in (None, "none") and not spelling.callee:
            return self._by_hand(route, model)
        if model is UNDEFINED and self.call and self.call.name == "clone":
            model = self.value(self.call.receiver)
        return self._towards(route, ((route.target, name) for _, name in destinations(model)))

    def _as_enveloped(self, route: Route) -> Route:
        """With the `strict` that stands beside the schema."""
        envelope, (key,) = self.argument.expression, self.argument.spelling.keywords
        holders = (each for each in items_of(self.value(envelope)) if each.member(key, envelope) is not UNDEFINED)
        stated = (each.member("strict", envelope) for each in holders)
        flags = {route.strict if each is UNDEFINED else constant(each) for each in stated}
        return replace(route, strict=True in flags if flags in ({True}, {False}) else None)

    @property
    def _forces_a_tool(self) -> bool:
        """Naming the tool that must be called is how an output was asked for before APIs had a format."""
        around = takewhile(lambda node: node.kind not in FUNCTIONS, self.argument.expression.ancestors())
        stated = [
            self.value(node).member(key, node) for node in around for key in _TOOL_CHOICES if key in keys_of(node)
        ]
        position = 1 if self.call and self.call.name == "bindTools" else 0
        stated = stated or [self.option(self.call, key, position=position) for key in _TOOL_CHOICES]
        choices = [option for each in stated for option in each.options if option is not UNDEFINED]
        return bool(choices) and all(map(_names_a_tool, choices))

    @property
    def model(self) -> Value:
        """The `model` of the nearest object around the schema that has one, or else that of the call."""
        inner = self.argument.call.syntax if self.argument.call else self.argument.expression
        around = takewhile(lambda node: node.kind not in FUNCTIONS, (self.argument.expression, *inner.ancestors()))
        body = next((node for node in around if "model" in keys_of(node)), None)
        if body and not (self.call and self.call.syntax.contains(body) and not self._is_posted):
            return self.value(body).member("model", body)
        if self.call and self._is_posted:
            sent = self.option(self.call, "body", position=1)
            sent = sent.inputs[0].value if isinstance(sent, Opaque) and sent.inputs else UNDEFINED
            return UNDEFINED if sent is UNDEFINED else sent.member("model", self.call.syntax)
        own = self.value(body).member("model", body) if body else self.option(self.call, "model")
        is_stated = own is not UNDEFINED and (body or isinstance(self.option(self.call), Record))
        usual = [] if is_stated else self._settings("model", self.call)
        return Choice.of(inner, usual) if usual else own

    def _settings(self, key: str, call: Call | None) -> list[Value]:
        """What an option is set to where a library's agent or app, whose method is called, was made."""
        made = self.value(call.receiver).options if call else ()
        return [setting for each in made if isinstance(each, External) for setting in settings_of(each, key)]

    def _genkit(self, route: Route, model: Value) -> tuple[Route, ...]:
        """With no model named, the app's plugins tell."""
        plugins = [each for listed in self._settings("plugins", self.argument.call) for each in items_of(listed)]
        known = [each for each in (*model.options, *plugins) if isinstance(each, External) and target_of(each)]
        is_early = any(each.package in _EARLY_PLUGINS for each in known)
        found = [each for each in destinations(model) if each[0]] or [(target_of(each), None) for each in known]
        routes = self._towards(self._with_version(route), found or destinations(model))
        return tuple(
            replace(one, target="gemini-openapi") if is_early and one.target == "gemini" else one for one in routes
        )

    @property
    def _is_posted(self) -> bool:
        return self.call is not None and self.call.name in ("fetch", "post")

    @property
    def deciders(self) -> list[Value]:
        """The values from which the provider is told."""
        call = self.call or self.argument.call
        client = self.value(call.receiver) if call else UNDEFINED
        return [*client.options, *self.model.options, *self.option(call, "llm").options]

    def _by_hand(self, route: Route, model: Value) -> tuple[Route, ...]:
        """A request that no helper builds. Where neither a client nor an address shows, the model's name tells."""
        if self.call and self._is_posted:
            found = list(posted_to(self.option(self.call), model))
        else:
            found = list(destinations(self.value(self.call.callee), model)) if self.call and self._has_client else []
        if route.target:
            # The keys are one provider's own, though a client can be that of a cloud which hosts it.
            names = [name for _, name in found or destinations(model)]
            return self._towards(route, ((route.target, name) for name in names))
        if found:
            return self._towards(route, found)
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
        callee = self.value(self.call.callee) if self.call else UNDEFINED
        return any(isinstance(each, External) and target_of(each) for each in callee.options)

    def _towards(self, route: Route, found: Iterable[Destination]) -> tuple[Route, ...]:
        routes = (replace(route, target=target, model=name) for target, name in found)
        return tuple(dict.fromkeys(routes))

    def _with_version(self, route: Route) -> Route:
        return with_version(route, self.evaluator.files.store, self.argument.site.script.path)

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
        return replace(route, strict=strict, via="ai-sdk-array" if self.is_list else route.via)

    def _has_rewriting_middleware(self, route: Route) -> bool:
        """Which models it wraps is seldom in sight, so it counts for all."""
        setting = r"inputSchema\s*[:=](?!=)" if route.mode == "tool" else r"responseFormat(?::\s*\{|\.schema\s*=(?!=))"
        return bool(self.evaluator.files.paths_with("transformParams", rf"transformParams[\s\S]{{,2000}}?{setting}"))

    def _is_strict_model(self, model: Value, name: str | None) -> bool:
        """Before version 5 the model decides, for tools and outputs alike."""
        if not isinstance(model, External) or model.package not in _OPENAI_PACKAGES:
            return False
        if "responses" in model.names:
            return not any(map(self.evaluator.files.paths_with, (_STRICT_OPTION, "strictSchemas")))
        stated = [constant(each) for each in settings_of(model, "structuredOutputs")]
        return all(one is True for one in stated) if stated else bool(name and re.match(r"o\d|gpt-5", name))

    @cached_property
    def _is_in_tool_mode(self) -> bool:
        return constant(self.option(self.call, "mode")) == "tool"

    @cached_property
    def _strict_option(self) -> Value:
        return self.option(self.call, "providerOptions", "openai", _STRICT_OPTION)

    def _asks_for_strict(self, route: Route) -> bool | None:
        asked = self._strict_option
        if isinstance(stated := constant(asked), bool):
            return stated
        # Options that cannot be read, or a wrapper or middleware, can only set it if the project names it somewhere.
        search = self.evaluator.files.paths_with
        if (asked is not UNDEFINED or self.argument.is_guess) and search(_STRICT_OPTION):
            return False if search(_STRICT_OPTION, rf"{_STRICT_OPTION}: false") else None
        return not route.is_before(_STRICT_AI_SDK)

    @property
    def _is_early_langchain(self) -> bool:
        """Until then, an output was asked of OpenAI as a tool."""
        return is_older("@langchain/openai", (0, 4), self.evaluator.files.store, self.argument.site.script.path)

    def _langchain(self, route: Route) -> tuple[Route, ...]:
        call = self.argument.call
        call = call if route.mode == "output" else self.call
        if call is None:
            return (route,)
        if call.name != "withStructuredOutput":
            model = Choice.of(call.syntax, (self.option(call, key) for key in ("model", "llm")))
            return self._towards(route, destinations(model))
        method = constant(self.option(call, "method", position=1))
        strict = constant(self.option(call, "strict", position=1))
        if method == "jsonMode":
            route = replace(route, mode="json-mode")
        elif method == "functionCalling" or (method is None and self._is_early_langchain):
            route = replace(route, mode="tool", is_output=True, strict=strict is True)
        else:
            route = replace(route, strict=strict if isinstance(strict, bool) else method == "jsonSchema" or None)
        return self._towards(route, destinations(self.value(call.receiver)))


def _names_a_tool(choice: Value) -> bool:
    if isinstance(choice, Record):
        return not choice.entries.keys().isdisjoint(("name", "function", "toolName"))
    return isinstance(name := constant(choice), str) and name not in ("any", "auto", "none", "required")
