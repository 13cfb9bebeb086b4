"""Where values are parsed by a Zod schema, or by one that holds it, or are taken for its type with no check."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from schemalint.calls.typescript.naming import declared_name
from schemalint.consumers.keymap import KeyMap
from schemalint.consumers.model import EACH, Construction, Converter, Load, Loads, Read
from schemalint.consumers.typescript.carried import Carried
from schemalint.consumers.typescript.following import Follower
from schemalint.consumers.typescript.provenance import Provenance
from schemalint.consumers.typescript.seeds import inferred_types
from schemalint.consumers.typescript.validators import validations
from schemalint.discovery.script_schemas import TracedSchema
from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import FUNCTIONS, Call, Syntax, keys_of
from schemalint.languages.typescript.values import Function
from schemalint.notations.zod.types import Zod
from schemalint.records import replace
from schemalint.schema import Location
from schemalint.schema.pointer import lineage
from schemalint.tree.paths import is_test_path

_PARSERS = ("parse", "parseAsync", "safeParse", "safeParseAsync")
_MAX_HOLDERS = 300
_MAY_BE_UNDEFINED = re.compile(r"(?s)^(?!.*(\?\?|\|\|))[^{\[]*(\?\.|:\s*undefined$)")


class _Parse(NamedTuple):
    place: Location
    value: Syntax
    provenance: Provenance


class ScriptLoads(Loads):
    """`pointer` is that of the field that changed. `requests` holds the path and line of each model call."""

    def __init__(
        self, reading: TracedSchema, keymap: KeyMap, pointer: str, requests: Collection[tuple[str, int]]
    ) -> None:
        self._evaluator = reading.evaluator
        self._references = References(reading.evaluator)
        self._provenance = Provenance(self._references, requests)
        self._home = reading.home
        nodes = reading.rendering.nodes
        self._around = [(at, origin) for at in lineage(pointer) if at in nodes for origin in nodes[at].origins]
        self._keymap, self._pointer = keymap, pointer

    def loads(self, names: Collection[str]) -> Iterator[Load]:
        sites = (one.site for _, origin in self._around for one in _with_parents(origin))
        pending = list(dict.fromkeys(site for site in (self._home, *sites) if declared_name(site)))
        for site in pending:
            name = declared_name(site) or ""
            mentions = [use for use in self._uses(site) if not is_test_path(use.script.path)]
            yield from validations(self._provenance, mentions, name)
            for use in mentions:
                whole = _schema_around(use)
                if _leaves_out(use, whole, names):
                    continue
                for place, value, provenance in self._parses(whole):
                    yield Load(place, name, provenance.of(value), not keys_of(value.inner).keys().isdisjoint(names))
                if (query := use.under("type_query")) and site is self._home:
                    yield from self._casts(query, name)
                elif declared_name(whole) and not _is_parse(whole) and whole not in pending:
                    pending += [whole] if len(pending) < _MAX_HOLDERS else []

    def constructions(self, names: Collection[str]) -> Iterator[Construction]:
        """Literals that are parsed, which no compiler checks. One that may be meant to fail is left out."""
        holder = self._pointer.rpartition("/properties/")[0]
        sites = {origin.site for at, origin in self._around if at == holder} | (set() if holder else {self._home})
        for use in (use for site in sites if declared_name(site) for use in self._uses(site)):
            member = use.under("member_expression", "object")
            whole = _schema_around(use) if member and member.field_text("property") == "parse" else use
            for parse in self._parses(whole):
                entries = keys_of(parse.value.inner)
                given = {key: one for key, one in entries.items() if not _MAY_BE_UNDEFINED.search(one.text)}
                is_open = any(one.kind == "spread_element" for one in parse.value.inner.children)
                is_told = not is_open or any(name in entries for name in names)
                if entries and is_told and not any(one.text.startswith("expect((") for one in use.ancestors()):
                    yield Construction(parse.value.location, {key: _text_of(one) for key, one in given.items()})

    def _parses(self, schema: Syntax) -> Iterator[_Parse]:
        """What is parsed with a schema: at once, by `map(schema.parse)`, or in a helper that is handed it."""
        if _is_parse(schema) and (call := Call.at(schema)):
            yield from (_Parse(call.name_node.location, value, self._provenance) for value in call.arguments[:1])
        elif (method := schema.under("member_expression", "object")) and (taker := Call.taking(method)):
            if method.field_text("property") in _PARSERS and taker.receiver:
                yield _Parse(schema.location, taker.receiver, self._provenance)
        elif (taker := Call.taking(schema)) and isinstance(helper := self._evaluator.value(taker.callee), Function):
            provenance = replace(self._provenance, call=(helper.syntax, taker))
            for parameter in scopes.parameters(helper.syntax)[taker.arguments.index(schema.outer) :][:1]:
                inner = map(_schema_around, scopes.uses(parameter.field("pattern") or parameter))
                values = (one for whole in filter(_is_parse, inner) for one in whole.children[-1].children[:1])
                yield from (_Parse(schema.location, value, provenance) for value in values)

    def _casts(self, query: Syntax, name: str) -> Iterator[Load]:
        """The stored values that are said to have the schema's type, where the field is then read."""
        for mention in inferred_types(query, self._evaluator):
            for value, wrap in () if is_test_path(mention.script.path) else _typed_as(mention):
                if self._is_unparsed(value) and (reads := self._reads(value, wrap)):
                    yield Load(mention.location, name, self._provenance.of(value), unchecked_reads=reads)

    def _is_unparsed(self, value: Syntax) -> bool:
        call = Call.at(value.inner)
        return not call or call.name not in _PARSERS or call.callee.text == "JSON.parse"

    def _reads(self, value: Syntax, wrap: tuple[str, ...]) -> tuple[Read, ...]:
        follower = Follower(self._evaluator, self._keymap, set(), "reads")
        follower.follow(value, Carried(wrap=wrap))
        return tuple(
            Read(place, fails)
            for (keys, place), fails in follower.run().reads.items()
            if any(field.pointer == self._pointer for field in self._keymap.fields_holding(keys))
        )

    def _uses(self, site: Syntax) -> list[Syntax]:
        holder = site.outer.under("variable_declarator", "value")
        return self._references.of_value(site, self._evaluator.value(holder.children[0] if holder else site)).certain

    def converters(self, names: Collection[str]) -> Iterator[Converter]:
        for at, origin in self._around:
            is_whole = self._pointer.count("/properties/") > at.count("/properties/")
            call = Call.at(origin.site)
            if call and call.arguments and (origin.kind == "preprocess" or (origin.kind == "catch" and not is_whole)):
                given = call.arguments[0]
                code = value.syntax if isinstance(value := self._evaluator.value(given), Function) else given
                end = code.location.line + code.text.count("\n")
                yield Converter(code.location, end, code.text, is_whole, takes_all=origin.kind == "catch")


def _is_parse(whole: Syntax) -> bool:
    return bool((call := Call.at(whole)) and call.name in _PARSERS)


def _text_of(entry: Syntax) -> str | None:
    value = entry.field("value")
    return value.key if value and value.kind == "string" else None


def _typed_as(mention: Syntax) -> Iterator[tuple[Syntax, tuple[str, ...]]]:
    """The values that a mention of a type is applied to: by a cast, a variable, a return type or `get<T>()`."""
    wrap: tuple[str, ...] = ()
    holder = mention.parent
    while holder and (holder.kind in ("array_type", "union_type", "type_annotation") or _is_promise(holder)):
        wrap += (EACH,) if holder.kind == "array_type" else ()
        holder = holder.parent
    if holder is None:
        return
    if holder.kind == "as_expression":
        yield holder.children[0], wrap
    elif holder.kind == "type_arguments" and holder.parent and Call.at(holder.parent):
        yield holder.parent, wrap
    elif holder.kind == "variable_declarator" and (value := holder.field("value")):
        yield value, wrap
    elif holder.kind in FUNCTIONS:
        yield from ((value, wrap) for value in scopes.returns(holder))


def _is_promise(node: Syntax) -> bool:
    return (node.under("generic_type") or node).field_text("name") == "Promise"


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
