"""A request to an SDK, and the values of its options."""

from functools import cached_property
from itertools import takewhile

from msgspec import Struct

from schemalint.calls.typescript.arguments import SchemaArgument
from schemalint.calls.typescript.clients import settings_of
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import FUNCTIONS, Call, Syntax, keys_of
from schemalint.languages.typescript.values import (
    UNDEFINED,
    Choice,
    External,
    Frame,
    Opaque,
    Record,
    Value,
    constant,
)

# The wrappers between an SDK and a schema, innermost first, each with the call of it.
Chain = tuple[tuple[Syntax, Call], ...]


class SdkRequest(Struct, frozen=True, dict=True):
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
    def model(self) -> Value:
        """The `model` of the nearest object around the schema that has one, or else that of the call."""
        inner = self.argument.call.syntax if self.argument.call else self.argument.expression
        around = takewhile(lambda node: node.kind not in FUNCTIONS, (self.argument.expression, *inner.ancestors()))
        body = next((node for node in around if "model" in keys_of(node)), None)
        if body and not (self.call and self.call.syntax.contains(body) and not self.is_posted):
            return self.value(body).member("model", body)
        if self.call and self.is_posted:
            sent = self.option(self.call, "body", position=1)
            sent = sent.inputs[0].value if isinstance(sent, Opaque) and sent.inputs else UNDEFINED
            return UNDEFINED if sent is UNDEFINED else sent.member("model", self.call.syntax)
        own = self.value(body).member("model", body) if body else self.option(self.call, "model")
        is_stated = own is not UNDEFINED and (body or isinstance(self.option(self.call), Record))
        usual = [] if is_stated else self.settings("model", self.call)
        return Choice.of(inner, usual) if usual else own

    def settings(self, key: str, call: Call | None) -> list[Value]:
        """What an option is set to where a library's agent or app, whose method is called, was made."""
        made = self.value(call.receiver).options if call else ()
        return [setting for each in made if isinstance(each, External) for setting in settings_of(each, key)]

    @property
    def is_posted(self) -> bool:
        return self.call is not None and self.call.name in ("fetch", "post")

    @property
    def deciders(self) -> list[Value]:
        """The values from which the provider is told."""
        call = self.call or self.argument.call
        client = self.value(call.receiver) if call else UNDEFINED
        return [*client.options, *self.model.options, *self.option(call, "llm").options]
