"""From each SDK's argument back to the schemas that reach it, through the project's own wrappers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from schemalint.calls.typescript.arguments import SchemaArgument
from schemalint.calls.typescript.requests import SdkRequest, calls_around
from schemalint.languages.paths import is_test_path
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import Call, Syntax
from schemalint.languages.typescript.values import (
    UNDEFINED,
    Array,
    Choice,
    Constant,
    External,
    Opaque,
    Record,
    SchemaValue,
    Value,
)

_MAX_WRAPPERS = 6
_MAX_VISITS = 5_000
# The AI SDK's adapters hold a schema without changing it.
_ADAPTERS = frozenset({"zodSchema", "asSchema"})
# These are spellings of their own.
_STRATEGIES = ("toolStrategy", "providerStrategy")


@dataclass(frozen=True)
class SentValue:
    """A schema in a request, or else the reason why what stands there cannot be read."""

    request: SdkRequest
    schema: SchemaValue | None
    problem: str = ""

    @property
    def home(self) -> Syntax | None:
        """The expression that declares the schema. What a wrapper builds is a different schema for each caller."""
        site = self.schema.site if self.schema else None
        return self.request.entry if site and any(each.contains(site) for each, _ in self.request.chain) else site


class WrapperTracer:
    def __init__(self, references: References) -> None:
        self._evaluator = references.evaluator
        self._references = references
        self._visits = 0

    def follow(self, argument: SchemaArgument) -> Iterator[SentValue]:
        calls: list[Call | None] = [*calls_around(argument, self._evaluator)]
        for call in calls or [None]:
            self._visits = 0
            yield from self._visit(SdkRequest(argument, call, (), self._evaluator), is_sure=not argument.is_guess)

    def _visit(self, request: SdkRequest, *, is_sure: bool) -> Iterator[SentValue]:
        self._visits += 1
        climbed = set()
        for value in values_sent(request):
            wrapper = value.parameter_of if isinstance(value, Opaque | SchemaValue) else None
            if wrapper in climbed:
                continue
            if wrapper and (found := self._climb(request, wrapper, is_sure=is_sure)) is not None:
                climbed.add(wrapper)
                yield from found
            elif isinstance(value, SchemaValue) and not (wrapper and value.is_blank):
                yield SentValue(request, value)
            elif is_sure and (problem := _why_unresolved(value, request.argument, wrapper)):
                yield SentValue(request, None, problem)

    def _climb(self, request: SdkRequest, wrapper: Syntax, *, is_sure: bool) -> list[SentValue] | None:
        """Visit the request once for each call of a wrapper. None if that tells nothing."""
        chain = request.chain
        if len(chain) >= _MAX_WRAPPERS or self._visits > _MAX_VISITS or any(wrapper is each for each, _ in chain):
            return None
        callers = self._references.callers(wrapper)
        if is_sure and (name := wrapper.field_text("name") or (wrapper.outer.parent or wrapper).field_text("name")):
            files = self._evaluator.files
            files.missed.update(files.broken_with(name, rf"{re.escape(name)}\s*[(<]"))
        certain = [
            each for each in callers.certain if not is_test_path(each.script.path) and not wrapper.contains(each)
        ]
        possible = [each for each in callers.possible if not is_test_path(each.script.path)]
        found: list[SentValue] = []
        for call in filter(None, map(Call.at, dict.fromkeys((*certain, *possible)))):
            longer = replace(request, chain=(*chain, (wrapper, call)))
            found += self._visit(longer, is_sure=is_sure and call.syntax in certain)
        return found if certain or found else None


def values_sent(request: SdkRequest) -> Iterator[Value]:
    spelling, expression = request.argument.spelling, request.argument.expression
    value = request.value(expression)
    if spelling.keywords:
        value = Choice.of(expression, (value.member(key, expression) for key in spelling.keywords))
    for option in value.options:
        if isinstance(option, External) and option.arguments and not _ADAPTERS.isdisjoint(option.names):
            yield from option.arguments[0].value.options
        elif isinstance(option, Array):
            yield from (item.value for item in option.items)
        elif isinstance(option, Record) and spelling.route.via == "langchain" and "schema" in option.entries:
            yield option.entries["schema"].value
        elif isinstance(option, Record) and spelling.route.mode == "tool":
            # A tool's arguments may be given as a plain object of schemas.
            fields = (entry.value for entry in option.entries.values())
            yield next((each.object_of(option) for each in fields if isinstance(each, SchemaValue)), option)
        else:
            yield option


def _why_unresolved(value: Value, argument: SchemaArgument, wrapper: Syntax | None) -> str | None:
    spelling = argument.spelling
    if value is UNDEFINED or isinstance(value, Constant):
        return None
    if isinstance(value, External) and not set(value.names).isdisjoint((*_STRATEGIES, "toJSONSchema")):
        return None
    if spelling.route.via == "mcp" and not spelling.keywords and not isinstance(value, Opaque):
        return None
    if isinstance(value, Record) and not value.entries and not value.gaps:
        return None
    taker = f"{spelling.name}()" if argument.call else f"`{spelling.name}`"
    if wrapper:
        return f"{taker} is given a parameter, and no caller was found that passes a schema"
    if isinstance(value, Opaque):
        return f"{taker} is given a schema that is known only at run time"
    return f"{taker} is given something other than a Zod schema of this project"
