"""Where values are parsed by a Zod schema, or by one that holds it, and whether they come from storage."""

import re
from collections.abc import Collection, Iterator

from schemalint.calls.typescript.naming import declared_name
from schemalint.consumers.model import Converter, Load, Source
from schemalint.consumers.vocabulary import NAMES, is_spelt
from schemalint.discovery.script_schemas import TracedSchema
from schemalint.languages.paths import is_test_path
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.scopes import parameters, returns
from schemalint.languages.typescript.syntax import FUNCTIONS, PARAMETERS, Call, Syntax
from schemalint.languages.typescript.values import Function
from schemalint.notations.zod.types import Zod
from schemalint.schema.pointer import lineage

_PARSERS = ("parse", "parseAsync", "safeParse", "safeParseAsync")
_MAX_STEPS = 300


class ScriptLoads:
    """`pointer` is that of the field that changed. `requests` holds the path and line of each model call."""

    def __init__(self, reading: TracedSchema, pointer: str, requests: Collection[tuple[str, int]]) -> None:
        self._evaluator = reading.evaluator
        self._references = References(reading.evaluator)
        self._requests = requests
        self._home = reading.home
        nodes = reading.rendering.nodes
        self._around = [(at, origin) for at in lineage(pointer) if at in nodes for origin in nodes[at].origins]
        self._pointer = pointer

    def loads(self, names: Collection[str]) -> Iterator[Load]:
        sites = (one.site for _, origin in self._around for one in _with_parents(origin))
        pending = list(dict.fromkeys(site for site in (self._home, *sites) if declared_name(site)))
        for site in pending:
            for use in self._uses(site):
                whole = _schema_around(use)
                call = Call.at(whole)
                if is_test_path(use.script.path) or _leaves_out(use, whole, names):
                    continue
                if call and call.name in _PARSERS and call.arguments:
                    yield Load(call.name_node.location, declared_name(site) or "", self._source(call.arguments[0]))
                elif declared_name(whole) and whole not in pending and len(pending) < _MAX_STEPS:
                    pending.append(whole)

    def _uses(self, site: Syntax) -> list[Syntax]:
        holder = site.outer.under("variable_declarator", "value")
        return self._references.of_value(site, self._evaluator.value(holder.children[0] if holder else site)).certain

    def declares(self, name: str) -> bool:
        return False

    def constructions(self) -> tuple[()]:
        """The compiler checks those."""
        return ()

    def converters(self, names: Collection[str]) -> Iterator[Converter]:
        for at, origin in self._around:
            is_whole = self._pointer.count("/properties/") > at.count("/properties/")
            call = Call.at(origin.site)
            if call and call.arguments and (origin.kind == "preprocess" or (origin.kind == "catch" and not is_whole)):
                given = call.arguments[0]
                code = value.syntax if isinstance(value := self._evaluator.value(given), Function) else given
                end = code.location.line + code.text.count("\n")
                yield Converter(code.location, end, code.text, is_whole, takes_all=origin.kind == "catch")

    def _source(self, value: Syntax) -> Source:
        pending, found = [value], set[Source]()
        for node in pending:
            for lead in self._behind(node.inner) if len(pending) < _MAX_STEPS else ():
                if isinstance(lead, str):
                    found.add(lead)
                elif lead not in pending:
                    pending.append(lead)
        order: tuple[Source, ...] = ("storage", "model", "unknown")
        return next((one for one in order if one in found), "code")

    def _behind(self, node: Syntax) -> Iterator[Syntax | Source]:
        """One step back towards where a value was made."""
        if call := Call.at(node):
            yield from self._result(call)
        elif node.kind in ("identifier", "shorthand_property_identifier"):
            if declared := self._evaluator.scopes.declaration(node):
                yield from self._bound(declared)
            else:
                yield "unknown"
        elif node.kind in ("member_expression", "subscript_expression"):
            yield node.children[0]
        elif node.kind not in FUNCTIONS:
            yield from (one for one in node.children if one is not node.field("condition"))

    def _result(self, call: Call) -> Iterator[Syntax | Source]:
        at = call.name_node.location
        if (at.path, at.line) in self._requests or call.name in ("generateText", "generateObject"):
            yield "model"
        elif is_spelt("loading", re.sub(r"[\s?!]", "", call.callee.text)):
            yield "storage"
        elif call.callee.text in ("JSON.parse", "String", *NAMES["passing_through"]):
            yield from call.arguments[:1]
        elif isinstance(function := self._evaluator.value(call.callee), Function):
            yield from returns(function.syntax)
        else:
            yield call.receiver or "unknown"

    def _bound(self, name: Syntax) -> Iterator[Syntax | Source]:
        for holder in (name, *name.ancestors()):
            function = holder.parent if holder.parent and holder.parent.field("parameter") is holder else None
            if function or holder.kind in PARAMETERS:
                yield from self._given(holder, function or holder.enclosing(FUNCTIONS), name.text)
                return
            if holder.kind in ("variable_declarator", "for_in_statement"):
                later = (use.under("assignment_expression", "left") for use in self._evaluator.scopes.uses(name))
                given = (holder.field("value") or holder.field("right"), *(one.field("right") for one in later if one))
                yield from filter(None, given)
                return

    def _given(self, parameter: Syntax, function: Syntax | None, name: str) -> Iterator[Syntax | Source]:
        if function is None or parameter not in parameters(function):
            yield "unknown"
        elif (taker := Call.taking(function)) and taker.receiver:
            yield "storage" if is_spelt("consuming", taker.callee.text) else taker.receiver
        else:
            index = parameters(function).index(parameter)
            calls = filter(None, map(Call.at, self._references.callers(function).certain))
            given = [one for call in calls for one in call.arguments[index : index + 1]]
            yield from given
            if not given:
                yield "storage" if name.lower() in NAMES["stored_words"] else "unknown"


def _with_parents(schema: Zod | None) -> Iterator[Zod]:
    while schema:
        yield schema
        schema = schema.parent


def _schema_around(use: Syntax) -> Syntax:
    """The widest schema that is built from a mention of one, or the call that parses with that."""
    whole = use
    for node in use.ancestors():
        if call := Call.at(node):
            if not (
                call.callee.contains(use) or re.match(r"z\s*\.", call.callee.text) or call.name in ("extend", "or")
            ):
                break
            whole = node
            if call.name in _PARSERS:
                break
        elif node.kind not in ("member_expression", "arguments", "pair", "object", "array", "spread_element"):
            break
    return whole


def _leaves_out(use: Syntax, whole: Syntax, names: Collection[str]) -> bool:
    calls = (call for node in use.ancestors() if whole.contains(node) and (call := Call.at(node)))
    picks = (call for call in calls if call.name in ("pick", "omit") and call.arguments)
    return any(
        set(re.findall(r"[\w$]+", call.arguments[0].text)).isdisjoint(names) == (call.name == "pick") for call in picks
    )
