"""From each sink back to the schemas that reach it, through the project's own wrappers."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from schemalint.calls.model import UnresolvedCall
from schemalint.calls.typescript.sends import CallSite
from schemalint.calls.typescript.sinks import Sink
from schemalint.languages.paths import is_test_path
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import Call, Syntax
from schemalint.languages.typescript.values import (
    UNDEFINED,
    Array,
    Choice,
    Constant,
    External,
    Frame,
    Opaque,
    Record,
    Value,
)
from schemalint.notations.zod.types import Zod
from schemalint.schema import Send

_MAX_WRAPPERS = 6
_MAX_VISITS = 5_000
# The AI SDK's adapters hold a schema without changing it.
_ADAPTERS = frozenset({"zodSchema", "asSchema"})
# These are sinks of their own.
_STRATEGIES = ("toolStrategy", "providerStrategy")

# The wrappers between a sink and a schema, innermost first, each with the call of it.
Chain = tuple[tuple[Syntax, Call], ...]


@dataclass(frozen=True)
class Route:
    """One way in which a schema reaches a model. `home` is the expression that declares the schema."""

    schema: Zod
    home: Syntax
    sends: tuple[Send, ...]
    site: CallSite | None = None
    chain: Chain = ()

    @property
    def is_guess(self) -> bool:
        return self.site is not None and self.site.sink.is_guess

    @property
    def entry(self) -> Syntax | None:
        """The call or the literal to which the schema is first handed."""
        if self.chain:
            return self.chain[-1][1].syntax
        sink = self.site.sink if self.site else None
        return (sink.call.syntax if sink.call else sink.argument) if sink else None


@dataclass
class Traced:
    routes: list[Route] = field(default_factory=list)
    # Each with the call that it is about.
    unresolved: list[tuple[Syntax, UnresolvedCall]] = field(default_factory=list)


class Tracer:
    def __init__(self, evaluator: Evaluator, references: References) -> None:
        self._evaluator = evaluator
        self._references = references
        self.traced = Traced()
        self._visits = 0

    def follow(self, sink: Sink) -> None:
        self._visits = 0
        self._visit(sink, (), is_sure=not sink.is_guess)

    def _frame(self, chain: Chain) -> Frame | None:
        frame = None
        for function, call in reversed(chain):
            frame = Frame(function, self._evaluator.arguments(call, frame), frame)
        return frame

    def _given(self, sink: Sink, frame: Frame | None) -> Iterator[Value]:
        value = self._evaluator.value(sink.argument, frame)
        if sink.helper.keywords:
            value = Choice.of(sink.argument, (value.member(key, sink.argument) for key in sink.helper.keywords))
        for option in value.options:
            if isinstance(option, External) and option.arguments and not _ADAPTERS.isdisjoint(option.names):
                yield from option.arguments[0].value.options
            elif isinstance(option, Array):
                yield from (item.value for item in option.items)
            elif isinstance(option, Record) and sink.helper.via == "langchain" and "schema" in option.entries:
                yield option.entries["schema"].value
            elif isinstance(option, Record) and sink.helper.mode == "tool":
                yield _from_shape(option)
            else:
                yield option

    def _visit(self, sink: Sink, chain: Chain, *, is_sure: bool) -> None:
        self._visits += 1
        site = CallSite(sink, self._frame(chain), self._evaluator)
        climbed = set()
        for value in self._given(sink, site.frame):
            wrapper = _supplier(value)
            if wrapper in climbed or (wrapper and self._climb(sink, chain, wrapper, is_sure=is_sure)):
                climbed.add(wrapper)
            elif isinstance(value, Zod) and (value.core.kind != "any" or not wrapper):
                self.traced.routes.append(_route(value, site, chain))
            elif is_sure and (reason := _why_unresolved(value, sink, wrapper)):
                call = chain[-1][1] if chain else sink.call
                location = (call.name_node if call else sink.site).location
                self.traced.unresolved.append((call.syntax if call else sink.site, UnresolvedCall(location, reason)))

    def _climb(self, sink: Sink, chain: Chain, wrapper: Syntax, *, is_sure: bool) -> bool:
        """Visit the sink once for each call of a wrapper. False if that tells nothing."""
        if len(chain) >= _MAX_WRAPPERS or self._visits > _MAX_VISITS or any(wrapper is each for each, _ in chain):
            return False
        callers = self._references.callers(wrapper)
        before = len(self.traced.routes)
        certain = [
            each for each in callers.certain if not is_test_path(each.script.path) and not wrapper.contains(each)
        ]
        possible = [each for each in callers.possible if not is_test_path(each.script.path)]
        for caller in dict.fromkeys((*certain, *possible)):
            if call := Call.at(caller):
                self._visit(sink, (*chain, (wrapper, call)), is_sure=is_sure and caller in certain)
        return bool(certain) or len(self.traced.routes) > before


def _from_shape(shape: Record) -> Value:
    """A tool's arguments may be given as a plain object of schemas."""
    first = next((entry.value for entry in shape.entries.values() if isinstance(entry.value, Zod)), None)
    if first is None or shape.site is None:
        return shape
    owner = Call.taking(shape.site)
    is_of_schema = owner is not None and owner.name in ("object", "strictObject", "looseObject")
    return Zod("object", owner.syntax if owner and is_of_schema else shape.site, first.edition, shape=shape)


def _supplier(value: Value) -> Syntax | None:
    """The function whose callers supply the schema, or a schema inside it."""
    if isinstance(value, Opaque):
        return value.parameter_of
    pending = [value] if isinstance(value, Zod) else []
    seen: set[Zod] = set()
    while pending and len(seen) < _MAX_VISITS:
        if (schema := pending.pop()) not in seen:
            seen.add(schema)
            if function := next((gap.parameter_of for gap in schema.all_gaps if gap.parameter_of), None):
                return function
            pending += schema.parts
    return None


def _route(schema: Zod, site: CallSite, chain: Chain) -> Route:
    sends = site.sends()
    if not chain:
        return Route(schema, schema.site, tuple(sends), site)
    entry = chain[-1][1]
    reason = f"passed to {entry.name}(), and from there {site.sink.reason}"
    sends = [replace(send, reason=reason, location=entry.name_node.location) for send in sends]
    # What a wrapper builds around its argument is a different schema for each caller.
    is_built_inside = any(wrapper.contains(schema.site) for wrapper, _ in chain)
    return Route(schema, entry.syntax if is_built_inside else schema.site, tuple(sends), site, chain)


def _why_unresolved(value: Value, sink: Sink, wrapper: Syntax | None) -> str | None:
    if value is UNDEFINED or isinstance(value, Constant):
        return None
    if isinstance(value, External) and not set(value.names).isdisjoint((*_STRATEGIES, "toJSONSchema")):
        return None
    if sink.helper.via == "mcp" and not sink.helper.keywords and not isinstance(value, Opaque):
        return None
    if isinstance(value, Record) and not value.entries and not value.gaps:
        return None
    if wrapper:
        return f"{sink.helper.name}() is given a parameter, and no caller was found that passes a schema"
    if isinstance(value, Opaque):
        return f"{sink.helper.name}() is given a schema that is known only at run time"
    return f"{sink.helper.name}() is given something other than a Zod schema of this project"
